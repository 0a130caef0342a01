// DXC's compiler interfaces and their results, over libhlslc.
#include "driver/dxcompiler/blobs.h"
#include "driver/dxcompiler/utils.h"
#include "driver/library/library.h"
#include "driver/os/out_of_memory.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

#include <vector>

namespace hlslc::dxc {

namespace {

struct OutputMapping {
  OutputKind kind;
  hlslc_output source;
  bool isText;
};

/// Of those that a result has, the first is its primary output.
constexpr OutputMapping OutputMappings[] = {
    {OutputKind::Hlsl, HLSLC_OUTPUT_PREPROCESSED, true},
    {OutputKind::Object, HLSLC_OUTPUT_OBJECT, false},
    {OutputKind::Disassembly, HLSLC_OUTPUT_LISTING, true},
    {OutputKind::ShaderHash, HLSLC_OUTPUT_HASH, false},
    {OutputKind::Reflection, HLSLC_OUTPUT_REFLECTION_PART, false},
    {OutputKind::RootSignature, HLSLC_OUTPUT_ROOT_SIGNATURE, false},
    {OutputKind::TimeTrace, HLSLC_OUTPUT_TIME_TRACE, true},
    {OutputKind::Text, HLSLC_OUTPUT_DEPENDENCIES, true},
};

class Result final : public Object<IDxcResult> {
public:
  Result(const hlslc_result &result, bool isDisassembly)
      : status(hlslc_result_succeeded(&result) ? Status::Ok : Status::Failed) {
    for (const OutputMapping &mapping : OutputMappings) {
      hlslc_bytes bytes = hlslc_result_output(&result, mapping.source);
      if (!bytes.data || (isDisassembly && mapping.kind != OutputKind::Disassembly))
        continue;
      std::string copy(bytes.data, bytes.size);
      add(mapping.kind, mapping.isText ? utf8Blob(std::move(copy)) : ownedBlob(std::move(copy)),
          hlslc_result_output_name(&result, mapping.source));
    }
    if (outputs.empty())
      add(OutputKind::Object, ownedBlob(""), "");
    add(OutputKind::Errors, utf8Blob(hlslc_result_messages(&result)),
        hlslc_result_output_name(&result, HLSLC_OUTPUT_MESSAGES));
  }

  Status GetStatus(Status *result) override {
    if (!result)
      return Status::InvalidArgument;
    *result = status;
    return Status::Ok;
  }
  Status GetResult(IDxcBlob **result) override {
    return GetOutput(PrimaryOutput(), IDxcBlob::Id, reinterpret_cast<void **>(result), nullptr);
  }
  Status GetErrorBuffer(IDxcBlobEncoding **errors) override {
    return GetOutput(OutputKind::Errors, IDxcBlobEncoding::Id, reinterpret_cast<void **>(errors), nullptr);
  }
  Bool HasOutput(OutputKind kind) override { return find(kind) != nullptr; }
  Status GetOutput(OutputKind kind, const Guid &wanted, void **result, IDxcBlobWide **name) override {
    const Output *output = find(kind);
    if (name)
      *name = output && !output->name.empty() ? wideBlob(output->name) : nullptr;
    if (result)
      *result = nullptr;
    return output && result ? output->blob->QueryInterface(wanted, result) : Status::InvalidArgument;
  }
  uint32_t GetNumOutputs() override { return outputs.size(); }
  OutputKind GetOutputByIndex(uint32_t index) override {
    return index < outputs.size() ? outputs[index].kind : OutputKind::None;
  }
  OutputKind PrimaryOutput() override { return outputs.front().kind; }

private:
  struct Output {
    OutputKind kind;
    Ref<IDxcBlob> blob;
    std::string name;
  };

  void add(OutputKind kind, IDxcBlob *blob, const char *name) {
    outputs.push_back({kind, Ref<IDxcBlob>(blob), name});
  }
  const Output *find(OutputKind kind) const {
    auto found = llvm::find_if(outputs, [&](const Output &output) { return output.kind == kind; });
    return found == outputs.end() ? nullptr : &*found;
  }

  Status status;
  std::vector<Output> outputs;
};

/// The client's include handler, as libhlslc's callback. With no handler, as in DXC, no file exists.
struct Includes {
  IDxcIncludeHandler *handler;
  std::string lastFile;
  bool isOutOfMemory = false;

  bool readsDisk() const {
    void *found = nullptr;
    if (!handler || handler->QueryInterface(IReadsDisk::Id, &found) != Status::Ok || !found)
      return false;
    // A handler that wraps the default one may pass queries on to it, and must still be called.
    Ref<IReadsDisk> disk(static_cast<IReadsDisk *>(found));
    return disk->handler() == handler;
  }

  static int load(void *self, const char *path, hlslc_bytes *contents) {
    auto &includes = *static_cast<Includes *>(self);
    bool exists = false;
    if (!driver::runWithinMemory([&] { exists = includes.read(path); }))
      includes.isOutOfMemory = true;
    *contents = {includes.lastFile.data(), includes.lastFile.size()};
    return exists;
  }

  bool read(const char *path) {
    // DXC starts a relative path with "./", and handlers compare what they are given.
    std::wstring name = (path[0] == '/' ? L"" : L"./") + toWide(path);
    IDxcBlob *blob = nullptr;
    Status status = handler ? handler->LoadSource(name.c_str(), &blob) : Status::FileNotFound;
    isOutOfMemory |= status == Status::OutOfMemory;
    if (static_cast<int32_t>(status) < 0 || !blob)
      return false;
    lastFile = toUtf8(bufferOf(*Ref<IDxcBlob>(blob)));
    return true;
  }
};

/// Null if there was no memory for an include.
IDxcResult *run(const Buffer &source, const std::vector<std::string> &words, IDxcIncludeHandler *handler,
                bool isDisassembly = false) {
  std::vector<const char *> arguments;
  for (const std::string &word : words)
    arguments.push_back(word.c_str());
  std::string text = toUtf8(source);
  Includes includes{handler};
  hlslc_request request{arguments.data(),
                        arguments.size(),
                        {text.data(), text.size()},
                        includes.readsDisk() ? nullptr : Includes::load,
                        &includes};
  std::unique_ptr<hlslc_result, decltype(&hlslc_result_free)> result(
      library::compileWithoutResponseFiles(request), hlslc_result_free);
  return includes.isOutOfMemory ? nullptr : new Result(*result, isDisassembly);
}

IDxcResult *disassemble(const Buffer &object) {
  return run({object.data, object.size, UnknownCodePage}, {"-dumpbin"}, nullptr, /*isDisassembly=*/true);
}

std::vector<std::string> wordsOf(WideText *arguments, uint32_t count) {
  std::vector<std::string> words;
  for (WideText argument : llvm::ArrayRef(arguments, arguments ? count : 0))
    if (argument)
      words.push_back(toUtf8(argument));
  return words;
}

class Compiler final : public Object<IDxcCompiler3, IDxcCompiler2, IDxcVersionInfo> {
public:
  Status Compile(const Buffer *source, WideText *arguments, uint32_t argumentCount,
                 IDxcIncludeHandler *includes, const Guid &wanted, void **result) override {
    if (!source || !result)
      return Status::InvalidArgument;
    return handOverLarge([&] { return run(*source, wordsOf(arguments, argumentCount), includes); }, wanted,
                         result);
  }
  Status Disassemble(const Buffer *object, const Guid &wanted, void **result) override {
    return object && result ? handOverLarge([&] { return disassemble(*object); }, wanted, result)
                            : Status::InvalidArgument;
  }

  Status Compile(IDxcBlob *source, WideText sourceName, WideText entryPoint, WideText profile,
                 WideText *arguments, uint32_t argumentCount, const Define *defines, uint32_t defineCount,
                 IDxcIncludeHandler *includes, IDxcOperationResult **result) override {
    Ref<IDxcCompilerArgs> all(
        createArguments(sourceName, entryPoint, profile, arguments, argumentCount, defines, defineCount));
    return compileBlob(source, *all, includes, result);
  }
  Status Preprocess(IDxcBlob *source, WideText sourceName, WideText *arguments, uint32_t argumentCount,
                    const Define *defines, uint32_t defineCount, IDxcIncludeHandler *includes,
                    IDxcOperationResult **result) override {
    Ref<IDxcCompilerArgs> all(
        createArguments(sourceName, nullptr, nullptr, arguments, argumentCount, defines, defineCount));
    const char *preprocess = "-P";
    all->AddArgumentsUTF8(&preprocess, 1);
    return compileBlob(source, *all, includes, result);
  }
  Status Disassemble(IDxcBlob *object, IDxcBlobEncoding **listing) override {
    if (!object || !listing)
      return Status::InvalidArgument;
    Buffer buffer = bufferOf(*object);
    void *result = nullptr;
    if (Status status = Disassemble(&buffer, IDxcResult::Id, &result); status != Status::Ok)
      return status;
    return Ref<IDxcResult>(static_cast<IDxcResult *>(result))
        ->GetOutput(OutputKind::Disassembly, IDxcBlobEncoding::Id, reinterpret_cast<void **>(listing),
                    nullptr);
  }
  Status CompileWithDebug(IDxcBlob *source, WideText sourceName, WideText entryPoint, WideText profile,
                          WideText *arguments, uint32_t argumentCount, const Define *defines,
                          uint32_t defineCount, IDxcIncludeHandler *includes, IDxcOperationResult **result,
                          wchar_t **debugName, IDxcBlob **debugBlob) override {
    if (debugName)
      *debugName = nullptr;
    if (debugBlob)
      *debugBlob = nullptr;
    return Compile(source, sourceName, entryPoint, profile, arguments, argumentCount, defines, defineCount,
                   includes, result);
  }

  /// That of the DXC whose behaviour is matched.
  Status GetVersion(uint32_t *major, uint32_t *minor) override {
    if (!major || !minor)
      return Status::InvalidArgument;
    *major = 1;
    *minor = 9;
    return Status::Ok;
  }
  Status GetFlags(uint32_t *flags) override {
    if (!flags)
      return Status::InvalidArgument;
    *flags = 0;
    return Status::Ok;
  }

private:
  Status compileBlob(IDxcBlob *source, IDxcCompilerArgs &arguments, IDxcIncludeHandler *includes,
                     IDxcOperationResult **result) {
    if (!source)
      return Status::InvalidArgument;
    Buffer buffer = bufferOf(*source);
    return Compile(&buffer, arguments.GetArguments(), arguments.GetCount(), includes, IDxcOperationResult::Id,
                   reinterpret_cast<void **>(result));
  }
};

} // namespace

Status DxcCreateInstance(const Guid &classId, const Guid &wanted, void **result) {
  if (!result)
    return Status::NullPointer;
  *result = nullptr;
  if (classId == CompilerClass)
    return handOver(static_cast<IDxcCompiler3 *>(new Compiler), wanted, result);
  if (classId == UtilsClass)
    return handOver(createUtils(), wanted, result);
  if (classId == CompilerArgsClass)
    return handOver(createArguments(), wanted, result);
  return Status::NoInterface;
}

/// Every object frees its own memory, so the client never needs it to come from its allocator.
Status DxcCreateInstance2(IMalloc *, const Guid &classId, const Guid &wanted, void **result) {
  return DxcCreateInstance(classId, wanted, result);
}

} // namespace hlslc::dxc
