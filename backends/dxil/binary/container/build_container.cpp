// The one place where a module becomes a container, for compiling and for assembling alike.
#include "backends/dxil/binary/bitcode/bitcode.h"
#include "backends/dxil/binary/container/bytes.h"
#include "backends/dxil/binary/container/container.h"
#include "backends/dxil/binary/container/parts.h"
#include "backends/dxil/binary/facts/handles.h"
#include "backends/dxil/binary/facts/metadata.h"
#include "backends/dxil/binary/facts/shader_flags.h"
#include "backends/dxil/binary/model/debug_info.h"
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
  out.words({1 << 8 | info.shaderModel.minor, BitcodeOffset, uint32_t(bitcode.size())});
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

/// VERS, which linkers compare between libraries: a version, no flags or commit, and two strings.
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

} // namespace

std::string buildContainer(Module &module, ShaderInfo &info, const ContainerOptions &options) {
  Version validator = effectiveValidator(info);
  if (!module.findNamedMetadata("llvm.ident"))
    module.setNamedMetadata("llvm.ident", module.node(module.string(ProducerName)));
  std::string debugBitcode;
  if (hasDebugInfo(module)) {
    debugBitcode = bitcodeOfView(module, info, MetadataView::Debug);
    stripDebugInfo(module);
  }
  removeUnusedSymbols(module, info);

  llvm::SmallVector<std::pair<llvm::StringRef, std::string>, 12> parts;
  uint64_t features = featureBits(info.shaderFlags);
  parts.emplace_back("SFI0", wordsPart({uint32_t(features), uint32_t(features >> 32)}));
  if (info.isLibrary()) {
    if (validator >= Version{1, 8})
      parts.emplace_back("VERS", versionPart(validator));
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
  if (!debugBitcode.empty())
    parts.emplace_back("ILDB", programPart(info, debugBitcode));
  if (!options.stripReflection)
    parts.emplace_back("STAT", programPart(info, bitcodeOfView(module, info, MetadataView::Reflection)));

  std::string bitcode = bitcodeOfView(
      module, info, options.keepReflectionInProgram ? MetadataView::Debug : MetadataView::Program);
  llvm::MD5::MD5Result hash = llvm::MD5::hash(llvm::arrayRefFromStringRef(bitcode));
  if (!debugBitcode.empty()) {
    std::string name = hash.digest().str().str() + ".pdb";
    parts.emplace_back("ILDN", wordsPart(uint32_t(name.size() << 16), name + '\0'));
  }
  if (validator >= Version{1, 5})
    parts.emplace_back("HASH", wordsPart(0U, llvm::toStringRef(hash)));
  parts.emplace_back("DXIL", programPart(info, bitcode));

  Container container;
  for (const auto &[name, bytes] : parts)
    container.parts.push_back({name, bytes});
  return writeContainer(container);
}

} // namespace hlslc::dxil
