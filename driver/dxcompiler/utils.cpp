#include "driver/dxcompiler/utils.h"

#include "backends/dxil/binary/container/container.h"
#include "driver/dxcompiler/blobs.h"

#include <llvm/Support/MemoryBuffer.h>

#include <deque>
#include <vector>

namespace hlslc::dxc {

namespace {

llvm::StringRef bytesAt(const void *data, size_t size) { return {static_cast<const char *>(data), size}; }

Status loadFile(WideText path, const uint32_t *codePage, IDxcBlobEncoding **blob) {
  if (!path || !blob)
    return Status::NullPointer;
  *blob = nullptr;
  bool exists = true;
  auto read = [&] {
    auto file = llvm::MemoryBuffer::getFile(toUtf8(path));
    exists = static_cast<bool>(file);
    return exists ? ownedBlob((*file)->getBuffer().str(), codePage ? *codePage : UnknownCodePage) : nullptr;
  };
  Status status = handOverLarge(read, blob);
  return exists ? status : Status::FileNotFound;
}

/// Without a byte order mark or terminators.
std::string textOf(IDxcBlob &blob) {
  std::string text = toUtf8(bufferOf(blob));
  llvm::StringRef trimmed = llvm::StringRef(text).rtrim('\0');
  trimmed.consume_front("\xEF\xBB\xBF");
  return trimmed.str();
}

class DiskIncludeHandler final : public Object<IDxcIncludeHandler, IReadsDisk> {
public:
  IDxcIncludeHandler *handler() override { return this; }
  Status LoadSource(WideText path, IDxcBlob **source) override {
    return loadFile(path, nullptr, reinterpret_cast<IDxcBlobEncoding **>(source));
  }
};

class Arguments final : public Object<IDxcCompilerArgs> {
public:
  void add(std::wstring word) { pointers.push_back(words.emplace_back(std::move(word)).c_str()); }

  WideText *GetArguments() override { return pointers.data(); }
  uint32_t GetCount() override { return pointers.size(); }
  Status AddArguments(WideText *arguments, uint32_t count) override {
    for (WideText argument : llvm::ArrayRef(arguments, arguments ? count : 0))
      if (argument)
        add(argument);
    return Status::Ok;
  }
  Status AddArgumentsUTF8(const char **arguments, uint32_t count) override {
    for (const char *argument : llvm::ArrayRef(arguments, arguments ? count : 0))
      if (argument)
        add(toWide(argument));
    return Status::Ok;
  }
  Status AddDefines(const Define *defines, uint32_t count) override {
    for (const Define &define : llvm::ArrayRef(defines, defines ? count : 0)) {
      if (!define.name)
        return Status::InvalidArgument;
      add(L"-D");
      add(define.value ? std::wstring(define.name) + L"=" + define.value : define.name);
    }
    return Status::Ok;
  }

private:
  std::deque<std::wstring> words;
  std::vector<WideText> pointers;
};

class Utils final : public Object<IDxcUtils, IDxcLibrary> {
public:
  Status CreateBlobFromBlob(IDxcBlob *whole, uint32_t offset, uint32_t size, IDxcBlob **part) override {
    if (!whole)
      return Status::NullPointer;
    Buffer buffer = bufferOf(*whole);
    if (uint64_t(offset) + size > buffer.size)
      return Status::InvalidArgument;
    whole->AddRef();
    return handOver(borrowedBlob(bytesAt(buffer.data, buffer.size).substr(offset, size), buffer.codePage,
                                 [whole] { whole->Release(); }),
                    part);
  }
  Status CreateBlobFromPinned(const void *data, uint32_t size, uint32_t codePage,
                              IDxcBlobEncoding **blob) override {
    return handOver(borrowedBlob(bytesAt(data, size), codePage), blob);
  }
  Status MoveToBlob(const void *data, IMalloc *allocator, uint32_t size, uint32_t codePage,
                    IDxcBlobEncoding **blob) override {
    if (!allocator)
      return Status::NullPointer;
    allocator->AddRef();
    auto release = [allocator, data] { Ref<IMalloc>(allocator)->Free(const_cast<void *>(data)); };
    return handOver(borrowedBlob(bytesAt(data, size), codePage, release), blob);
  }
  Status CreateBlob(const void *data, uint32_t size, uint32_t codePage, IDxcBlobEncoding **blob) override {
    return handOverLarge([&] { return ownedBlob(bytesAt(data, size).str(), codePage); }, blob);
  }
  Status LoadFile(WideText path, uint32_t *codePage, IDxcBlobEncoding **blob) override {
    return loadFile(path, codePage, blob);
  }
  Status CreateDefaultIncludeHandler(IDxcIncludeHandler **handler) override {
    return handOver(static_cast<IDxcIncludeHandler *>(new DiskIncludeHandler), handler);
  }
  Status GetBlobAsUtf8(IDxcBlob *blob, IDxcBlobUtf8 **text) override {
    return blob ? handOverLarge([&] { return utf8Blob(textOf(*blob)); }, text) : Status::NullPointer;
  }
  Status GetBlobAsWide(IDxcBlob *blob, IDxcBlobWide **text) override {
    return blob ? handOverLarge([&] { return wideBlob(textOf(*blob)); }, text) : Status::NullPointer;
  }
  Status GetDxilContainerPart(const Buffer *container, uint32_t fourCC, void **part, uint32_t *size) override;
  Status BuildArguments(WideText sourceName, WideText entryPoint, WideText profile, WideText *arguments,
                        uint32_t argumentCount, const Define *defines, uint32_t defineCount,
                        IDxcCompilerArgs **result) override {
    return handOver(
        createArguments(sourceName, entryPoint, profile, arguments, argumentCount, defines, defineCount),
        result);
  }

  Status CreateReflection(const Buffer *, const Guid &, void **reflection) override {
    return refuse(reflection, Status::NoInterface);
  }
  Status CreateReadOnlyStreamFromBlob(IDxcBlob *, void **stream) override {
    return refuse(stream, Status::NoInterface);
  }
  Status GetPDBContents(IDxcBlob *, IDxcBlob **, IDxcBlob **) override { return Status::NotImplemented; }

  // IDxcLibrary has the same operations under older names.
  Status SetMalloc(IMalloc *) override { return Status::NotImplemented; }
  Status CreateBlobFromFile(WideText path, uint32_t *codePage, IDxcBlobEncoding **blob) override {
    return loadFile(path, codePage, blob);
  }
  Status CreateBlobWithEncodingFromPinned(const void *data, uint32_t size, uint32_t codePage,
                                          IDxcBlobEncoding **blob) override {
    return CreateBlobFromPinned(data, size, codePage, blob);
  }
  Status CreateBlobWithEncodingOnHeapCopy(const void *data, uint32_t size, uint32_t codePage,
                                          IDxcBlobEncoding **blob) override {
    return CreateBlob(data, size, codePage, blob);
  }
  Status CreateBlobWithEncodingOnMalloc(const void *data, IMalloc *allocator, uint32_t size,
                                        uint32_t codePage, IDxcBlobEncoding **blob) override {
    return MoveToBlob(data, allocator, size, codePage, blob);
  }
  Status CreateIncludeHandler(IDxcIncludeHandler **handler) override {
    return CreateDefaultIncludeHandler(handler);
  }
  Status CreateStreamFromBlobReadOnly(IDxcBlob *blob, void **stream) override {
    return CreateReadOnlyStreamFromBlob(blob, stream);
  }
  Status GetBlobAsUtf8(IDxcBlob *blob, IDxcBlobEncoding **text) override {
    return blob ? handOverLarge([&] { return utf8Blob(textOf(*blob)); }, text) : Status::NullPointer;
  }
  Status GetBlobAsWide(IDxcBlob *blob, IDxcBlobEncoding **text) override {
    return blob ? handOverLarge([&] { return wideBlob(textOf(*blob)); }, text) : Status::NullPointer;
  }

private:
  static Status refuse(void **result, Status status) {
    if (result)
      *result = nullptr;
    return status;
  }
};

Status Utils::GetDxilContainerPart(const Buffer *container, uint32_t fourCC, void **part, uint32_t *size) {
  if (!container || !part || !size)
    return Status::NullPointer;
  llvm::Expected<dxil::Container> parsed = dxil::parseContainer(bytesAt(container->data, container->size));
  if (!parsed) {
    llvm::consumeError(parsed.takeError());
    return Status::ContainerInvalid;
  }
  std::optional<llvm::StringRef> found = parsed->find(bytesAt(&fourCC, sizeof fourCC));
  if (!found)
    return Status::MissingPart;
  *part = const_cast<char *>(found->data());
  *size = found->size();
  return Status::Ok;
}

} // namespace

IUnknown *createUtils() { return static_cast<IDxcUtils *>(new Utils); }

IDxcCompilerArgs *createArguments(WideText sourceName, WideText entryPoint, WideText profile,
                                  WideText *arguments, uint32_t argumentCount, const Define *defines,
                                  uint32_t defineCount) {
  auto *result = new Arguments;
  if (sourceName && *sourceName)
    result->add(sourceName);
  result->AddArguments(arguments, argumentCount);
  // These follow the arguments, as they override any -E and -T among them.
  for (auto [flag, value] : {std::pair(L"-E", entryPoint), std::pair(L"-T", profile)}) {
    if (value && *value) {
      result->add(flag);
      result->add(value);
    }
  }
  result->AddDefines(defines, defineCount);
  return result;
}

} // namespace hlslc::dxc
