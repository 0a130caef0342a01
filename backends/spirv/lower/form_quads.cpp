#include "backends/spirv/lower/lowerings.h"
#include "ir/passes/lower/lower.h"

// Vulkan makes a quad of four lanes in a row. From shader model 6.6, Direct3D makes it of 2 by 2 threads if
// the group is even in x and y. An execution mode asks the driver for that. Where the mode cannot be had, the
// shader hands out the thread ids itself.
//
// Earlier models promise no layout. Their shaders, such as FidelityFX's downsampler, count on quads of four
// consecutive SV_GroupIndex values, as drivers give them, so those are left alone.

namespace hlslc::spirv {
namespace {

using namespace ir;

constexpr llvm::StringLiteral KhronosExtension = "SPV_KHR_compute_shader_derivatives";
constexpr llvm::StringLiteral NvidiaExtension = "SPV_NV_compute_shader_derivatives";

bool isInline(const Value *instruction, spv::Op first, spv::Op last) {
  return instruction->is(Op::Spirv) && instruction->spirv->extendedSet.empty() &&
         instruction->spirv->opcode >= first && instruction->spirv->opcode <= last;
}

void askDriver(Compilation &compilation, EntryPoint &entry, bool isSquare, SourceLoc loc) {
  Features &features = compilation.features;
  // NVIDIA's extension is for compute shaders alone.
  bool isNvidia = features.isNamed(NvidiaExtension) && entry.stage == Stage::Compute;
  features.requireExtension(isNvidia ? NvidiaExtension : KhronosExtension,
                            "a derivative outside a pixel shader", loc);
  features.require(isSquare ? spv::CapabilityComputeDerivativeGroupQuadsNV
                            : spv::CapabilityComputeDerivativeGroupLinearNV,
                   loc);
  addExecutionMode(entry, isSquare ? spv::ExecutionModeDerivativeGroupQuadsNV
                                   : spv::ExecutionModeDerivativeGroupLinearNV);
}

/// The thread id that an input holds, or None.
SystemValue threadIdIn(const Global &input) {
  const SignatureElement *element =
      input.interface.elements.empty() ? nullptr : input.interface.elements.data();
  std::optional<spv::BuiltIn> builtin = builtinIn(element ? element->decorations : input.decorations);
  SystemValue value = builtin == spv::BuiltInGlobalInvocationId     ? SystemValue::DispatchThreadID
                      : builtin == spv::BuiltInLocalInvocationId    ? SystemValue::GroupThreadID
                      : builtin == spv::BuiltInLocalInvocationIndex ? SystemValue::GroupIndex
                      : element                                     ? element->systemValue
                                                                    : SystemValue::None;
  bool isThreadId = value == SystemValue::DispatchThreadID || value == SystemValue::GroupThreadID ||
                    value == SystemValue::GroupIndex;
  return isThreadId ? value : SystemValue::None;
}

void renumberThreads(Compilation &compilation, const EntryPoint &entry) {
  formSquareQuads(
      compilation.module, entry, threadIdIn, [&](Builder &builder, SystemValue id, const Type *type) {
        return compilation.loadBuiltin(
            builder, id == SystemValue::GroupID ? spv::BuiltInWorkgroupId : spv::BuiltInLocalInvocationIndex,
            type, entry.stage);
      });
}

} // namespace

void formQuads(Compilation &compilation, EntryPoint &entry) {
  constexpr OpSet Ops =
      OpSet::of({OpFamily::Quad, OpFamily::Derivative}) | OpSet{Op::Sample, Op::LevelOfDetail, Op::Spirv};
  if (!hasThreadGroup(entry.stage) || !compilation.module.mayHave(Ops) ||
      findAnnotation(entry.spirvExecutionModes, spv::ExecutionModeDerivativeGroupQuadsNV) ||
      findAnnotation(entry.spirvExecutionModes, spv::ExecutionModeDerivativeGroupLinearNV))
    return;
  const Value *derivative = nullptr, *quadOp = nullptr;
  forEachInstruction(entry.function->body, [&](const Value *instruction) {
    if (!derivative && (instruction->effect() == Effect::Derivative ||
                        isInline(instruction, spv::OpDPdx, spv::OpFwidthCoarse)))
      derivative = instruction;
    if (instruction->family() == OpFamily::Quad ||
        isInline(instruction, spv::OpGroupNonUniformQuadBroadcast, spv::OpGroupNonUniformQuadSwap))
      quadOp = instruction;
  });

  auto [x, y, z] = entry.threadGroupSize;
  bool isSquare = x % 2 == 0 && y % 2 == 0;
  if (derivative) {
    if (!isSquare && (x % 4 != 0 || y != 1 || z != 1))
      compilation.refuse(derivative,
                         "derivatives need numthreads(x, 1, 1) with x a multiple of 4, or an even x and y");
    return askDriver(compilation, entry, isSquare, derivative->loc);
  }
  if (!quadOp || !isSquare || compilation.module.options.shaderModelMinor < 6)
    return;
  // In the other stages the mode is a feature of its own, which Direct3D does not ask for quad operations.
  const Features &features = compilation.features;
  if (entry.stage == Stage::Compute &&
      (features.allows(KhronosExtension) || features.isNamed(NvidiaExtension)))
    askDriver(compilation, entry, true, quadOp->loc);
  else
    renumberThreads(compilation, entry);
}

} // namespace hlslc::spirv
