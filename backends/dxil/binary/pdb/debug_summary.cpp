#include "backends/dxil/binary/pdb/debug_summary.h"

#include "backends/dxil/binary/bitcode/bitcode.h"
#include "backends/dxil/binary/container/bytes.h"
#include "backends/dxil/binary/container/container.h"
#include "backends/dxil/binary/container/container_tools.h"
#include "backends/dxil/binary/facts/metadata.h"
#include "backends/dxil/binary/pdb/pdb_file.h"
#include "backends/dxil/binary/program.h"

#include <fmt/core.h>

namespace hlslc::dxil {

namespace {

CompilerVersion readVersion(llvm::StringRef part) {
  ByteReader reader(part);
  uint32_t numbers = reader.word(), flags = reader.word(), commitCount = reader.word();
  auto [commit, rest] = reader.text(reader.word()).split('\0');
  return {numbers & 0xFFFF, numbers >> 16, flags, commitCount, commit.str(), rest.split('\0').first.str()};
}

llvm::Error readDebugModule(llvm::StringRef bytes, DebugSummary &summary) {
  if (!bytes.starts_with(BitcodeMagic))
    if (llvm::Error error = bitcodeOfPart({"ILDB", bytes}).moveInto(bytes))
      return error;
  llvm::Expected<Program> program = readProgram(bytes);
  if (!program)
    return program.takeError();
  const ShaderInfo &info = program->info;
  summary.sources = readSourceMetadata(*program->module);
  summary.profile =
      fmt::format("{}_{}_{}", profileName(info.kind).str(), info.shaderModel.major, info.shaderModel.minor);
  if (!info.isLibrary())
    summary.entryPoint = info.entryPoints[0].name;
  return llvm::Error::success();
}

llvm::Error readParts(llvm::StringRef bytes, DebugSummary &summary) {
  llvm::Expected<Container> container = parseContainer(bytes);
  if (!container)
    return container.takeError();
  summary.name = readDebugName(container->find("ILDN").value_or(""));
  summary.hash = container->find("HASH").value_or("");
  if (std::optional<llvm::StringRef> part = container->find("VERS"))
    summary.version = readVersion(*part);
  if (std::optional<llvm::StringRef> part = container->find("SRCI"))
    if (llvm::Error error = readSourceInfo(*part).moveInto(summary.sources))
      return error;
  std::optional<llvm::StringRef> module = container->find("ILDB");
  summary.hasDebugModule = module.has_value();
  return module && summary.sources.files.empty() ? readDebugModule(*module, summary) : llvm::Error::success();
}

} // namespace

llvm::Expected<DebugSummary> readDebugSummary(llvm::StringRef bytes) {
  std::string storage;
  if (llvm::Error error = unwrapPdb(bytes, storage))
    return error;
  DebugSummary summary{.hasDebugModule = true};
  if (!isContainer(bytes) && !bytes.starts_with(BitcodeMagic) &&
      llvm::errorToBool(bitcodeOfPart({"ILDB", bytes}).takeError()))
    return llvm::createStringError("neither a PDB, a DXIL container nor a DXIL module");
  if (llvm::Error error = isContainer(bytes) ? readParts(bytes, summary) : readDebugModule(bytes, summary))
    return error;

  const Sources &sources = summary.sources;
  if (!sources.valueOf("T").empty())
    summary.profile = sources.valueOf("T");
  if (!sources.valueOf("E").empty())
    summary.entryPoint = sources.valueOf("E");
  if (summary.entryPoint.empty() && !sources.flags.empty() && !summary.profile.starts_with("lib"))
    summary.entryPoint = "main";
  return summary;
}

std::string debugNamePart(llvm::StringRef name) {
  ByteWriter out;
  out.word(uint32_t(name.size()) << 16);
  out.text(name);
  out.byte(0);
  out.alignToWord();
  return std::move(out.bytes);
}

llvm::StringRef readDebugName(llvm::StringRef part) { return part.substr(4).split('\0').first; }

llvm::Expected<std::string> extractPdb(llvm::StringRef container) {
  llvm::Expected<Container> parsed = parseContainer(container);
  if (!parsed)
    return parsed.takeError();
  if (!parsed->find("ILDB"))
    return llvm::createStringError("the container embeds no debug information");
  Container kept;
  for (llvm::StringRef name : {"ILDN", "HASH", "VERS", "ILDB"})
    if (std::optional<llvm::StringRef> part = parsed->find(name))
      kept.parts.push_back({name, *part});
  std::string digest = parsed->find("HASH").value_or("").substr(4).str();
  digest.resize(16);
  return writePdb(digest, writeUnsignedContainer(kept));
}

} // namespace hlslc::dxil
