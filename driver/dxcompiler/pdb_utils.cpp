// IDxcPdbUtils2, and the older IDxcPdbUtils, which differs in the type of its strings.
#include "backends/dxil/binary/pdb/debug_summary.h"
#include "backends/dxil/binary/pdb/pdb_file.h"
#include "driver/dxcompiler/blobs.h"
#include "driver/dxcompiler/classes.h"
#include "driver/dxcompiler/pdb_interfaces.h"
#include "driver/dxcompiler/versioned.h"

namespace hlslc::dxc {

namespace {

using Strings = std::vector<std::string>;

/// As DXC gives a path to an include handler: with this system's separator, and "./" before a relative one.
std::string nativeName(llvm::StringRef name) {
  constexpr char Separator = static_cast<char>(FolderSeparator);
  std::string path;
  for (char c : name) {
    bool separates = c == '/' || c == '\\';
    // The separators at the start of a network path stay.
    if (!separates || !path.ends_with(Separator) || path.find_first_not_of(Separator) == std::string::npos)
      path += separates ? Separator : c;
  }
  std::string here{'.', Separator};
  bool isAnchored = path.starts_with(Separator) || path.starts_with(here) ||
                    (path.size() > 2 && path[1] == ':' && path[2] == Separator);
  return isAnchored ? path : here + path;
}

/// An empty string is given as null.
Status give(llvm::StringRef text, IDxcBlobWide **result) {
  if (!result)
    return Status::NullPointer;
  return text.empty() ? refuse(result, Status::Ok) : handOverLarge([&] { return wideBlob(text); }, result);
}

Status give(llvm::StringRef text, wchar_t **result) {
  IDxcBlobWide *given = nullptr;
  Status status = refuse(result, result ? give(text, &given) : Status::NullPointer);
  if (Ref<IDxcBlobWide> blob{given};
      blob && !(*result = allocateBstr(blob->GetStringPointer(), blob->GetStringLength())))
    return Status::OutOfMemory;
  return status;
}

Status give(const Strings &list, uint32_t index, auto **result) {
  return index < list.size() ? give(list[index], result) : refuse(result, Status::InvalidArgument);
}

Status giveNumber(size_t number, uint32_t *result) {
  if (!result)
    return Status::NullPointer;
  *result = number;
  return Status::Ok;
}

class RecordedVersion final : public Object<IDxcVersionInfo2, IDxcVersionInfo3> {
public:
  explicit RecordedVersion(dxil::CompilerVersion version) : version(std::move(version)) {}

  Status GetVersion(uint32_t *major, uint32_t *minor) override {
    return giveNumber(version.major, major) == Status::Ok ? giveNumber(version.minor, minor)
                                                          : Status::NullPointer;
  }
  Status GetFlags(uint32_t *flags) override { return giveNumber(version.flags, flags); }
  Status GetCommitInfo(uint32_t *count, char **hash) override {
    return hash && giveNumber(version.commitCount, count) == Status::Ok ? giveText(version.commit, hash)
                                                                        : Status::NullPointer;
  }
  Status GetCustomVersionString(char **text) override {
    return text ? giveText(version.text, text) : Status::NullPointer;
  }

private:
  dxil::CompilerVersion version;
};

/// A summary, and the lists that the interfaces make of it.
struct Loaded : dxil::DebugSummary {
  Strings fileNames, arguments, defines;
  /// The arguments but for the profile, the entry point and the defines, which IDxcCompiler takes apart.
  Strings flags;

  Loaded() = default;
  explicit Loaded(dxil::DebugSummary summary) : DebugSummary(std::move(summary)), arguments(sources.words()) {
    for (const dxil::SourceText &file : sources.files)
      fileNames.push_back(nativeName(file.name));
    dxil::Sources others;
    for (const dxil::SourceFlag &flag : sources.flags)
      if (flag.name == "D")
        defines.push_back(flag.value);
      else if (flag.name != "T" && flag.name != "E")
        others.flags.push_back(flag);
    flags = others.words();
  }

  llvm::StringRef mainFile() const { return fileNames.empty() ? llvm::StringRef() : fileNames[0]; }
};

class PdbUtils final : public Object<IDxcPdbUtils2, IDxcPdbUtils> {
public:
  Status Load(IDxcBlob *blob) override {
    if (!blob)
      return Status::NullPointer;
    pdb = {};
    llvm::StringRef bytes = bytesOf(*blob);
    return runApart([&] {
      std::optional<dxil::DebugSummary> summary = llvm::expectedToStdOptional(dxil::readDebugSummary(bytes));
      if (!summary)
        return dxil::isPdb(bytes) || bytes.starts_with("BC") ? Status::Failed : Status::InvalidArgument;
      pdb = Loaded(std::move(*summary));
      return Status::Ok;
    });
  }

  Status GetSourceCount(uint32_t *count) override { return giveNumber(pdb.fileNames.size(), count); }
  Status GetFlagCount(uint32_t *count) override { return giveNumber(pdb.flags.size(), count); }
  Status GetArgCount(uint32_t *count) override { return giveNumber(pdb.arguments.size(), count); }
  Status GetArgPairCount(uint32_t *count) override { return giveNumber(pdb.sources.flags.size(), count); }
  Status GetDefineCount(uint32_t *count) override { return giveNumber(pdb.defines.size(), count); }
  Bool IsFullPDB() override { return pdb.hasDebugModule; }
  Bool IsPDBRef() override { return pdb.fileNames.empty(); }

  Status GetSource(uint32_t index, IDxcBlobEncoding **text) override {
    if (index >= pdb.fileNames.size())
      return refuse(text, Status::InvalidArgument);
    return text ? handOverLarge([&] { return copiedBlob(pdb.sources.files[index].text, Utf8); }, text)
                : Status::NullPointer;
  }
  Status GetHash(IDxcBlob **hash) override {
    if (!hash)
      return Status::NullPointer;
    return pdb.hash.empty() ? refuse(hash, Status::Failed) : handOver(ownedBlob(pdb.hash), hash);
  }
  Status GetVersionInfo(IDxcVersionInfo **version) override {
    if (!version)
      return Status::NullPointer;
    return pdb.version ? handOver(static_cast<IDxcVersionInfo2 *>(new RecordedVersion(*pdb.version)), version)
                       : refuse(version, Status::Failed);
  }

  Status GetSourceName(uint32_t index, IDxcBlobWide **name) override {
    return give(pdb.fileNames, index, name);
  }
  Status GetFlag(uint32_t index, IDxcBlobWide **word) override { return give(pdb.flags, index, word); }
  Status GetArg(uint32_t index, IDxcBlobWide **word) override { return give(pdb.arguments, index, word); }
  Status GetDefine(uint32_t index, IDxcBlobWide **define) override {
    return give(pdb.defines, index, define);
  }
  Status GetArgPair(uint32_t index, IDxcBlobWide **name, IDxcBlobWide **value) override {
    return givePair(index, name, value);
  }
  Status GetTargetProfile(IDxcBlobWide **profile) override { return give(pdb.profile, profile); }
  Status GetEntryPoint(IDxcBlobWide **name) override { return give(pdb.entryPoint, name); }
  Status GetMainFileName(IDxcBlobWide **name) override { return give(pdb.mainFile(), name); }
  Status GetName(IDxcBlobWide **name) override { return give(pdb.name, name); }

  Status GetSourceName(uint32_t index, wchar_t **name) override { return give(pdb.fileNames, index, name); }
  Status GetFlag(uint32_t index, wchar_t **word) override { return give(pdb.flags, index, word); }
  Status GetArg(uint32_t index, wchar_t **word) override { return give(pdb.arguments, index, word); }
  Status GetDefine(uint32_t index, wchar_t **define) override { return give(pdb.defines, index, define); }
  Status GetArgPair(uint32_t index, wchar_t **name, wchar_t **value) override {
    return givePair(index, name, value);
  }
  Status GetTargetProfile(wchar_t **profile) override { return give(pdb.profile, profile); }
  Status GetEntryPoint(wchar_t **name) override { return give(pdb.entryPoint, name); }
  Status GetMainFileName(wchar_t **name) override { return give(pdb.mainFile(), name); }
  Status GetName(wchar_t **name) override { return give(pdb.name, name); }

  // These tell of a PDBI part, which neither DXC nor hlslc writes.
  Status GetLibraryPDBCount(uint32_t *count) override { return giveNumber(0, count); }
  Status GetLibraryPDB(uint32_t, IDxcPdbUtils2 **library, IDxcBlobWide **name) override {
    return refuse(name, library ? refuse(library, Status::InvalidArgument) : Status::NullPointer);
  }
  Status GetCustomToolchainID(uint32_t *id) override { return giveNumber(0, id); }
  Status GetCustomToolchainData(IDxcBlob **data) override {
    return data ? refuse(data, Status::Ok) : Status::NullPointer;
  }
  Status GetWholeDxil(IDxcBlob **container) override {
    return container ? refuse(container, Status::Ok) : Status::NullPointer;
  }

  // DXC has withdrawn these: a client compiles the sources itself.
  Status GetFullPDB(IDxcBlob **full) override { return refuse(full, Status::NotImplemented); }
  Status SetCompiler(IDxcCompiler3 *) override { return Status::NotImplemented; }
  Status CompileForFullPDB(IDxcResult **result) override { return refuse(result, Status::NotImplemented); }
  Status OverrideArgs(Define *, uint32_t) override { return Status::NotImplemented; }
  Status OverrideRootSignature(WideText) override { return Status::NotImplemented; }

private:
  template <typename Text>
  Status givePair(uint32_t index, Text **name, Text **value) const {
    if (!name || !value)
      return Status::NullPointer;
    if (index >= pdb.sources.flags.size())
      return refuse(name, refuse(value, Status::InvalidArgument));
    Status status = give(pdb.sources.flags[index].name, name);
    return status == Status::Ok ? give(pdb.sources.flags[index].value, value) : refuse(value, status);
  }

  Loaded pdb;
};

} // namespace

IUnknown *createPdbUtils() { return static_cast<IDxcPdbUtils2 *>(new PdbUtils); }

} // namespace hlslc::dxc
