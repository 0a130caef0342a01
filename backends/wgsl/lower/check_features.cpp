#include "backends/wgsl/lower/lowerings.h"
#include "ir/core/address.h"

namespace hlslc::wgsl {
namespace {

using namespace ir;

/// Each element takes a binding, and an arm of a switch at each access.
constexpr uint64_t MaxArrayOfResources = 256;
constexpr uint32_t MaxOverrideId = 65535;

const char *lackFor(const Value *instruction) {
  switch (instruction->op) {
  case Op::HeapHandle: return "has no descriptor heaps";
  case Op::DeviceRef: return "has no buffer addresses";
  case Op::Printf: return "has no printf";
  case Op::ReadClock: return "has no clock";
  case Op::Spirv: return "cannot take inline SPIR-V";
  case Op::IsHelperLane: return "cannot tell helper lanes from others";
  case Op::Interpolate: return "cannot evaluate an input at another place, or at a vertex";
  case Op::GatherRaw: return "cannot gather raw texels";
  case Op::LevelOfDetail: return "cannot ask for a level of detail";
  case Op::SamplePosition: return "cannot ask for the position of a sample";
  default: break;
  }
  if (instruction->family() == OpFamily::Residency)
    return "has no sparse resources";
  return instruction->family() == OpFamily::RayQuery ? "has no ray queries" : nullptr;
}

const char *lackFor(const Global &resource) {
  const ResourceAttributes &attributes = resource.attributes();
  if (resource.descriptorCount() == 0)
    return "has no unbounded arrays of resources";
  if (resource.descriptorCount() > MaxArrayOfResources)
    return "binds each element of an array of resources alone, and takes at most 256";
  if (attributes.dimension == Dimension::AccelerationStructure)
    return "has no ray queries";
  if (attributes.feedback != Feedback::None)
    return "has no sampler feedback";
  if (attributes.rasterizerOrdered)
    return "has no rasterizer-ordered views";
  if (attributes.combinedSampler)
    return "has no textures with samplers of their own";
  if (attributes.multisampled && (attributes.arrayed || attributes.isWritable()))
    return "has no multisampled textures that are arrays, or that can be written";
  return resource.resource.blockKind == BlockKind::ShaderRecord ? "has no shader records" : nullptr;
}

/// Whether a thread leaves a trace that depends on when the depth test runs.
bool showsTheTestsOrder(const Value *instruction) {
  if (instruction->effect() != Effect::Write || instruction->operands.empty() || instruction->is(Op::Call))
    return false;
  const Type *first = instruction->operand(0)->type;
  return !first->isRef() || first->space == Space::Buffer || first->space == Space::Texel;
}

void checkGlobal(Compilation &compilation, const Global &global) {
  if (const char *lack =
          global.space() == Space::Resource && global.resource.used ? lackFor(global) : nullptr)
    compilation.refuse(global.loc, lack);
  if (global.spirvStorageClass || global.valueType()->withoutArrays()->kind == TypeKind::Spirv)
    compilation.refuse(global.loc, "cannot take inline SPIR-V");
  if (global.space() == Space::SpecConstant && global.specId > MaxOverrideId)
    compilation.refuse(global.loc, "has no constant_id above " + llvm::Twine(MaxOverrideId));
}

} // namespace

void checkFeatures(Compilation &compilation) {
  const EntryPoint &entry = compilation.entry;
  std::set<uint32_t> overrideIds;
  for (const Global *global : compilation.module.globals) {
    checkGlobal(compilation, *global);
    if (global->space() == Space::SpecConstant && !overrideIds.insert(global->specId).second)
      compilation.refuse(global->loc, "needs each constant_id to be different");
  }
  if (entry.waveSizeMin)
    compilation.refuse(entry.loc, "cannot choose the size of a wave");
  if (entry.postDepthCoverage || !entry.spirvExecutionModes.empty())
    compilation.refuse(entry.loc, "has none of Vulkan's execution modes");
  llvm::SmallDenseSet<const char *, 4> reported;
  for (const Function *function : compilation.module.functions)
    forEachInstruction(function->body, [&](const Value *instruction) {
      const char *lack = lackFor(instruction);
      if (!lack && entry.earlyDepthStencil && showsTheTestsOrder(instruction))
        lack = "cannot force the depth test to come first, so an [earlydepthstencil] shader must not write "
               "or discard";
      if (lack && reported.insert(lack).second)
        compilation.refuse(instruction, lack);
    });
}

} // namespace hlslc::wgsl
