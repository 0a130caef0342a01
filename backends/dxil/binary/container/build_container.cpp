// The one place where a module becomes a container, for compiling and for assembling alike.
#include "backends/dxil/binary/bitcode/bitcode.h"
#include "backends/dxil/binary/container/bytes.h"
#include "backends/dxil/binary/container/container.h"
#include "backends/dxil/binary/container/parts.h"
#include "backends/dxil/binary/facts/handles.h"
#include "backends/dxil/binary/facts/metadata.h"
#include "backends/dxil/binary/facts/shader_flags.h"
#include "backends/dxil/binary/model/debug_info.h"
#include "backends/dxil/binary/pdb/debug_summary.h"
#include "backends/dxil/binary/pdb/pdb_file.h"
#include "backends/dxil/binary/program.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MD5.h>

namespace hlslc::dxil {

namespace {

std::string programPart(const ShaderInfo &info, llvm::StringRef bitcode) {
  constexpr uint32_t HeaderSize = 24, BitcodeOffset = 16;
  ByteWriter out;
  out.bytes.reserve(HeaderSize + bitcode.size());
  out.words({encodeTarget(info.kind, info.shaderModel), uint32_t(HeaderSize + bitcode.size()) / 4});
  out.text("DXIL");
  out.words({1 << 8 | info.dxilMinor(), BitcodeOffset, uint32_t(bitcode.size())});
  out.text(bitcode);
  return std::move(out.bytes);
}

std::string wordsPart(llvm::ArrayRef<uint32_t> words, llvm::StringRef tail = "") {
  ByteWriter out;
  out.words(words);
  out.text(tail);
  out.alignToWord();
  return std::move(out.bytes);
}

/// VERS: a version, no flags or commit, and two strings.
std::string versionPart(Version validator) {
  constexpr auto Strings = llvm::StringLiteral::withInnerNUL("\0hlslc\0");
  return wordsPart({validator.major | validator.minor << 16, 0, 0, uint32_t(Strings.size())}, Strings);
}

void markUsed(const Value *value, llvm::BitVector &isUsed) {
  if (isUsed[value->id])
    return;
  isUsed.set(value->id);
  if (const auto *constant = value->as<Constant>())
    for (const Value *operand : constant->operands)
      markUsed(operand, isUsed);
}

/// The validator refuses a declaration or a variable that nothing uses.
void removeUnusedSymbols(Module &module, ShaderInfo &info) {
  llvm::BitVector isUsed(module.valueCount());
  for (const Function *function : module.functions)
    for (const Block *block : function->blocks)
      for (const Instruction *instruction : block->instructions) {
        if (instruction->callee)
          isUsed.set(instruction->callee->id);
        for (const Value *operand : instruction->operands)
          markUsed(operand, isUsed);
      }
  for (const GlobalVariable *global : module.globals) {
    if (global->linkage == Linkage::Appending)
      isUsed.set(global->id);
    if (global->initializer)
      markUsed(global->initializer, isUsed);
  }
  llvm::erase_if(module.functions, [&](const Function *function) {
    return function->isDeclaration() && !isUsed[function->id];
  });
  llvm::erase_if(module.globals, [&](const GlobalVariable *global) { return !isUsed[global->id]; });
  module.operationFunctions.clear();
  for (std::vector<Resource> &resources : info.resources)
    for (Resource &resource : resources)
      if (const Value *root = rootOfPointer(resource.symbol); !root->isConstant() && !isUsed[root->id])
        resource.symbol = module.undef(resource.symbol->type);
}

std::string bitcodeOfView(Module &module, const ShaderInfo &info, MetadataView view) {
  writeMetadata(module, info, view);
  if (view != MetadataView::Reflection)
    return writeBitcode(module);
  module.setNamedMetadata("dx.counters", instructionCounters(module));
  std::string bitcode = writeBitcode(module, Bodies::Omit);
  module.setNamedMetadata("dx.counters", {});
  return bitcode;
}

using Parts = llvm::SmallVector<std::pair<llvm::StringRef, std::string>, 12>;

Container containerOf(const Parts &parts) {
  Container container;
  for (const auto &[name, bytes] : parts)
    container.parts.push_back({name, bytes});
  return container;
}

/// The ILDB parts of the container and of the PDB; empty for one that has none.
struct DebugModules {
  std::string embedded, inPdb;
};

DebugModules takeDebugModules(Module &module, const ShaderInfo &info, const DebugOptions &options,
                              bool hasPdb) {
  auto part = [&](MetadataView view, bool holdsSources) {
    if (options.sources && holdsSources)
      writeSourceMetadata(module, *options.sources);
    else if (options.sources)
      writeSourceMetadata(module, {});
    return programPart(info, bitcodeOfView(module, info, view));
  };
  DebugModules modules;
  if (options.embedsModule)
    modules.embedded = part(MetadataView::Debug, true);
  if (hasPdb)
    modules.inPdb = part(MetadataView::Whole, options.sourcesInModule);
  stripDebugInfo(module);
  return modules;
}

/// A HASH part: whether it depends on the sources, and a digest.
std::string hashPart(llvm::StringRef bitcode, const DebugOptions &options) {
  llvm::MD5 hash;
  hash.update(bitcode);
  bool hashesSources = options.hashesSources && options.sources;
  if (hashesSources)
    hash.update(sourceInfoPart(*options.sources, /*compresses=*/false));
  return wordsPart(uint32_t(hashesSources), llvm::toStringRef(hash.final()));
}

/// The parts that tell a runtime what the shader needs.
Parts interfaceParts(const Module &module, const ShaderInfo &info, const ContainerOptions &options) {
  Parts parts;
  uint64_t features = featureBits(info.shaderFlags);
  parts.emplace_back("SFI0", wordsPart({uint32_t(features), uint32_t(features >> 32)}));
  if (info.isLibrary()) {
    // There is no VERS part, as DXC's linker refuses a library whose part differs from another's.
    parts.emplace_back("RDAT", runtimeDataPart(module, info));
  } else {
    const EntryPoint &entry = info.entryPoints[0];
    parts.emplace_back("ISG1", signaturePart(module, info, SignatureAccess::Inputs));
    parts.emplace_back("OSG1", signaturePart(module, info, SignatureAccess::Outputs));
    if (!entry.patchConstants.empty())
      parts.emplace_back("PSG1", signaturePart(module, info, SignatureAccess::PatchConstants));
    parts.emplace_back("PSV0", pipelineStatePart(module, info));
    if (!entry.rootSignature.empty() && !options.stripRootSignature)
      parts.emplace_back("RTS0", llvm::toStringRef(entry.rootSignature));
  }
  return parts;
}

} // namespace

std::string buildContainer(Module &module, ShaderInfo &info, const ContainerOptions &options, Pdb *pdb) {
  const DebugOptions &debug = options.debug;
  Version validator = effectiveValidator(info);
  if (!module.findNamedMetadata("llvm.ident"))
    module.setNamedMetadata("llvm.ident", module.node(module.string(ProducerName)));
  bool hadDebugInfo = hasDebugInfo(module), hasPdb = debug.sources && (pdb || debug.pdbInPrivate);
  DebugModules modules = hadDebugInfo ? takeDebugModules(module, info, debug, hasPdb) : DebugModules();
  removeUnusedSymbols(module, info);

  Parts parts = interfaceParts(module, info, options);
  if (!modules.embedded.empty())
    parts.emplace_back("ILDB", std::move(modules.embedded));
  bool isSlim = hasPdb && !hadDebugInfo;
  std::string reflection;
  if (!options.stripReflection || isSlim)
    reflection = programPart(info, bitcodeOfView(module, info, MetadataView::Reflection));
  if (!options.stripReflection)
    parts.emplace_back("STAT", reflection);

  std::string bitcode = bitcodeOfView(
      module, info, options.keepReflectionInProgram ? MetadataView::Debug : MetadataView::Program);
  std::string hash = hashPart(bitcode, debug), digest = hash.substr(4);
  std::string name = debug.pdbName.empty() ? llvm::toHex(digest, true) + ".pdb" : debug.pdbName.str();
  Parts identity;
  if ((hadDebugInfo || debug.namesPdb) && validator >= Version{1, 1})
    identity.emplace_back("ILDN", debugNamePart(name));
  if (validator >= Version{1, 5})
    identity.emplace_back("HASH", hash);
  parts.append(identity);
  parts.emplace_back("DXIL", programPart(info, bitcode));
  if (!hasPdb)
    return writeContainer(containerOf(parts));

  Parts inPdb = std::move(identity);
  // Compression takes as long as a compile, so it is for the PDB that is meant to be small.
  if (isSlim || !debug.sourcesInModule)
    inPdb.emplace_back("SRCI", sourceInfoPart(*debug.sources, isSlim));
  if (isSlim)
    inPdb.emplace_back("STAT", std::move(reflection));
  inPdb.emplace_back("VERS", versionPart(validator));
  if (!isSlim)
    inPdb.emplace_back("ILDB", std::move(modules.inPdb));
  std::string file = writePdb(digest, writeUnsignedContainer(containerOf(inPdb)));
  if (debug.pdbInPrivate)
    parts.emplace_back("PRIV", file);
  if (pdb)
    *pdb = {std::move(name), std::move(file)};
  return writeContainer(containerOf(parts));
}

} // namespace hlslc::dxil
