// Reads a module, and puts back what a container keeps in its other parts.
#include "backends/dxil/binary/bitcode/bitcode.h"
#include "backends/dxil/binary/container/container.h"
#include "backends/dxil/binary/container/container_tools.h"
#include "backends/dxil/binary/container/parts.h"
#include "backends/dxil/binary/facts/metadata.h"
#include "backends/dxil/binary/pdb/pdb_file.h"
#include "backends/dxil/binary/pdb/sources.h"
#include "backends/dxil/binary/program.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlslc::dxil {

namespace {

llvm::Expected<Program> readModule(llvm::StringRef bitcode) {
  auto module = std::make_unique<Module>();
  if (llvm::Error error = readBitcode(bitcode, *module))
    return error;
  llvm::Expected<ShaderInfo> info = readMetadata(module->namedMetadata);
  if (!info)
    return info.takeError();
  return Program{std::move(module), std::move(*info)};
}

llvm::Error restoreReflection(Program &program, llvm::StringRef part) {
  llvm::StringRef bitcode;
  std::vector<NamedMetadata> metadata;
  ShaderInfo reflection;
  if (llvm::Error error = bitcodeOfPart({"STAT", part}).moveInto(bitcode))
    return error;
  llvm::Error error = readMetadataOfCopy(bitcode, *program.module).moveInto(metadata);
  if (error || (error = readMetadata(metadata).moveInto(reflection)))
    return llvm::createStringError("the STAT part has " + llvm::toString(std::move(error)));

  for (auto [resources, reflected] : llvm::zip_equal(program.info.resources, reflection.resources)) {
    if (resources.size() != reflected.size())
      return llvm::createStringError("the STAT part describes other resources than the program has");
    for (auto [resource, original] : llvm::zip_equal(resources, reflected)) {
      resource.name = original.name;
      if (resource.symbol->isUndef())
        resource.symbol = original.symbol;
    }
  }
  program.info.structAnnotations = std::move(reflection.structAnnotations);
  program.info.functionAnnotations = std::move(reflection.functionAnnotations);
  return llvm::Error::success();
}

llvm::Error restoreSubobjects(Program &program, llvm::StringRef part) {
  // The strings must outlive the container's bytes.
  return readSubobjects(program.module->save(part)).moveInto(program.info.subobjects);
}

llvm::Error restoreDependencies(ShaderInfo &info, llvm::StringRef part) {
  llvm::Expected<std::vector<DependencyTable>> tables = readDependencies(part, info);
  if (!tables)
    return tables.takeError();
  info.viewIdState = encodeDependencies(info, *tables);
  return llvm::Error::success();
}

llvm::Error restoreSources(Program &program, llvm::StringRef part) {
  llvm::Expected<Sources> sources = readSourceInfo(part);
  if (sources)
    writeSourceMetadata(*program.module, *sources);
  return sources.takeError();
}

llvm::Error restorePart(Program &program, const Part &part) {
  ShaderInfo &info = program.info;
  if (part.name == "SRCI")
    return restoreSources(program, part.bytes);
  if (part.name == "STAT")
    return restoreReflection(program, part.bytes);
  if (info.isLibrary())
    return part.name == "RDAT" ? restoreSubobjects(program, part.bytes) : llvm::Error::success();
  if (part.name == "PSV0" && info.viewIdState.empty())
    return restoreDependencies(info, part.bytes);
  if (part.name == "RTS0")
    info.entryPoints[0].rootSignature = llvm::arrayRefFromStringRef(part.bytes);
  return llvm::Error::success();
}

} // namespace

llvm::Expected<Program> readProgram(llvm::StringRef bytes, ProgramSource source) {
  if (bytes.starts_with(BitcodeMagic))
    return readModule(bytes);
  std::string inPdb;
  if (llvm::Error error = unwrapPdb(bytes, inPdb))
    return error;
  if (!isContainer(bytes))
    return llvm::createStringError("neither a DXIL container nor a DXIL module");
  llvm::Expected<Container> container = parseContainer(bytes);
  if (!container)
    return container.takeError();
  // A PDB has only the debug module.
  bool readsDebug = container->find("ILDB") && (source == ProgramSource::PreferDebug || !inPdb.empty());
  if (!container->find("DXIL") && !readsDebug)
    return llvm::createStringError(container->find("SRCI")
                                       ? "the PDB holds the sources and no code; -recompile makes that"
                                       : "the container has no DXIL part");
  llvm::StringRef name = readsDebug ? "ILDB" : "DXIL";
  llvm::Expected<llvm::StringRef> bitcode = bitcodeOfPart({name, container->find(name).value_or("")});
  if (!bitcode)
    return bitcode.takeError();
  llvm::Expected<Program> program = readModule(*bitcode);
  if (!program)
    return program;
  for (llvm::StringRef part : {"STAT", "RDAT", "PSV0", "RTS0", "SRCI"})
    if (std::optional<llvm::StringRef> contents = container->find(part))
      if (llvm::Error error = restorePart(*program, {part, *contents}))
        return error;
  return program;
}

} // namespace hlslc::dxil
