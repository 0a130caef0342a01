// IDxcUtils, IDxcLibrary and what they make.
#include "backends/dxil/binary/container/container.h"
#include "backends/dxil/binary/pdb/pdb_file.h"
#include "driver/dxcompiler/blobs.h"
#include "driver/dxcompiler/classes.h"

#include <llvm/Support/MemoryBuffer.h>

#include <deque>
#include <vector>

namespace hlslc::dxc {

namespace {

Status loadFile(WideText path, const uint32_t *codePage, IDxcBlobEncoding **blob) {
  if (!path || !blob)
    return Status::NullPointer;
  *blob = nullptr;
  bool exists = true;
  auto read = [&] {
    auto file = llvm::MemoryBuffer::getFile(toUtf8(path));
    exists = static_cast<bool>(file);
    return exists ? ownedBlob((*file)->getBuffer().str(), codePage ? std::optional(*codePage) : std::nullopt)
                  : nullptr;
  };
  Status status = handOverLarge(read, blob);
  return exists ? status : Status::FileNotFound;
}

/// The blob itself if it is such text already.
template <typename Text, typename Interface>
Status convert(IDxcBlob *blob, Text *(*create)(llvm::StringRef), Interface **text) {
  if (!blob || !text)
    return Status::NullPointer;
  if (Ref<Text> same = query<Text>(*blob))
    return handOver(same.release(), text);
  return handOverLarge([&] { return create(textOf(*blob)); }, text);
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
    if (!whole || !part)
      return refuse(part, Status::NullPointer);
    llvm::StringRef bytes = bytesOf(*whole);
    if (uint64_t(offset) + size > bytes.size())
      return refuse(part, Status::InvalidArgument);
    if (offset != 0 || size != 0)
      return handOver(partOfBlob(*whole, bytes.substr(offset, size)), part);
    // No range stands for all of it, with its encoding.
    Ref<IDxcBlobEncoding> same = query<IDxcBlobEncoding>(*whole);
    return handOver(same ? same.release() : partOfBlob(*whole, bytes), part);
  }
  Status CreateBlobFromPinned(const void *data, uint32_t size, uint32_t codePage,
                              IDxcBlobEncoding **blob) override {
    return blob ? handOver(borrowedBlob(bytesAt(data, size), codePage), blob) : Status::InvalidArgument;
  }
  Status MoveToBlob(const void *data, IMalloc *allocator, uint32_t size, uint32_t codePage,
                    IDxcBlobEncoding **blob) override {
    if (!blob)
      return Status::InvalidArgument;
    auto release = [owner = allocator ? share(allocator) : nullptr, memory = const_cast<void *>(data)] {
      if (!owner)
        freeFromClient(memory);
      else if (memory)
        owner->Free(memory);
    };
    return handOver(borrowedBlob(bytesAt(data, size), codePage, std::move(release)), blob);
  }
  Status CreateBlob(const void *data, uint32_t size, uint32_t codePage, IDxcBlobEncoding **blob) override {
    return blob ? handOverLarge([&] { return copiedBlob(bytesAt(data, size), codePage); }, blob)
                : Status::InvalidArgument;
  }
  Status LoadFile(WideText path, uint32_t *codePage, IDxcBlobEncoding **blob) override {
    return loadFile(path, codePage, blob);
  }
  Status CreateDefaultIncludeHandler(IDxcIncludeHandler **handler) override {
    return handOver(static_cast<IDxcIncludeHandler *>(new DiskIncludeHandler), handler);
  }
  Status GetBlobAsUtf8(IDxcBlob *blob, IDxcBlobUtf8 **text) override { return convert(blob, utf8Blob, text); }
  Status GetBlobAsWide(IDxcBlob *blob, IDxcBlobWide **text) override { return convert(blob, wideBlob, text); }
  Status GetDxilContainerPart(const Buffer *container, uint32_t fourCC, void **part, uint32_t *size) override;
  Status BuildArguments(WideText sourceName, WideText entryPoint, WideText profile, WideText *arguments,
                        uint32_t argumentCount, const Define *defines, uint32_t defineCount,
                        IDxcCompilerArgs **result) override {
    return handOver(
        createArguments(sourceName, entryPoint, profile, arguments, argumentCount, defines, defineCount),
        result);
  }

  Status CreateReflection(const Buffer *data, const Guid &wanted, void **reflection) override;
  Status CreateReadOnlyStreamFromBlob(IDxcBlob *blob, IStream **stream) override {
    return blob && stream ? handOver(createStream(*blob), stream) : refuse(stream, Status::NullPointer);
  }
  Status GetPDBContents(IDxcBlob *pdb, IDxcBlob **hash, IDxcBlob **container) override;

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
  Status CreateStreamFromBlobReadOnly(IDxcBlob *blob, IStream **stream) override {
    return CreateReadOnlyStreamFromBlob(blob, stream);
  }
  Status GetBlobAsUtf8(IDxcBlob *blob, IDxcBlobEncoding **text) override {
    return convert(blob, utf8Blob, text);
  }
  Status GetBlobAsWide(IDxcBlob *blob, IDxcBlobEncoding **text) override {
    return convert(blob, wideBlob, text);
  }
};

Status Utils::GetDxilContainerPart(const Buffer *container, uint32_t fourCC, void **part, uint32_t *size) {
  if (!container || !part || !size)
    return Status::InvalidArgument;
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

Status Utils::GetPDBContents(IDxcBlob *pdb, IDxcBlob **hash, IDxcBlob **container) {
  refuse(hash, refuse(container, Status::Ok));
  if (!pdb || !container)
    return Status::NullPointer;
  llvm::StringRef bytes = bytesOf(*pdb);
  return runApart([&] {
    std::optional<dxil::PdbContents> contents = llvm::expectedToStdOptional(dxil::readPdb(bytes));
    if (!contents)
      return Status::Failed;
    *container = ownedBlob(std::move(contents->container));
    if (hash)
      *hash = ownedBlob(std::move(contents->digest));
    return Status::Ok;
  });
}

Status Utils::CreateReflection(const Buffer *data, const Guid &wanted, void **reflection) {
  if (!data || !reflection || data->codePage != UnknownCodePage)
    return refuse(reflection, Status::InvalidArgument);
  llvm::StringRef bytes = bytesAt(data->data, data->size);
  if (std::optional<dxil::Container> container = llvm::expectedToStdOptional(dxil::parseContainer(bytes)))
    if (!container->find("STAT") && !container->find("ILDB") && !container->find("DXIL"))
      return refuse(reflection, Status::MissingPart);
  return reflect(bytes, wanted, reflection);
}

/// How many words are taken by the flag `letter`, if `word` is that flag. A path may start with a slash too.
unsigned wordsOfFlag(std::wstring_view word, wchar_t letter) {
  bool isFlag = word.starts_with(L'-') || word.rfind(L'/') == 0;
  return !isFlag || word.size() < 2 || word[1] != letter ? 0 : word.size() == 2 ? 2 : 1;
}

} // namespace

IUnknown *createUtils() { return static_cast<IDxcUtils *>(new Utils); }

IDxcCompilerArgs *createArguments(WideText sourceName, WideText entryPoint, WideText profile,
                                  WideText *arguments, uint32_t argumentCount, const Define *defines,
                                  uint32_t defineCount) {
  auto *result = new Arguments;
  if (sourceName)
    result->add(sourceName);
  std::wstring overridden;
  for (auto [letter, value] : {std::pair(L'E', entryPoint), std::pair(L'T', profile)}) {
    if (value && *value) {
      result->add({L'-', letter});
      result->add(value);
      overridden += letter;
    }
  }
  for (uint32_t index = 0; arguments && index < argumentCount;) {
    unsigned skipped = 0;
    for (wchar_t letter : overridden)
      skipped += arguments[index] ? wordsOfFlag(arguments[index], letter) : 0;
    if (skipped == 0)
      result->AddArguments(&arguments[index], 1);
    index += std::max(skipped, 1U);
  }
  result->AddDefines(defines, defineCount);
  return result;
}

} // namespace hlslc::dxc
