#include "backends/spirv/lower/stage_variables.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::spirv {
namespace {

using namespace ir;

std::optional<Builtin> findVulkanBuiltin(Compilation &compilation, const StageVariable &variable) {
  Module &module = compilation.module;
  llvm::StringRef name = variable.element().vulkanBuiltin;
  Stage stage = variable.stage;
  bool isInput = variable.isInput();
  bool isVertexInput = isInput && stage == Stage::Vertex;
  bool feedsRasterizer = !isInput && stage != Stage::Pixel;
  bool isMeshStage = stage == Stage::Mesh || stage == Stage::Amplification;
  if (name == "PointSize" &&
      (feedsRasterizer || (isInput && stage == Stage::Pixel) || variable.global->interface.arrayed))
    return Builtin{spv::BuiltInPointSize, module.floatType(),
                   stage == Stage::Geometry                         ? spv::CapabilityGeometryPointSize
                   : stage == Stage::Hull || stage == Stage::Domain ? spv::CapabilityTessellationPointSize
                                                                    : spv::CapabilityShader};
  if (name == "HelperInvocation" && isInput && stage == Stage::Pixel)
    return Builtin{spv::BuiltInHelperInvocation, module.boolType()};
  if (name == "BaseVertex" && isVertexInput)
    return Builtin{spv::BuiltInBaseVertex, module.uintType(), spv::CapabilityDrawParameters};
  if (name == "BaseInstance" && isVertexInput)
    return Builtin{spv::BuiltInBaseInstance, module.uintType(), spv::CapabilityDrawParameters};
  if (name == "DrawIndex" && (isVertexInput || (isInput && isMeshStage)))
    return Builtin{spv::BuiltInDrawIndex, module.uintType(), spv::CapabilityDrawParameters};
  if (name == "DeviceIndex" && isInput)
    return Builtin{spv::BuiltInDeviceIndex, module.uintType(), spv::CapabilityDeviceGroup};
  if (name == "ViewportMaskNV" && feedsRasterizer)
    return Builtin{spv::BuiltInViewportMaskNV, module.arrayType(module.intType(), variable.type()->leafCount),
                   spv::CapabilityShaderViewportMaskNV};
  compilation.diagnostics.error(
      variable.element().loc, fmt::format("Vulkan gives a {2} shader no {1} '{0}'; remove the vk::builtin, "
                                          "or move it to a stage that has one",
                                          name.str(), isInput ? "input" : "output", enumName(stage).lower()));
  return std::nullopt;
}

/// SV_RenderTargetArrayIndex and SV_ViewportArrayIndex are plain values until the last stage before the
/// rasterizer writes them.
std::optional<Builtin> findLayerOrViewport(Compilation &compilation, const StageVariable &variable,
                                           bool isLayer) {
  Stage stage = variable.stage;
  if (variable.isInput() ? stage != Stage::Pixel : stage == Stage::Hull)
    return std::nullopt;
  spv::Capability capability = isLayer ? spv::CapabilityGeometry : spv::CapabilityMultiViewport;
  if (stage == Stage::Mesh)
    capability = spv::CapabilityShader;
  else if ((stage == Stage::Vertex || stage == Stage::Domain) &&
           compilation.options.version() < Version::V1_5)
    capability = spv::CapabilityShaderViewportIndexLayerEXT;
  else if (stage == Stage::Vertex || stage == Stage::Domain)
    capability = isLayer ? spv::CapabilityShaderLayer : spv::CapabilityShaderViewportIndex;
  return Builtin{isLayer ? spv::BuiltInLayer : spv::BuiltInViewportIndex, compilation.module.uintType(),
                 capability};
}

/// The locations and components that a type takes.
struct Footprint {
  uint32_t locations;
  uint32_t components;
};

Footprint footprintOf(const Type *type) {
  if (type->isArray() || (type->isMatrix() && type->columns() > 1)) {
    Footprint element = footprintOf(type->element);
    return {element.locations * type->count, element.components};
  }
  auto components = static_cast<uint32_t>(type->leafCount) * (bitWidth(type->scalar) == 64 ? 2 : 1);
  return {components > 4 ? 2u : 1u, std::min(components, 4u)};
}

/// Equal for variables that a pixel shader would decorate alike, which alone may share a location there.
unsigned interpolationClass(const StageVariable &variable) {
  const SignatureElement &element = variable.element();
  const Type *leaf = variable.type()->withoutArrays();
  if (!leaf->isFloat() || leaf->scalar == ScalarKind::F64 || element.interpolation == Interpolation::Flat)
    return 0;
  return 1 + 2 * static_cast<unsigned>(element.sampling) +
         (element.interpolation == Interpolation::NoPerspective);
}

void assignExplicitLocations(Compilation &compilation, llvm::ArrayRef<StageVariable> variables) {
  llvm::SmallDenseMap<uint64_t, const StageVariable *, 64> owners;
  for (const StageVariable &variable : variables) {
    const SignatureElement &element = variable.element();
    const char *direction = variable.isInput() ? "input" : "output";
    if (!element.location && element.systemValue != SystemValue::Target)
      return compilation.diagnostics.error(
          element.loc,
          fmt::format("'{}' needs a vk::location, as another stage {} has one", element.name, direction));
    uint32_t location = element.location.value_or(variable.semanticIndex());
    decorate(*variable.global, spv::DecorationLocation, {location});
    if (element.component)
      decorate(*variable.global, spv::DecorationComponent, {*element.component});
    if (element.blendIndex && element.systemValue != SystemValue::Target)
      return compilation.diagnostics.error(element.loc, "only an SV_Target output can have a vk::index");
    if (element.blendIndex)
      decorate(*variable.global, spv::DecorationIndex, {*element.blendIndex});

    Footprint footprint = footprintOf(variable.type());
    uint32_t first = element.component.value_or(0);
    if (first + footprint.components > 4)
      return compilation.diagnostics.error(
          element.loc,
          fmt::format("'{}' does not fit in its location from component {}; lower its vk::component",
                      element.name, first));
    for (uint64_t at = location; at < uint64_t{location} + footprint.locations; ++at) {
      for (uint32_t component = first; component < first + footprint.components; ++component) {
        auto [owner, isNew] =
            owners.try_emplace(at * 8 + (element.blendIndex.value_or(0) ? 4 : 0) + component, &variable);
        if (!isNew)
          return compilation.diagnostics.error(
              element.loc, fmt::format("this {} overlaps '{}' at location {}; give it a free vk::location",
                                       direction, owner->second->semantic(), at));
      }
    }
  }
}

/// Puts each variable after what is already in the first run of locations that has room for it, or else in
/// new ones. Returns the next free location.
uint32_t packLocations(llvm::ArrayRef<StageVariable> variables, InterfaceRole role, uint32_t first) {
  llvm::SmallVector<uint32_t, 32> used(first, 4), classes(first);
  for (const StageVariable &variable : variables) {
    if (variable.role() != role)
      continue;
    const Type *leaf = variable.type()->withoutArrays();
    Footprint footprint = footprintOf(variable.type());
    // Matrices cannot have a Component, and nor can the arrays of arrays that hull and mesh shaders write.
    // Some drivers mislink even a plain array that shares its locations.
    uint32_t width = leaf->isMatrix() || variable.type()->isArray() ? 4 : footprint.components;
    bool isTessellated = variable.stage == (variable.isInput() ? Stage::Domain : Stage::Hull);
    uint32_t ownClass = isTessellated ? 0 : interpolationClass(variable);
    uint32_t location = used.size(), component = 0;
    for (uint32_t start = 0; start + footprint.locations <= used.size(); ++start) {
      uint32_t taken = *llvm::max_element(llvm::ArrayRef(used).slice(start, footprint.locations));
      taken = llvm::alignTo(taken, bitWidth(leaf->scalar) == 64 ? 2 : 1);
      if (taken + width <= 4 && llvm::count(llvm::ArrayRef(classes).slice(start, footprint.locations),
                                            ownClass) == footprint.locations) {
        location = start;
        component = taken;
        break;
      }
    }
    used.resize(std::max<size_t>(used.size(), location + footprint.locations));
    classes.resize(used.size(), ownClass);
    std::fill_n(&used[location], footprint.locations, component + width);
    decorate(*variable.global, spv::DecorationLocation, {location});
    if (component)
      decorate(*variable.global, spv::DecorationComponent, {component});
  }
  return used.size();
}

/// DXC numbers the members under one semantic, and not their rows. The parts of an array of structs are one.
std::string sortKey(const StageVariable &variable) {
  const SignatureElement &element = variable.element();
  if (!element.memberIndex)
    return variable.semantic();
  return element.hasExplicitIndex || *element.memberIndex
             ? element.semantic + std::to_string(*element.memberIndex)
             : element.semantic;
}

} // namespace

std::string StageVariable::semantic() const {
  return element().hasExplicitIndex || semanticIndex() ? element().semantic + std::to_string(semanticIndex())
                                                       : element().semantic;
}

std::optional<Builtin> findBuiltin(Compilation &compilation, const StageVariable &variable) {
  using namespace spv;
  using enum SystemValue;
  if (!variable.element().vulkanBuiltin.empty())
    return findVulkanBuiltin(compilation, variable);
  Module &module = compilation.module;
  const Type *uint = module.uintType(), *real = module.floatType(), *boolean = module.boolType();
  const Type *uint3 = module.vectorType(ScalarKind::U32, 3), *float3 = module.vectorType(ScalarKind::F32, 3);
  bool isVertexInput = variable.isInput() && variable.stage == Stage::Vertex;
  bool isPixelInput = variable.isInput() && variable.stage == Stage::Pixel;
  bool isPerVertex = !isVertexInput && variable.role() != InterfaceRole::PatchConstant;
  bool isLastOutput = !variable.isInput() && variable.stage != Stage::Hull && variable.stage != Stage::Domain;
  auto when = [](bool condition, Builtin builtin) {
    return condition ? std::optional(builtin) : std::nullopt;
  };

  switch (variable.element().systemValue) {
  case None:
  case Target: return std::nullopt;
  case VertexID: return when(isVertexInput, {BuiltInVertexIndex, uint});
  case InstanceID: return when(isVertexInput, {BuiltInInstanceIndex, uint});
  case StartVertexLocation: return Builtin{BuiltInBaseVertex, uint, CapabilityDrawParameters};
  case StartInstanceLocation: return Builtin{BuiltInBaseInstance, uint, CapabilityDrawParameters};
  case Position:
    return when(isPerVertex,
                {isPixelInput ? BuiltInFragCoord : BuiltInPosition, module.vectorType(ScalarKind::F32, 4)});
  case ClipDistance: return when(isPerVertex, {BuiltInClipDistance, nullptr, CapabilityClipDistance});
  case CullDistance: return when(isPerVertex, {BuiltInCullDistance, nullptr, CapabilityCullDistance});
  case RenderTargetArrayIndex: return findLayerOrViewport(compilation, variable, true);
  case ViewportArrayIndex: return findLayerOrViewport(compilation, variable, false);
  case OutputControlPointID:
  case GSInstanceID: return Builtin{BuiltInInvocationId, uint};
  case DomainLocation: return Builtin{BuiltInTessCoord, float3};
  case TessFactor: return Builtin{BuiltInTessLevelOuter, module.arrayType(real, 4)};
  case InsideTessFactor: return Builtin{BuiltInTessLevelInner, module.arrayType(real, 2)};
  case PrimitiveID:
    return when(!isVertexInput && (variable.isInput() ? !variable.global->interface.arrayed : isLastOutput),
                {BuiltInPrimitiveId, uint, isPixelInput ? CapabilityGeometry : CapabilityShader});
  case SampleIndex: return Builtin{BuiltInSampleId, uint, CapabilitySampleRateShading};
  case IsFrontFace: return when(isPixelInput, {BuiltInFrontFacing, boolean});
  case Coverage: return Builtin{BuiltInSampleMask, module.arrayType(uint, 1)};
  case InnerCoverage: return Builtin{BuiltInFullyCoveredEXT, boolean, CapabilityFragmentFullyCoveredEXT};
  case Depth:
  case DepthLessEqual:
  case DepthGreaterEqual: return Builtin{BuiltInFragDepth, real};
  case StencilRef: return Builtin{BuiltInFragStencilRefEXT, uint, CapabilityStencilExportEXT};
  case DispatchThreadID: return Builtin{BuiltInGlobalInvocationId, uint3};
  case GroupID: return Builtin{BuiltInWorkgroupId, uint3};
  case GroupThreadID: return Builtin{BuiltInLocalInvocationId, uint3};
  case GroupIndex: return Builtin{BuiltInLocalInvocationIndex, uint};
  case ViewID: return Builtin{BuiltInViewIndex, uint, CapabilityMultiView};
  case Barycentrics:
    return Builtin{variable.element().interpolation == Interpolation::NoPerspective
                       ? BuiltInBaryCoordNoPerspKHR
                       : BuiltInBaryCoordKHR,
                   float3, CapabilityFragmentBarycentricKHR};
  case ShadingRate:
    return when(isPixelInput || isLastOutput,
                {isPixelInput ? BuiltInShadingRateKHR : BuiltInPrimitiveShadingRateKHR, uint,
                 CapabilityFragmentShadingRateKHR});
  case CullPrimitive: return Builtin{BuiltInCullPrimitiveEXT, boolean, CapabilityMeshShadingEXT};
  }
  return std::nullopt;
}

void assignLocations(Compilation &compilation, llvm::MutableArrayRef<StageVariable> variables) {
  if (variables.empty())
    return;
  Stage stage = variables[0].stage;
  bool isInput = variables[0].isInput();
  if ((stage == Stage::Pixel && !isInput) || llvm::any_of(variables, [](const StageVariable &variable) {
        return variable.element().location.has_value();
      }))
    return assignExplicitLocations(compilation, variables);

  bool isAlphabetical = compilation.options.alphabeticalLocations;
  uint32_t next = 0;
  if (compilation.options.packLocations && !isAlphabetical && !(stage == Stage::Vertex && isInput)) {
    for (InterfaceRole role : {InterfaceRole::PatchConstant, InterfaceRole::Plain, InterfaceRole::Primitive})
      next = packLocations(variables, role, next);
    return;
  }
  // A domain shader may declare control points and patch constants in either order, so both stages sort them.
  if (isAlphabetical || stage == (isInput ? Stage::Domain : Stage::Hull))
    llvm::sort(variables, [](const StageVariable &a, const StageVariable &b) {
      return std::pair(sortKey(a), a.semanticIndex()) < std::pair(sortKey(b), b.semanticIndex());
    });
  for (const StageVariable &variable : variables) {
    decorate(*variable.global, spv::DecorationLocation, {next});
    next += footprintOf(variable.type()).locations;
  }
}

} // namespace hlslc::spirv
