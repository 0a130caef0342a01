#include "backends/glsl/lower/builtins.h"

namespace hlslc::glsl {
namespace {

using namespace ir;
using enum ScalarKind;

Builtin needing(const Facility &facility, llvm::StringRef name, ScalarKind kind = I32, uint32_t width = 1) {
  return {name, kind, width, 0, &facility};
}

std::optional<Builtin> findVulkanBuiltin(Compilation &compilation, const Global &variable) {
  const SignatureElement &element = variable.interface.elements.front();
  const llvm::StringRef name = element.vulkanBuiltin;
  const Stage stage = compilation.entry.stage;
  const bool isInput = variable.space() == Space::Input;
  if (name == "PointSize" &&
      (isInput ? stage == Stage::Pixel || variable.interface.arrayed : stage != Stage::Pixel))
    return Builtin{"gl_PointSize", F32, 1, 0,
                   stage == Stage::Geometry                         ? &facility::GeometryPointSize
                   : stage == Stage::Hull || stage == Stage::Domain ? &facility::TessellationPointSize
                                                                    : nullptr};
  if (name == "HelperInvocation" && isInput && stage == Stage::Pixel)
    return needing(facility::HelperLanes, "gl_HelperInvocation", Bool);
  if (isInput && stage == Stage::Vertex &&
      (name == "BaseVertex" || name == "BaseInstance" || name == "DrawIndex"))
    return needing(facility::DrawParameters, name == "BaseVertex"     ? "gl_BaseVertexARB"
                                             : name == "BaseInstance" ? "gl_BaseInstanceARB"
                                                                      : "gl_DrawIDARB");
  compilation.refuse(element.loc,
                     "has no built-in '" + name + "' in a " + enumName(stage).lower() + " shader");
  return std::nullopt;
}

/// The layer and the viewport are plain values until the last stage before the rasterizer writes them.
std::optional<Builtin> findLayerOrViewport(Stage stage, bool isInput, bool isLayer) {
  if (isInput ? stage != Stage::Pixel : stage == Stage::Hull)
    return std::nullopt;
  return Builtin{.name = isLayer ? "gl_Layer" : "gl_ViewportIndex",
                 .facility = stage == Stage::Vertex || stage == Stage::Domain ? &facility::EarlyLayer
                             : !isLayer                                       ? &facility::Viewports
                             : isInput                                        ? &facility::PrimitiveInputs
                                                                              : nullptr};
}

} // namespace

std::optional<Builtin> findBuiltin(Compilation &compilation, const Global &variable) {
  using enum SystemValue;
  const SignatureElement &element = variable.interface.elements.front();
  if (!element.vulkanBuiltin.empty())
    return findVulkanBuiltin(compilation, variable);
  const Stage stage = compilation.entry.stage;
  const bool isInput = variable.space() == Space::Input;
  const bool isVertexInput = isInput && stage == Stage::Vertex,
             isPixelInput = isInput && stage == Stage::Pixel;
  const bool isPerVertex = !isVertexInput && variable.interface.role != InterfaceRole::PatchConstant;
  // Mesa misplaces the distances of a stage that both reads and writes them, so control points hold plain
  // values.
  const bool isDistance = isPerVertex && stage != (isInput ? Stage::Domain : Stage::Hull);
  auto when = [](bool condition, Builtin builtin) {
    return condition ? std::optional(builtin) : std::nullopt;
  };

  switch (element.systemValue) {
  case None:
  case Target: return std::nullopt;
  case VertexID: return when(isVertexInput, {"gl_VertexID"});
  case InstanceID: return when(isVertexInput, {"gl_InstanceID"});
  case StartVertexLocation: return needing(facility::DrawParameters, "gl_BaseVertexARB");
  case StartInstanceLocation: return needing(facility::DrawParameters, "gl_BaseInstanceARB");
  case Position: return when(isPerVertex, {isPixelInput ? "gl_FragCoord" : "gl_Position", F32, 4});
  case ClipDistance: return when(isDistance, {"gl_ClipDistance", F32, 1, MaxDistances, &facility::Distances});
  case CullDistance: return when(isDistance, {"gl_CullDistance", F32, 1, MaxDistances, &facility::Distances});
  case RenderTargetArrayIndex: return findLayerOrViewport(stage, isInput, true);
  case ViewportArrayIndex: return findLayerOrViewport(stage, isInput, false);
  case OutputControlPointID:
  case GSInstanceID: return Builtin{"gl_InvocationID"};
  case DomainLocation: return Builtin{"gl_TessCoord", F32, 3};
  case TessFactor: return Builtin{"gl_TessLevelOuter", F32, 1, 4};
  case InsideTessFactor: return Builtin{"gl_TessLevelInner", F32, 1, 2};
  case PrimitiveID:
    return when(isInput ? !isVertexInput && !variable.interface.arrayed : stage == Stage::Geometry,
                {.name = isInput && stage == Stage::Geometry ? "gl_PrimitiveIDIn" : "gl_PrimitiveID",
                 .facility = isPixelInput ? &facility::PrimitiveInputs : nullptr});
  case SampleIndex: return needing(facility::SampleVariables, "gl_SampleID");
  case IsFrontFace: return when(isPixelInput, {"gl_FrontFacing", Bool});
  case Coverage:
    return Builtin{isInput ? "gl_SampleMaskIn" : "gl_SampleMask", I32, 1, 1, &facility::SampleVariables};
  case InnerCoverage: return needing(facility::InnerCoverage, "gl_FragFullyCoveredNV", Bool);
  case Depth:
  case DepthLessEqual:
  case DepthGreaterEqual: return Builtin{"gl_FragDepth", F32};
  case StencilRef: return needing(facility::StencilExport, "gl_FragStencilRefARB");
  case DispatchThreadID: return Builtin{"gl_GlobalInvocationID", U32, 3};
  case GroupID: return Builtin{"gl_WorkGroupID", U32, 3};
  case GroupThreadID: return Builtin{"gl_LocalInvocationID", U32, 3};
  case GroupIndex: return Builtin{"gl_LocalInvocationIndex", U32};
  case ViewID:
    if (stage != Stage::Vertex && stage != Stage::Pixel)
      break;
    return needing(facility::Multiview, "gl_ViewID_OVR", U32);
  case Barycentrics:
    return needing(facility::Barycentrics,
                   element.interpolation == Interpolation::NoPerspective ? "gl_BaryCoordNoPerspEXT"
                                                                         : "gl_BaryCoordEXT",
                   F32, 3);
  case ShadingRate:
    return when(
        isPixelInput || (!isInput && (stage == Stage::Vertex || stage == Stage::Geometry)),
        needing(facility::ShadingRate, isPixelInput ? "gl_ShadingRateEXT" : "gl_PrimitiveShadingRateEXT"));
  case CullPrimitive: break;
  }
  compilation.refuse(element.loc,
                     "has no " + element.semantic + " in a " + enumName(stage).lower() + " shader");
  return std::nullopt;
}

} // namespace hlslc::glsl
