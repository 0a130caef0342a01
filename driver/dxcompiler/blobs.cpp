#include "driver/dxcompiler/blobs.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/JSON.h>

namespace hlslc::dxc {

namespace {

template <typename Interface>
class Blob : public Object<Interface> {
public:
  explicit Blob(uint32_t codePage) : codePage(codePage) {}

  void *GetBufferPointer() override { return bytes.empty() ? nullptr : const_cast<char *>(bytes.data()); }
  size_t GetBufferSize() override { return bytes.size(); }
  Status GetEncoding(Bool *known, uint32_t *page) override {
    if (!known || !page)
      return Status::NullPointer;
    *known = codePage != UnknownCodePage;
    *page = codePage;
    return Status::Ok;
  }

protected:
  llvm::StringRef bytes;

private:
  uint32_t codePage;
};

class OwnedBlob final : public Blob<IDxcBlobEncoding> {
public:
  OwnedBlob(std::string contents, uint32_t codePage) : Blob(codePage), storage(std::move(contents)) {
    bytes = storage;
  }

private:
  std::string storage;
};

class BorrowedBlob final : public Blob<IDxcBlobEncoding> {
public:
  BorrowedBlob(llvm::StringRef contents, uint32_t codePage, llvm::unique_function<void()> release)
      : Blob(codePage), release(std::move(release)) {
    bytes = contents;
  }
  ~BorrowedBlob() override {
    if (release)
      release();
  }

private:
  llvm::unique_function<void()> release;
};

/// As in DXC, the buffer includes the terminator, unless the text is empty.
template <typename Interface, typename Char>
class TextBlob final : public Blob<Interface> {
public:
  TextBlob(std::basic_string<Char> contents, uint32_t codePage)
      : Blob<Interface>(codePage), text(std::move(contents)) {
    this->bytes = {reinterpret_cast<const char *>(text.c_str()),
                   text.empty() ? 0 : (text.size() + 1) * sizeof(Char)};
  }
  const Char *GetStringPointer() override { return text.c_str(); }
  size_t GetStringLength() override { return text.size(); }

private:
  std::basic_string<Char> text;
};

} // namespace

IDxcBlobEncoding *ownedBlob(std::string bytes, uint32_t codePage) {
  return new OwnedBlob(std::move(bytes), codePage);
}

IDxcBlobEncoding *borrowedBlob(llvm::StringRef bytes, uint32_t codePage,
                               llvm::unique_function<void()> release) {
  return new BorrowedBlob(bytes, codePage, std::move(release));
}

IDxcBlobUtf8 *utf8Blob(std::string text) { return new TextBlob<IDxcBlobUtf8, char>(std::move(text), Utf8); }

IDxcBlobWide *wideBlob(llvm::StringRef utf8) {
  return new TextBlob<IDxcBlobWide, wchar_t>(toWide(utf8), Utf32);
}

Buffer bufferOf(IDxcBlob &blob) {
  Buffer buffer{blob.GetBufferPointer(), blob.GetBufferSize(), UnknownCodePage};
  void *found = nullptr;
  if (blob.QueryInterface(IDxcBlobEncoding::Id, &found) == Status::Ok) {
    Bool known = false;
    Ref<IDxcBlobEncoding>(static_cast<IDxcBlobEncoding *>(found))->GetEncoding(&known, &buffer.codePage);
    if (!known)
      buffer.codePage = UnknownCodePage;
  }
  return buffer;
}

std::string toUtf8(const Buffer &buffer) {
  llvm::ArrayRef<char> bytes(static_cast<const char *>(buffer.data), buffer.size);
  std::string text;
  if ((buffer.codePage == Utf16 && llvm::convertUTF16ToUTF8String(bytes, text)) ||
      (buffer.codePage == Utf32 && llvm::convertUTF32ToUTF8String(bytes, text)))
    return text;
  return {bytes.begin(), bytes.end()};
}

std::string toUtf8(WideText text) {
  std::string result;
  if (text)
    llvm::convertWideToUTF8(text, result);
  return result;
}

std::wstring toWide(llvm::StringRef utf8) {
  std::wstring result;
  llvm::ConvertUTF8toWide(llvm::json::isUTF8(utf8) ? utf8.str() : llvm::json::fixUTF8(utf8), result);
  return result;
}

} // namespace hlslc::dxc
