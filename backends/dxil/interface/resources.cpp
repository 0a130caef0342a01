#include "backends/dxil/interface/resources.h"

#include "backends/dxil/binary/model/operations.h"
#include "backends/dxil/interface/reflection_types.h"
#include "backends/dxil/interface/signatures.h"
#include "backends/dxil/lower/dx_calls.h"
#include "ir/core/address.h"

#include <llvm/ADT/DenseSet.h>

namespace hlslc::dxil {

using ir::Dimension;

namespace {

constexpr uint32_t maxCBufferBytes = 65536, maxRecordBytes = 2048, maxTexelBits = 128;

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

void checkResource(const Context &context, const ir::ResourceAttributes &attributes, ir::SourceLoc loc) {
  if (attributes.dimension == Dimension::Subpass || attributes.combinedSampler)
    context.error(loc, "this kind of resource exists only in Vulkan");
  if (attributes.resourceClass == ir::ResourceClass::CBV && attributes.layout->size > maxCBufferBytes)
    context.error(loc, "a constant buffer holds at most 65536 bytes, and this one has " +
                           llvm::Twine(attributes.layout->size));
  if (attributes.dimension == Dimension::Structured && attributes.layout->stride > maxRecordBytes)
    context.error(loc, "a structured buffer's element has at most 2048 bytes, and this one has " +
                           llvm::Twine(attributes.layout->stride));
  if (hasTypedTexels(attributes) &&
      attributes.contained->width() * ir::bitWidth(attributes.contained->scalar) > maxTexelBits)
    context.error(loc, "the element of a texture or a typed buffer must fit in four 32-bit components");
  if (attributes.multisampled && attributes.isWritable())
    context.requireShaderModel(7, loc, "a writable multisampled texture");
  if (attributes.feedback != ir::Feedback::None)
    context.requireShaderModel(5, loc, "a feedback texture");
  ir::Stage stage = context.module.options.stage;
  if (attributes.rasterizerOrdered && stage != ir::Stage::Pixel && stage != ir::Stage::Library)
    context.error(loc, "only a pixel shader can use a rasterizer-ordered resource");
}

Resource describe(const ir::Global &global) {
  const ir::ResourceAttributes &attributes = global.attributes();
  Resource resource;
  resource.name = global.name;
  const std::optional<ir::Binding> &binding = global.resource.binding;
  resource.space = binding ? binding->space : global.resource.registerSpace.value_or(Resource::unassigned);
  resource.lowerBound = binding ? binding->slot : Resource::unassigned;
  resource.rangeSize = global.descriptorCount() ? uint32_t(global.descriptorCount()) : Resource::unbounded;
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
  resource.hasCounter = global.resource.hasCounter;
  resource.isRasterizerOrdered = attributes.rasterizerOrdered;
  resource.samplerKind = attributes.comparison ? SamplerKind::Comparison : SamplerKind::Default;
  resource.feedbackKind = feedbackKindOf(attributes);
  return resource;
}

/// The pointer through which a resource's record gives its type. In a library it is the resource's variable.
Value *symbolOf(const Context &context, Symbols &symbols, const ir::Global &global, Type *type) {
  Module &output = symbols.output;
  auto withExtent = [&](Type *element) {
    return global.valueType()->isArray() ? output.arrayType(element, global.descriptorCount()) : element;
  };
  Type *pointer = output.pointerType(withExtent(type));
  if (!context.isLibrary())
    return output.undef(pointer);
  if (!context.hasShaderModel(6))
    return symbols.declareResource(&global, pointer->element);
  Value *handles = symbols.declareResource(&global, withExtent(handleType(output)));
  return output.expression(Opcode::BitCast, pointer, handles);
}

} // namespace

ResourceTable declareResources(const Context &context, Symbols &symbols, ShaderInfo &info) {
  llvm::DenseSet<const ir::Global *> used;
  for (const ir::Function *function : context.module.functions)
    ir::forEachInstruction(function->body, [&](ir::Value *instruction) {
      if (instruction->is(ir::Op::Handle))
        used.insert(ir::resourceOf(instruction));
      else if (instruction->is(ir::Op::HeapHandle))
        checkResource(context, *instruction->type->resource, instruction->loc);
    });

  ResourceTable table;
  ReflectionTypes types(symbols, info.structAnnotations);
  for (const ir::Global *global : context.module.globals) {
    if (!used.contains(global))
      continue;
    checkResource(context, global->attributes(), global->loc);
    Resource resource = describe(*global);
    if (resource.hasCounter && resource.isGloballyCoherent)
      context.error(global->loc, "a buffer with a counter cannot be globallycoherent");
    resource.symbol = symbolOf(context, symbols, *global, types.resourceType(*global));
    std::vector<Resource> &ofClass = info.resourcesOf(ResourceClass(global->attributes().resourceClass));
    uint32_t upperBound = resource.rangeSize == Resource::unbounded
                              ? Resource::unbounded
                              : resource.lowerBound + resource.rangeSize - 1;
    table.entries[global] = {uint32_t(ofClass.size()), resource.lowerBound, upperBound, resource.space};
    ofClass.push_back(resource);
  }
  return table;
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
                                           bool hasCounter) {
  constexpr unsigned alignmentShift = 8, writableBit = 12, orderedBit = 13, coherentBit = 14,
                     counterOrComparisonBit = 15;
  uint32_t basics = uint32_t(resourceKindOf(attributes)) | attributes.isWritable() << writableBit |
                    attributes.rasterizerOrdered << orderedBit |
                    (isCoherent && attributes.isWritable()) << coherentBit |
                    (hasCounter || attributes.comparison) << counterOrComparisonBit;
  if (attributes.dimension == Dimension::Structured) {
    if (attributes.contained->isStruct() || attributes.contained->isMatrix())
      basics |= llvm::Log2_32(attributes.layout->element->alignment) << alignmentShift;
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
