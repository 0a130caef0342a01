#include "backends/spirv/lower/lowerings.h"
#include "ir/passes/analysis/regions.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::spirv {
namespace {

using namespace ir;

void addStencilMode(EntryPoint &entry, ValuePromise promise, spv::ExecutionMode unchanged) {
  // The modes for one face are numbered in ValuePromise's order.
  if (promise != ValuePromise::None)
    addExecutionMode(entry, spv::ExecutionMode(unchanged + static_cast<uint32_t>(promise) - 1));
}

void addPixelModes(Compilation &compilation, EntryPoint &entry) {
  Features &features = compilation.features;
  addExecutionMode(entry, spv::ExecutionModeOriginUpperLeft);
  if (entry.earlyDepthStencil || entry.postDepthCoverage)
    addExecutionMode(entry, spv::ExecutionModeEarlyFragmentTests);
  if (entry.postDepthCoverage) {
    features.require(spv::CapabilitySampleMaskPostDepthCoverage, entry.loc);
    addExecutionMode(entry, spv::ExecutionModePostDepthCoverage);
  }
  if (entry.depthUnchanged)
    addExecutionMode(entry, spv::ExecutionModeDepthUnchanged);
  bool promisesStencil = entry.stencilFront != ValuePromise::None || entry.stencilBack != ValuePromise::None;
  if (entry.earlyAndLateTests || promisesStencil)
    features.requireExtension("SPV_AMD_shader_early_and_late_fragment_tests", "vk::early_and_late_tests",
                              entry.loc);
  if (entry.earlyAndLateTests)
    addExecutionMode(entry, spv::ExecutionModeEarlyAndLateFragmentTestsAMD);
  if (promisesStencil)
    features.require(spv::CapabilityStencilExportEXT, entry.loc);
  addStencilMode(entry, entry.stencilFront, spv::ExecutionModeStencilRefUnchangedFrontAMD);
  addStencilMode(entry, entry.stencilBack, spv::ExecutionModeStencilRefUnchangedBackAMD);

  for (const Global *global : entry.interface)
    for (const SignatureElement &element : global->interface.elements) {
      SystemValue value = element.systemValue;
      if (value == SystemValue::StencilRef)
        addExecutionMode(entry, spv::ExecutionModeStencilRefReplacingEXT);
      if (value != SystemValue::Depth && value != SystemValue::DepthGreaterEqual &&
          value != SystemValue::DepthLessEqual)
        continue;
      addExecutionMode(entry, spv::ExecutionModeDepthReplacing);
      if (value != SystemValue::Depth && !entry.depthUnchanged)
        addExecutionMode(entry, value == SystemValue::DepthLessEqual ? spv::ExecutionModeDepthLess
                                                                     : spv::ExecutionModeDepthGreater);
    }
}

void addTessellationModes(Compilation &compilation, EntryPoint &entry) {
  compilation.features.require(spv::CapabilityTessellation, entry.loc);
  switch (entry.domain) {
  case TessDomain::None: break;
  case TessDomain::Isoline: addExecutionMode(entry, spv::ExecutionModeIsolines); break;
  case TessDomain::Triangle: addExecutionMode(entry, spv::ExecutionModeTriangles); break;
  case TessDomain::Quad: addExecutionMode(entry, spv::ExecutionModeQuads); break;
  }
  if (entry.stage == Stage::Domain)
    return;
  addExecutionMode(entry, spv::ExecutionModeOutputVertices, {std::max(entry.outputControlPoints, 1u)});
  switch (entry.partitioning) {
  case TessPartitioning::None: break;
  case TessPartitioning::Integer: addExecutionMode(entry, spv::ExecutionModeSpacingEqual); break;
  case TessPartitioning::FractionalOdd:
    addExecutionMode(entry, spv::ExecutionModeSpacingFractionalOdd);
    break;
  case TessPartitioning::FractionalEven:
    addExecutionMode(entry, spv::ExecutionModeSpacingFractionalEven);
    break;
  case TessPartitioning::Pow2:
    compilation.diagnostics.error(
        entry.loc,
        "Vulkan has no 'pow2' partitioning; use 'integer', and round the factors up to powers of two");
    break;
  }
  switch (entry.tessOutput) {
  case TessOutput::None:
  case TessOutput::Line: break;
  case TessOutput::Point: addExecutionMode(entry, spv::ExecutionModePointMode); break;
  case TessOutput::TriangleCW: addExecutionMode(entry, spv::ExecutionModeVertexOrderCw); break;
  case TessOutput::TriangleCCW: addExecutionMode(entry, spv::ExecutionModeVertexOrderCcw); break;
  }
}

spv::ExecutionMode inputMode(Primitive primitive) {
  switch (primitive) {
  case Primitive::None:
  case Primitive::Point: break;
  case Primitive::Line: return spv::ExecutionModeInputLines;
  case Primitive::Triangle: return spv::ExecutionModeTriangles;
  case Primitive::LineAdjacency: return spv::ExecutionModeInputLinesAdjacency;
  case Primitive::TriangleAdjacency: return spv::ExecutionModeInputTrianglesAdjacency;
  }
  return spv::ExecutionModeInputPoints;
}

void addOutputModes(EntryPoint &entry, spv::ExecutionMode lines, spv::ExecutionMode triangles) {
  addExecutionMode(entry, entry.outputPrimitive == Primitive::Triangle ? triangles
                          : entry.outputPrimitive == Primitive::Line   ? lines
                                                                       : spv::ExecutionModeOutputPoints);
  addExecutionMode(entry, spv::ExecutionModeOutputVertices, {std::max(entry.maxVertices, 1u)});
}

void addStageModes(Compilation &compilation, EntryPoint &entry) {
  Features &features = compilation.features;
  if (hasThreadGroup(entry.stage) &&
      !findAnnotation(entry.spirvExecutionModes, spv::ExecutionModeLocalSizeId))
    addExecutionMode(entry, spv::ExecutionModeLocalSize, entry.threadGroupSize);
  if (isRayStage(entry.stage))
    features.require(features.rayTracingCapability(), entry.loc);
  if (entry.stage == Stage::Mesh || entry.stage == Stage::Amplification)
    features.require(features.usesNvMeshShading() ? spv::CapabilityMeshShadingNV
                                                  : spv::CapabilityMeshShadingEXT,
                     entry.loc);

  if (entry.stage == Stage::Pixel) {
    addPixelModes(compilation, entry);
  } else if (entry.stage == Stage::Hull || entry.stage == Stage::Domain) {
    addTessellationModes(compilation, entry);
  } else if (entry.stage == Stage::Geometry) {
    features.require(spv::CapabilityGeometry, entry.loc);
    addExecutionMode(entry, inputMode(entry.inputPrimitive));
    addExecutionMode(entry, spv::ExecutionModeInvocations, {entry.instances});
    addOutputModes(entry, spv::ExecutionModeOutputLineStrip, spv::ExecutionModeOutputTriangleStrip);
  } else if (entry.stage == Stage::Mesh) {
    addOutputModes(entry, spv::ExecutionModeOutputLinesEXT, spv::ExecutionModeOutputTrianglesEXT);
    addExecutionMode(entry, spv::ExecutionModeOutputPrimitivesEXT, {std::max(entry.maxPrimitives, 1u)});
  }
}

/// Vulkan forbids the mode where a ray-tracing call may move the invocation to another subgroup.
void addReconvergence(Compilation &compilation, EntryPoint &entry) {
  const Value *call = nullptr;
  if (isRayStage(entry.stage))
    forEachInstruction(entry.function->body, [&](const Value *instruction) {
      if (!call && (instruction->is(Op::TraceRay) || instruction->is(Op::CallShader) ||
                    instruction->is(Op::ReportHit)))
        call = instruction;
    });
  if (call)
    return compilation.diagnostics.warning(
        call->loc, "vk-ignored-features",
        "this call may regroup the wave, so Vulkan allows its shader no maximal reconvergence");
  compilation.features.requireExtension("SPV_KHR_maximal_reconvergence", "maximal reconvergence", entry.loc);
  addExecutionMode(entry, ExecutionModeMaximallyReconverges);
}

/// Without this mode, a driver may assume that no float is NaN, infinite or a negative zero. Each width is a
/// device property of its own, so only those in use are named.
void addStrictFloats(Compilation &compilation, EntryPoint &entry) {
  uint32_t widths = 0;
  for (const Function *function : functionsReachedBy(entry))
    forEachInstruction(function->body, [&](const Value *instruction) {
      if (instruction->type->isFloat())
        widths |= bitWidth(instruction->type->scalar);
    });
  if (widths && compilation.options.version() < Version::V1_4 &&
      !compilation.features.allows("SPV_KHR_float_controls"))
    return compilation.diagnostics.warning(entry.loc, "vk-ignored-features",
                                           "the driver may lose NaN and infinity in spite of -Gis; add "
                                           "-fspv-extension=SPV_KHR_float_controls to keep them");
  for (uint32_t width : {16, 32, 64}) {
    auto isDeclared = [&](const SpirvAnnotation &mode) {
      return mode.kind == spv::ExecutionModeSignedZeroInfNanPreserve &&
             llvm::is_contained(mode.literals, width);
    };
    if (!(widths & width) || llvm::any_of(entry.spirvExecutionModes, isDeclared))
      continue;
    compilation.features.require(spv::CapabilitySignedZeroInfNanPreserve, entry.loc);
    entry.spirvExecutionModes.push_back(
        {.kind = spv::ExecutionModeSignedZeroInfNanPreserve, .literals = {width}});
  }
}

} // namespace

void addExecutionModes(Compilation &compilation, EntryPoint &entry) {
  Features &features = compilation.features;
  addStageModes(compilation, entry);
  if (compilation.options.maximalReconvergence || entry.waveOpsIncludeHelperLanes)
    addReconvergence(compilation, entry);
  if (compilation.module.options.ieeeStrict)
    addStrictFloats(compilation, entry);
  if (entry.waveOpsIncludeHelperLanes && entry.stage == Stage::Pixel) {
    features.require(CapabilityQuadControl, entry.loc);
    addExecutionMode(entry, ExecutionModeRequireFullQuads);
  }
  if (DenormalMode mode = compilation.module.options.denormals; mode != DenormalMode::Any) {
    bool preserves = mode == DenormalMode::Preserve;
    features.require(preserves ? spv::CapabilityDenormPreserve : spv::CapabilityDenormFlushToZero, entry.loc);
    addExecutionMode(
        entry, preserves ? spv::ExecutionModeDenormPreserve : spv::ExecutionModeDenormFlushToZero, {32});
  }
}

} // namespace hlslc::spirv
