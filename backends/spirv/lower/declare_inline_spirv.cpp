#include "backends/spirv/lower/lowerings.h"

namespace hlslc::spirv {
namespace {

using namespace ir;
using namespace spv;

/// A run of enumerants that need one capability.
struct Need {
  uint32_t first;
  uint32_t last;
  Capability capability;

  constexpr Need(uint32_t first, uint32_t last, Capability capability)
      : first(first), last(last), capability(capability) {}
  constexpr Need(uint32_t only, Capability capability) : Need(only, only, capability) {}
};

constexpr Need OpcodeNeeds[] = {
    {OpImageQuerySizeLod, OpImageQuerySamples, CapabilityImageQuery},
    {OpDPdxFine, OpFwidthCoarse, CapabilityDerivativeControl},
    {OpImageSparseSampleImplicitLod, OpImageSparseTexelsResident, CapabilitySparseResidency},
    {OpImageSparseRead, CapabilitySparseResidency},
    {OpGroupNonUniformElect, CapabilityGroupNonUniform},
    {OpGroupNonUniformAll, OpGroupNonUniformAllEqual, CapabilityGroupNonUniformVote},
    {OpGroupNonUniformBroadcast, OpGroupNonUniformBallotFindMSB, CapabilityGroupNonUniformBallot},
    {OpGroupNonUniformShuffle, OpGroupNonUniformShuffleXor, CapabilityGroupNonUniformShuffle},
    {OpGroupNonUniformShuffleUp, OpGroupNonUniformShuffleDown, CapabilityGroupNonUniformShuffleRelative},
    {OpGroupNonUniformIAdd, OpGroupNonUniformLogicalXor, CapabilityGroupNonUniformArithmetic},
    {OpGroupNonUniformQuadBroadcast, OpGroupNonUniformQuadSwap, CapabilityGroupNonUniformQuad},
    {OpDemoteToHelperInvocation, OpIsHelperInvocationEXT, CapabilityDemoteToHelperInvocation},
    {OpReadClockKHR, CapabilityShaderClockKHR},
};

constexpr Need BuiltinNeeds[] = {
    {BuiltInClipDistance, CapabilityClipDistance},
    {BuiltInCullDistance, CapabilityCullDistance},
    {BuiltInSampleId, BuiltInSamplePosition, CapabilitySampleRateShading},
    {BuiltInSubgroupSize, CapabilityGroupNonUniform},
    {BuiltInNumSubgroups, CapabilityGroupNonUniform},
    {BuiltInSubgroupId, BuiltInSubgroupLocalInvocationId, CapabilityGroupNonUniform},
    {BuiltInSubgroupEqMask, BuiltInSubgroupLtMask, CapabilityGroupNonUniformBallot},
    {BuiltInBaseVertex, BuiltInDrawIndex, CapabilityDrawParameters},
    {BuiltInPrimitiveShadingRateKHR, CapabilityFragmentShadingRateKHR},
    {BuiltInShadingRateKHR, CapabilityFragmentShadingRateKHR},
    {BuiltInDeviceIndex, CapabilityDeviceGroup},
    {BuiltInViewIndex, CapabilityMultiView},
    {BuiltInFragStencilRefEXT, CapabilityStencilExportEXT},
    {BuiltInFullyCoveredEXT, CapabilityFragmentFullyCoveredEXT},
    {BuiltInBaryCoordKHR, BuiltInBaryCoordNoPerspKHR, CapabilityFragmentBarycentricKHR},
};

constexpr Need DecorationNeeds[] = {
    {DecorationSample, CapabilitySampleRateShading},
    {DecorationNonUniform, CapabilityShaderNonUniform},
    {DecorationPerVertexKHR, CapabilityFragmentBarycentricKHR},
};

constexpr Need ModeNeeds[] = {
    {ExecutionModePostDepthCoverage, CapabilitySampleMaskPostDepthCoverage},
    {ExecutionModeStencilRefReplacingEXT, CapabilityStencilExportEXT},
};

class InlineScan {
public:
  explicit InlineScan(Compilation &compilation)
      : module(compilation.module), features(compilation.features) {}

  std::optional<SourceLoc> run() {
    features.declare(module.spirvCapabilities, module.spirvExtensions);
    for (Function *function : module.functions)
      forEachInstruction(function->body, [&](Value *instruction) { scanInstruction(instruction); });
    for (const Global *global : module.globals) {
      if (global->spirvStorageClass || global->valueType()->withoutArrays()->kind == TypeKind::Spirv)
        note(global->loc);
      scanDecorations(global->decorations, global->loc);
      for (const SignatureElement &element : global->interface.elements)
        scanDecorations(element.decorations, element.loc);
    }
    for (const EntryPoint &entry : module.entryPoints) {
      for (const SpirvAnnotation &mode : entry.spirvExecutionModes)
        use(ModeNeeds, mode.kind, entry.loc);
      if (!module.spirvCapabilities.empty())
        note(entry.loc);
    }
    return first;
  }

private:
  void note(SourceLoc loc) { first = first.value_or(loc); }

  void use(llvm::ArrayRef<Need> needs, uint32_t enumerant, SourceLoc loc) {
    note(loc);
    for (const Need &need : needs)
      if (need.first <= enumerant && enumerant <= need.last)
        features.require(need.capability, loc);
  }

  void scanDecorations(llvm::ArrayRef<SpirvAnnotation> decorations, SourceLoc loc) {
    for (const SpirvAnnotation &decoration : decorations) {
      if (decoration.kind == DecorationBuiltIn && !decoration.literals.empty())
        use(BuiltinNeeds, decoration.literals[0], loc);
      else
        use(DecorationNeeds, decoration.kind, loc);
    }
  }

  void scanInstruction(const Value *instruction) {
    if (instruction->type->kind == TypeKind::Spirv || instruction->is(ir::Op::Spirv))
      note(instruction->loc);
    if (!instruction->is(ir::Op::Spirv))
      return;
    const SpirvInstruction &spelled = *instruction->spirv;
    features.declare(spelled.capabilities, spelled.extensions);
    scanDecorations(spelled.decorations, instruction->loc);
    llvm::StringRef set = spelled.extendedSet;
    if (set.empty())
      use(OpcodeNeeds, spelled.opcode, instruction->loc);
    else if (set.starts_with("NonSemantic."))
      features.requireExtension("SPV_KHR_non_semantic_info", set, instruction->loc,
                                hlslc::spirv::Version::V1_6);
    else if (set.starts_with("SPV_"))
      features.declare({}, spelled.extendedSet);
  }

  Module &module;
  Features &features;
  std::optional<SourceLoc> first;
};

} // namespace

void declareInlineSpirv(Compilation &compilation) { compilation.inlineSpirv = InlineScan(compilation).run(); }

} // namespace hlslc::spirv
