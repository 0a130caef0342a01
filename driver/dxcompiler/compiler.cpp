// DXC's compiler interfaces, over libhlslc.
#include "backends/dxil/binary/container/container_tools.h"
#include "driver/dxcompiler/blobs.h"
#include "driver/dxcompiler/classes.h"
#include "driver/dxcompiler/result.h"
#include "driver/dxcompiler/versioned.h"
#include "driver/library/library.h"
#include "driver/shared_work.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <vector>

namespace hlslc::dxc {

namespace {

struct OutputMapping {
  OutputKind kind;
  driver::OutputKind source;
  bool isText;
};

/// Of those that a result has, the first is its primary output.
constexpr OutputMapping OutputMappings[] = {
    {OutputKind::Hlsl, driver::OutputKind::Preprocessed, true},
    {OutputKind::Object, driver::OutputKind::Object, false},
    {OutputKind::Text, driver::OutputKind::Dependencies, true},
    {OutputKind::Disassembly, driver::OutputKind::Listing, true},
    {OutputKind::ShaderHash, driver::OutputKind::Hash, false},
    {OutputKind::Pdb, driver::OutputKind::DebugFile, false},
    {OutputKind::Reflection, driver::OutputKind::Reflection, false},
    {OutputKind::RootSignature, driver::OutputKind::RootSignature, false},
    {OutputKind::TimeTrace, driver::OutputKind::TimeTrace, true},
};

std::string nameOf(const driver::Output *output) { return output && output->path != "-" ? output->path : ""; }

} // namespace

IDxcResult *resultOf(const driver::Result &compiled) {
  auto textBlob = [&](llvm::StringRef text) -> IDxcBlob * {
    return compiled.wantsWideText ? static_cast<IDxcBlob *>(wideBlob(text)) : utf8Blob(text);
  };
  const auto *first =
      llvm::find_if(OutputMappings, [&](const OutputMapping &one) { return compiled.find(one.source); });
  OutputKind primary = first != std::end(OutputMappings) ? first->kind : OutputKind::Object;
  auto *result = compiled.hasBadArguments
                     ? new Result(Status::InvalidArgument, OutputKind::None)
                     : new Result(compiled.succeeded ? Status::Ok : Status::Failed, primary);
  for (const OutputMapping &mapping : OutputMappings)
    if (const driver::Output *output = compiled.find(mapping.source))
      result->add(mapping.kind, mapping.isText ? textBlob(output->bytes) : ownedBlob(output->bytes),
                  nameOf(output));
  if (!compiled.hasBadArguments && !result->HasOutput(primary))
    result->add(primary, ownedBlob(""));
  result->add(OutputKind::Errors, textBlob(compiled.messages),
              nameOf(compiled.find(driver::OutputKind::Messages)));
  if (!compiled.remarks.empty())
    result->add(OutputKind::Remarks, textBlob(compiled.remarks));
  return result;
}

namespace {

/// The client's include handler, as libhlslc's callback. With no handler, as in DXC, no file exists.
struct Includes {
  IDxcIncludeHandler *handler;
  std::string lastFile;
  bool isOutOfMemory = false;

  bool readsDisk() const {
    // A handler that wraps the default one may pass queries on to it, and must still be called.
    Ref<IReadsDisk> disk = handler ? query<IReadsDisk>(*handler) : nullptr;
    return disk && disk->handler() == handler;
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
    bool isAnchored = llvm::sys::path::is_absolute_gnu(path) || llvm::StringRef(path).starts_with("./");
    std::wstring name = (isAnchored ? L"" : L"./") + toWide(path);
    std::ranges::replace(name, L'/', FolderSeparator);
    IDxcBlob *blob = nullptr;
    Status status = handler ? handler->LoadSource(name.c_str(), &blob) : Status::FileNotFound;
    isOutOfMemory |= status == Status::OutOfMemory;
    if (static_cast<int32_t>(status) < 0 || !blob)
      return false;
    lastFile = toUtf8(bufferOf(*Ref<IDxcBlob>(blob)));
    return true;
  }
};

/// Null if memory ran out.
IDxcResult *compile(const Buffer &source, llvm::ArrayRef<WideText> given, IDxcIncludeHandler *handler,
                    driver::SharedWork *shared, bool embedsDebugInfo = false) {
  std::vector<std::string> words;
  for (WideText word : given)
    if (word)
      words.push_back(toUtf8(word));
  std::vector<const char *> arguments;
  for (const std::string &word : words)
    arguments.push_back(word.c_str());
  std::string text = toUtf8(source);
  Includes includes{handler};
  driver::Result compiled = library::compileAsDxc({arguments.data(),
                                                   arguments.size(),
                                                   {text.data(), text.size()},
                                                   includes.readsDisk() ? nullptr : Includes::load,
                                                   &includes},
                                                  embedsDebugInfo, shared);
  return includes.isOutOfMemory || compiled.isOutOfMemory ? nullptr : resultOf(compiled);
}

Status disassemble(llvm::StringRef object, IDxcBlobEncoding **listing) {
  *listing = nullptr;
  return runApart([&] {
    std::optional<std::string> text = llvm::expectedToStdOptional(dxil::dumpContainer(object));
    if (!text)
      return dxil::isContainer(object) ? Status::ContainerInvalid : Status::ModuleInvalid;
    *listing = utf8Blob(*text);
    return Status::Ok;
  });
}

bool isResult(const Guid &wanted) { return wanted == IDxcResult::Id || wanted == IDxcOperationResult::Id; }

/// The older interfaces' calls, which give apart what the newer one has among its arguments.
struct OlderCall {
  IDxcBlob *source;
  WideText sourceName, entryPoint, profile;
  WideText *arguments;
  uint32_t argumentCount;
  const Define *defines;
  uint32_t defineCount;
  IDxcIncludeHandler *includes;
  bool onlyPreprocesses = false;
  /// Otherwise `-Zi` puts the debug information in the object.
  bool givesPdb = false;

  Status run(driver::SharedWork *shared, IDxcOperationResult **result) const {
    if (!source || !result || (argumentCount && !arguments) || (defineCount && !defines) ||
        (!profile && !onlyPreprocesses))
      return refuse(result, Status::InvalidArgument);
    auto create = [&] {
      Ref<IDxcCompilerArgs> all(
          createArguments(sourceName, entryPoint, profile, arguments, argumentCount, defines, defineCount));
      WideText preprocess = L"-P";
      all->AddArguments(&preprocess, onlyPreprocesses);
      return compile(bufferOf(*source), {all->GetArguments(), all->GetCount()}, includes, shared,
                     !givesPdb && !onlyPreprocesses);
    };
    return handOverLarge(create, result);
  }
};

class Compiler final : public Versioned<IDxcCompiler3, IDxcCompiler2> {
public:
  Status Compile(const Buffer *source, WideText *arguments, uint32_t argumentCount,
                 IDxcIncludeHandler *includes, const Guid &wanted, void **result) override {
    if (!source || !result || (argumentCount && !arguments) || !isResult(wanted))
      return refuse(result, Status::InvalidArgument);
    return handOverLarge([&] { return compile(*source, {arguments, argumentCount}, includes, sharedWork()); },
                         wanted, result);
  }
  Status Disassemble(const Buffer *object, const Guid &wanted, void **result) override {
    if (!object || !result || !isResult(wanted))
      return refuse(result, Status::InvalidArgument);
    IDxcBlobEncoding *listing = nullptr;
    if (Status status = disassemble(bytesAt(object->data, object->size), &listing); status != Status::Ok)
      return refuse(result, status);
    auto *created = new Result(Status::Ok, OutputKind::Disassembly);
    created->add(OutputKind::Disassembly, listing);
    return handOver(created, wanted, result);
  }

  Status Compile(IDxcBlob *source, WideText sourceName, WideText entryPoint, WideText profile,
                 WideText *arguments, uint32_t argumentCount, const Define *defines, uint32_t defineCount,
                 IDxcIncludeHandler *includes, IDxcOperationResult **result) override {
    return OlderCall{source,        sourceName, entryPoint,  profile, arguments,
                     argumentCount, defines,    defineCount, includes}
        .run(sharedWork(), result);
  }
  Status Preprocess(IDxcBlob *source, WideText sourceName, WideText *arguments, uint32_t argumentCount,
                    const Define *defines, uint32_t defineCount, IDxcIncludeHandler *includes,
                    IDxcOperationResult **result) override {
    return OlderCall{source,        sourceName, nullptr,     nullptr,  arguments,
                     argumentCount, defines,    defineCount, includes, /*onlyPreprocesses=*/true}
        .run(sharedWork(), result);
  }
  Status Disassemble(IDxcBlob *object, IDxcBlobEncoding **listing) override {
    return object && listing ? disassemble(bytesOf(*object), listing)
                             : refuse(listing, Status::InvalidArgument);
  }
  Status CompileWithDebug(IDxcBlob *source, WideText sourceName, WideText entryPoint, WideText profile,
                          WideText *arguments, uint32_t argumentCount, const Define *defines,
                          uint32_t defineCount, IDxcIncludeHandler *includes, IDxcOperationResult **result,
                          wchar_t **debugName, IDxcBlob **debugBlob) override {
    OlderCall call{source,        sourceName, entryPoint,  profile, arguments,
                   argumentCount, defines,    defineCount, includes};
    call.givesPdb = debugBlob != nullptr;
    Status status = call.run(sharedWork(), result);
    void *pdb = nullptr;
    IDxcBlobWide *name = nullptr;
    if (status == Status::Ok)
      query<IDxcResult>(**result)->GetOutput(OutputKind::Pdb, IDxcBlob::Id, &pdb, &name);
    Ref<IDxcBlob> ownedPdb(static_cast<IDxcBlob *>(pdb)), ownedName(name);
    if (debugBlob)
      *debugBlob = ownedPdb.release();
    if (debugName) {
      *debugName = name ? static_cast<wchar_t *>(allocateForClient(name->GetBufferSize())) : nullptr;
      if (*debugName)
        std::memcpy(*debugName, name->GetBufferPointer(), name->GetBufferSize());
    }
    return status;
  }

private:
  /// Many clients make a compiler for each shader, and sharing would only cost them.
  driver::SharedWork *sharedWork() { return hasCompiled.exchange(true) ? &shared : nullptr; }

  std::atomic<bool> hasCompiled = false;
  driver::SharedWork shared;
};

} // namespace

IUnknown *createCompiler() { return static_cast<IDxcCompiler3 *>(new Compiler); }

} // namespace hlslc::dxc
