#include "backends/dxil/interface/resources.h"

#include "backends/dxil/binary/model/operations.h"
#include "backends/dxil/interface/reflection_types.h"
#include "backends/dxil/interface/signatures.h"
#include "backends/dxil/lower/dx_calls.h"

namespace hlslc::dxil {

using ir::Dimension;

namespace {

constexpr uint32_t MaxCBufferBytes = 65536, MaxRecordBytes = 2048, MaxTexelBits = 128;

/// Bools are read as uints, and 64-bit components as pairs of them.
ComponentType texelTypeOf(const ir::ResourceAttributes &attributes) {
  if (attributes.dimension == Dimension::Block)
    return ComponentType::U32;
  ir::ScalarKind kind = storedKind(attributes.contained->scalar);
  return ir::bitWidth(kind) == 64 ? ComponentType::U32 : componentTypeOf(kind, attributes.normalization);
}

bool hasTypedTexels(const ir::ResourceAttributes &attributes) {
  return attributes.hasTexels() && attributes.feedback == ir::Feedback::None;
}

FeedbackKind feedbackKindOf(const ir::ResourceAttributes &attributes) {
  return attributes.feedback == ir::Feedback::MipRegionUsed ? FeedbackKind::MipRegionUsed
                                                            : FeedbackKind::MinMip;
}

Resource describe(const ir::Global &global) {
  const ir::ResourceAttributes &attributes = global.attributes();
  Resource resource;
  // Programs bind by the name alone, without its namespaces.
  resource.name = llvm::StringRef(global.name).substr(global.name.rfind(':') + 1);
  RegisterRange registers = registersOf(global);
  resource.space = registers.space;
  resource.lowerBound = registers.lowerBound;
  resource.rangeSize = global.descriptorCount() ? uint32_t(global.descriptorCount()) : Resource::Unbounded;
  resource.kind = resourceKindOf(attributes);
  if (hasTypedTexels(attributes) || resource.kind == ResourceKind::TBuffer)
    resource.elementType = texelTypeOf(attributes);
  else if (resource.kind == ResourceKind::AccelerationStructure)
    resource.elementType = ComponentType::I32;
  if (attributes.dimension == Dimension::Structured)
    resource.stride = attributes.layout->stride;
  if (attributes.dimension == Dimension::Block)
    resource.size = attributes.layout->size;
  resource.sampleCount = attributes.sampleCount;
  resource.isGloballyCoherent = global.resource.coherent && attributes.isWritable();
  resource.isReorderCoherent = global.resource.reorderCoherent;
  resource.hasCounter = global.resource.hasCounter;
  resource.isRasterizerOrdered = attributes.rasterizerOrdered;
  resource.samplerKind = attributes.comparison ? SamplerKind::Comparison : SamplerKind::Default;
  resource.feedbackKind = feedbackKindOf(attributes);
  return resource;
}

Type *withDimensions(Module &output, Type *element, const ir::Type *declared) {
  return declared->isArray()
             ? output.arrayType(withDimensions(output, element, declared->element), declared->count)
             : element;
}

/// The pointer through which a resource's record gives its type. In a library it is the resource's variable.
Value *symbolOf(const Translation &translation, Symbols &symbols, ReflectionTypes &types,
                const ir::Global &global) {
  Module &output = symbols.output;
  Type *type = types.resourceType(global);
  auto withExtent = [&](Type *element) {
    return global.valueType()->isArray() ? output.arrayType(element, global.descriptorCount()) : element;
  };
  // The validator looks through only one array for a block's struct.
  if (!translation.isLibrary())
    return output.undef(output.pointerType(global.attributes().dimension == Dimension::Block
                                               ? withExtent(type)
                                               : withDimensions(output, type, global.valueType())));
  Type *pointer = output.pointerType(withExtent(type));
  if (const ir::ResourceAttributes &attributes = global.attributes();
      attributes.layout && types.hasHostLayout(attributes.contained))
    return symbols.declareResource(&global, pointer->element, "_legacy");
  if (!translation.hasShaderModel(6))
    return symbols.declareResource(&global, pointer->element);
  Value *handles = symbols.declareResource(&global, withExtent(handleType(output)));
  return output.expression(Opcode::BitCast, pointer, handles);
}

} // namespace

RegisterRange registersOf(const ir::Global &resource) {
  const std::optional<ir::Binding> &binding = resource.resource.binding;
  uint32_t lowerBound = binding ? binding->slot : Resource::Unassigned;
  uint32_t defaultSpace = resource.resource.blockKind == ir::BlockKind::Globals ? 0 : Resource::Unassigned;
  auto count = uint32_t(resource.descriptorCount());
  return {lowerBound, count ? lowerBound + count - 1 : Resource::Unbounded,
          binding ? binding->space : resource.resource.registerSpace.value_or(defaultSpace)};
}

void checkResource(const Translation &translation, const ir::ResourceAttributes &attributes,
                   ir::SourceLoc loc) {
  if (attributes.dimension == Dimension::Subpass || attributes.combinedSampler)
    translation.error(loc, "this kind of resource exists only in Vulkan");
  if (attributes.resourceClass == ir::ResourceClass::CBV && attributes.layout->size > MaxCBufferBytes)
    translation.error(loc, "a constant buffer holds at most 65536 bytes, and this one has " +
                               llvm::Twine(attributes.layout->size));
  if (attributes.dimension == Dimension::Structured && attributes.layout->stride > MaxRecordBytes)
    translation.error(loc, "a structured buffer's element has at most 2048 bytes, and this one has " +
                               llvm::Twine(attributes.layout->stride));
  if (hasTypedTexels(attributes) &&
      attributes.contained->width() * ir::bitWidth(attributes.contained->scalar) > MaxTexelBits)
    translation.error(loc, "a texel has at most 128 bits, and " + ir::describe(attributes.contained) +
                               " has more; use a structured buffer");
  if (attributes.multisampled && attributes.isWritable())
    translation.requireShaderModel(7, loc, "a writable multisampled texture");
  if (attributes.feedback != ir::Feedback::None)
    translation.requireShaderModel(5, loc, "a feedback texture");
  ir::Stage stage = translation.module.options.stage;
  if (attributes.rasterizerOrdered && stage != ir::Stage::Pixel && stage != ir::Stage::Library)
    translation.error(loc, "only a pixel shader can use a rasterizer-ordered resource");
}

void declareResources(const Translation &translation, Symbols &symbols, ShaderInfo &info) {
  ReflectionTypes types(translation.module.options, symbols, info.structAnnotations);
  for (const ir::Global *global : usedResources(translation.module)) {
    Resource resource = describe(*global);
    resource.symbol = symbolOf(translation, symbols, types, *global);
    info.resourcesOf(ResourceClass(global->attributes().resourceClass)).push_back(resource);
  }
}

llvm::SmallVector<const ir::Global *, 16> usedResources(const ir::Module &module) {
  llvm::SmallVector<const ir::Global *, 16> used;
  llvm::copy_if(module.globals, std::back_inserter(used), [](const ir::Global *global) {
    return global->space() == ir::Space::Resource && global->resource.used;
  });
  // Reflection lists them in this order, and programs take the first buffer for the globals.
  auto rank = [](const ir::Global *global) {
    if (global->resource.blockKind == ir::BlockKind::Globals)
      return 0;
    if (resourceKindOf(global->attributes()) == ResourceKind::TBuffer)
      return 3;
    return llvm::StringRef(global->name).contains('.') ? 2 : 1; // One within a struct has its path.
  };
  llvm::SmallVector<const ir::Global *, 16> ordered;
  for (int wanted = 0; ordered.size() < used.size(); ++wanted)
    llvm::copy_if(used, std::back_inserter(ordered),
                  [&](const ir::Global *global) { return rank(global) == wanted; });
  return ordered;
}

ResourceKind resourceKindOf(const ir::ResourceAttributes &attributes) {
  using enum ResourceKind;
  bool arrayed = attributes.arrayed;
  switch (attributes.dimension) {
  case Dimension::None: return Sampler;
  case Dimension::Block: return attributes.resourceClass == ir::ResourceClass::CBV ? CBuffer : TBuffer;
  case Dimension::Structured: return StructuredBuffer;
  case Dimension::Raw: return RawBuffer;
  case Dimension::Buffer: return TypedBuffer;
  case Dimension::Texture1D: return arrayed ? Texture1DArray : Texture1D;
  case Dimension::Texture2D:
    if (attributes.feedback != ir::Feedback::None)
      return arrayed ? FeedbackTexture2DArray : FeedbackTexture2D;
    if (attributes.multisampled)
      return arrayed ? Texture2DMSArray : Texture2DMS;
    return arrayed ? Texture2DArray : Texture2D;
  case Dimension::Texture3D: return Texture3D;
  case Dimension::TextureCube: return arrayed ? TextureCubeArray : TextureCube;
  case Dimension::AccelerationStructure: return AccelerationStructure;
  case Dimension::Subpass: break;
  }
  return Invalid;
}

std::array<uint32_t, 2> resourceProperties(const ir::ResourceAttributes &attributes, bool isCoherent,
                                           bool hasCounter, bool isReorderCoherent) {
  constexpr unsigned AlignmentShift = 8, WritableBit = 12, OrderedBit = 13, CoherentBit = 14,
                     CounterOrComparisonBit = 15, ReorderCoherentBit = 16;
  uint32_t basics = uint32_t(resourceKindOf(attributes)) | attributes.isWritable() << WritableBit |
                    attributes.rasterizerOrdered << OrderedBit |
                    (isCoherent && attributes.isWritable()) << CoherentBit |
                    (hasCounter || attributes.comparison) << CounterOrComparisonBit |
                    isReorderCoherent << ReorderCoherentBit;
  if (attributes.dimension == Dimension::Structured) {
    if (attributes.contained->isStruct() || attributes.contained->isMatrix())
      basics |= llvm::Log2_32(attributes.layout->element->alignment) << AlignmentShift;
    return {basics, attributes.layout->stride};
  }
  if (attributes.dimension == Dimension::Block)
    return {basics, attributes.layout->size};
  if (attributes.feedback != ir::Feedback::None)
    return {basics, uint32_t(feedbackKindOf(attributes))};
  if (!attributes.hasTexels())
    return {basics, 0};
  uint32_t components = attributes.contained->width();
  return {basics, uint32_t(texelTypeOf(attributes)) | components << 8 | attributes.sampleCount << 16};
}

} // namespace hlslc::dxil
