#include "driver/dxcompiler/blobs.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/JSON.h>

namespace hlslc::dxc {

namespace {

template <typename Interface>
class Blob : public Object<Interface> {
public:
  Blob(llvm::StringRef bytes, std::optional<uint32_t> codePage, llvm::unique_function<void()> release)
      : bytes(bytes), codePage(codePage), release(std::move(release)) {}
  ~Blob() override {
    if (release)
      release();
  }

  void *GetBufferPointer() override { return bytes.empty() ? nullptr : const_cast<char *>(bytes.data()); }
  size_t GetBufferSize() override { return bytes.size(); }
  Status GetEncoding(Bool *known, uint32_t *page) override {
    if (!known || !page)
      return Status::NullPointer;
    *known = codePage.has_value();
    *page = codePage.value_or(UnknownCodePage);
    return Status::Ok;
  }

protected:
  llvm::StringRef bytes;

private:
  std::optional<uint32_t> codePage;
  llvm::unique_function<void()> release;
};

/// Its bytes include the terminator, unless the text is empty.
template <typename Interface, typename Char>
class TextBlob final : public Blob<Interface> {
public:
  using Blob<Interface>::Blob;
  const Char *GetStringPointer() override {
    static constexpr Char Empty = 0;
    return this->bytes.empty() ? &Empty : reinterpret_cast<const Char *>(this->bytes.data());
  }
  size_t GetStringLength() override {
    return this->bytes.empty() ? 0 : this->bytes.size() / sizeof(Char) - 1;
  }
};

struct ByteOrderMark {
  llvm::StringLiteral bytes;
  CodePage codePage;
};

/// Each comes before any that it starts with.
constexpr ByteOrderMark ByteOrderMarks[] = {
    {"\xEF\xBB\xBF", Utf8}, {llvm::StringLiteral::withInnerNUL("\xFF\xFE\0\0"), Utf32}, {"\xFF\xFE", Utf16}};

llvm::StringRef withoutMark(llvm::StringRef bytes, uint32_t codePage) {
  for (const ByteOrderMark &mark : ByteOrderMarks)
    if (mark.codePage == codePage)
      bytes.consume_front(mark.bytes);
  return bytes;
}

/// Empty for a code page that has no interface of its own.
llvm::StringRef terminatorOf(uint32_t codePage) {
  return {"\0\0\0", codePage == Utf8 ? 1 : codePage == WideCodePage ? sizeof(wchar_t) : 0};
}

bool isTerminated(llvm::StringRef bytes, llvm::StringRef terminator) {
  return !terminator.empty() && bytes.size() % terminator.size() == 0 && bytes.ends_with(terminator);
}

} // namespace

IDxcBlobEncoding *borrowedBlob(llvm::StringRef bytes, std::optional<uint32_t> codePage,
                               llvm::unique_function<void()> release) {
  bytes = withoutMark(bytes, codePage.value_or(UnknownCodePage));
  llvm::StringRef terminator = terminatorOf(codePage.value_or(UnknownCodePage));
  if (terminator.empty() || !(bytes.empty() || isTerminated(bytes, terminator)))
    return new Blob<IDxcBlobEncoding>(bytes, codePage, std::move(release));
  if (bytes == terminator)
    bytes = {};
  if (codePage == Utf8)
    return new TextBlob<IDxcBlobUtf8, char>(bytes, codePage, std::move(release));
  return new TextBlob<IDxcBlobWide, wchar_t>(bytes, codePage, std::move(release));
}

IDxcBlobEncoding *ownedBlob(std::string bytes, std::optional<uint32_t> codePage) {
  auto storage = std::make_unique<std::string>(std::move(bytes));
  llvm::StringRef stored = *storage;
  return borrowedBlob(stored, codePage, [storage = std::move(storage)] {});
}

IDxcBlobEncoding *copiedBlob(llvm::StringRef bytes, uint32_t codePage) {
  llvm::StringRef terminator = terminatorOf(codePage);
  return ownedBlob((bytes + (isTerminated(bytes, terminator) ? "" : terminator)).str(), codePage);
}

IDxcBlobEncoding *partOfBlob(IDxcBlob &whole, llvm::StringRef part) {
  return borrowedBlob(part, std::nullopt, [owner = share(&whole)] {});
}

IDxcBlobUtf8 *utf8Blob(llvm::StringRef text) { return static_cast<IDxcBlobUtf8 *>(copiedBlob(text, Utf8)); }

IDxcBlobWide *wideBlob(llvm::StringRef utf8) {
  std::wstring text = toWide(utf8);
  return static_cast<IDxcBlobWide *>(
      copiedBlob(bytesAt(text.data(), text.size() * sizeof(wchar_t)), WideCodePage));
}

Buffer bufferOf(IDxcBlob &blob) {
  Buffer buffer{blob.GetBufferPointer(), blob.GetBufferSize(), UnknownCodePage};
  Bool known = false;
  if (Ref<IDxcBlobEncoding> encoded = query<IDxcBlobEncoding>(blob))
    encoded->GetEncoding(&known, &buffer.codePage);
  if (!known)
    buffer.codePage = UnknownCodePage;
  return buffer;
}

std::string toUtf8(const Buffer &buffer) {
  llvm::StringRef bytes = bytesAt(buffer.data, buffer.size);
  if (buffer.codePage == UnknownCodePage)
    return bytes.str();
  llvm::ArrayRef<char> units(bytes.data(), bytes.size());
  std::string text;
  if ((buffer.codePage == Utf16 && llvm::convertUTF16ToUTF8String(units, text)) ||
      (buffer.codePage == Utf32 && llvm::convertUTF32ToUTF8String(units, text)))
    bytes = text;
  return withoutMark(bytes, Utf8).rtrim('\0').str();
}

std::string toUtf8(WideText text) {
  std::string result;
  if (text)
    llvm::convertWideToUTF8(text, result);
  return result;
}

std::string textOf(IDxcBlob &blob) {
  Buffer buffer = bufferOf(blob);
  for (const ByteOrderMark &mark : ByteOrderMarks)
    if (buffer.codePage == UnknownCodePage && bytesOf(blob).starts_with(mark.bytes))
      buffer.codePage = mark.codePage;
  if (buffer.codePage == UnknownCodePage)
    buffer.codePage = Utf8;
  return toUtf8(buffer);
}

std::wstring toWide(llvm::StringRef utf8) {
  std::wstring result;
  llvm::ConvertUTF8toWide(llvm::json::isUTF8(utf8) ? utf8.str() : llvm::json::fixUTF8(utf8), result);
  return result;
}

} // namespace hlslc::dxc
