#include "backends/spirv/write/variable_table.h"

#include "backends/spirv/lower/buffer_views.h"
#include "backends/spirv/target_ops.h"
#include "ir/core/address.h"

#include <fmt/core.h>

namespace hlslc::spirv {

using namespace ir;

static spv::StorageClass storageOf(const Global &global) {
  if (global.spirvStorageClass)
    return spv::StorageClass(*global.spirvStorageClass);
  return global.space() == Space::Workgroup ? spv::StorageClassWorkgroup
         : global.space() == Space::Input   ? spv::StorageClassInput
         : global.space() == Space::Output  ? spv::StorageClassOutput
                                            : spv::StorageClassPrivate;
}

/// The HLSL name for a resource with these attributes, which reflection tools expect to find.
static std::string resourceName(const ResourceAttributes &attributes) {
  std::string name = attributes.rasterizerOrdered ? "RasterizerOrdered" : attributes.isWritable() ? "RW" : "";
  switch (attributes.dimension) {
  case Dimension::None: return "SamplerState";
  case Dimension::Block:
    return attributes.resourceClass == ResourceClass::CBV ? "ConstantBuffer" : "TextureBuffer";
  case Dimension::Structured: return (attributes.appendConsume ? "Append" : name) + "StructuredBuffer";
  case Dimension::Raw: return name + "ByteAddressBuffer";
  case Dimension::AccelerationStructure: return "RaytracingAccelerationStructure";
  case Dimension::Subpass: name += "SubpassInput"; break;
  case Dimension::Buffer:
  case Dimension::Texture1D:
  case Dimension::Texture2D:
  case Dimension::Texture3D:
  case Dimension::TextureCube: name += enumName(attributes.dimension); break;
  }
  return name + (attributes.multisampled ? "MS" : "") + (attributes.arrayed ? "Array" : "");
}

/// DXC's name for a buffer's block type, by which reflection libraries know a cbuffer.
static std::string blockName(const Global *global, const ResourceAttributes &attributes) {
  BlockKind kind = global ? global->resource.blockKind : BlockKind::Object;
  if (kind == BlockKind::Members || kind == BlockKind::Globals)
    return "type." + global->name;
  std::string name =
      kind == BlockKind::PushConstant ? "type.PushConstant" : "type." + resourceName(attributes);
  return attributes.contained ? name + "." + describe(attributes.contained) : name;
}

VariableTable::VariableTable(Context &context, BufferViews &views, ModuleWriter &writer, TypeTable &types)
    : context(context), views(views), writer(writer), types(types) {
  if (!context.options.unknownImageFormat)
    return;
  for (Function *function : context.module.functions)
    forEachInstruction(function->body, [&](Value *instruction) {
      if (!instruction->is(Op::TexelRef))
        return;
      Value *handle = instruction->operand(0);
      atomicImages.insert(handle->is(Op::Handle) ? handle->operand(0) : handle);
    });
}

Variable VariableTable::memory(const Global &global) {
  if (auto known = memories.find(&global); known != memories.end())
    return known->second;
  const Type *type = global.valueType();
  Variable variable{.storage = storageOf(global), .type = types.value(type)};
  types.requireStorage(type, variable.storage);
  bool isInitialized = global.initializer && !global.initializer->is(Op::Undef) &&
                       variable.storage == spv::StorageClassPrivate;
  variable.id = writer.variable(variable.storage, variable.type,
                                isInitialized ? types.constant(global.initializer) : 0);
  writer.name(variable.id, global.name);
  types.decorate(variable.id, global.decorations);
  if (isRelaxed(type))
    writer.decorate(variable.id, spv::DecorationRelaxedPrecision);
  bool isInlinePixelInput =
      global.spirvStorageClass == spv::StorageClassInput && context.module.options.stage == Stage::Pixel;
  if (isInlinePixelInput && type->withoutArrays()->isInteger())
    writer.decorate(variable.id, spv::DecorationFlat);
  return memories[&global] = variable;
}

bool VariableTable::isFlattened(const Global *global) const {
  return global && context.options.flattenResourceArrays && global->valueType()->isArray() &&
         global->descriptorCount();
}

Variable VariableTable::descriptor(Value *handle, const Value *view) {
  Stage stage = context.module.options.stage;
  if (handle->type->resource->rasterizerOrdered && stage != Stage::Pixel && stage != Stage::Library)
    context.diagnostics.error(types.loc, "only a pixel shader can use a rasterizer-ordered resource");
  const Global *global = resourceOf(handle);
  Request request{.global = global,
                  .handleType = global ? global->valueType()->withoutArrays() : handle->type,
                  .view = view ? view->type : nullptr,
                  .isSamplerHeap = !global && indexesSamplerHeap(handle),
                  .isCounter = view && isTargetOp(view, OpCounterView),
                  .isCoherent = isCoherent(handle),
                  .hasAtomics = atomicImages.contains(global ? global : handle)};
  if (isFlattened(global))
    request.element = handle->operand(1)->bits;
  return declare(request);
}

void VariableTable::preserve(const Global &resource, llvm::SmallVectorImpl<Variable> &declared) {
  const ResourceAttributes &attributes = resource.attributes();
  const ResourceInfo &info = resource.resource;
  if (!info.binding && info.blockKind != BlockKind::PushConstant && info.blockKind != BlockKind::ShaderRecord)
    return;
  if (resources.contains(&resource) && !isFlattened(&resource))
    return;
  bool isBuffer = attributes.dimension >= Dimension::Block && attributes.dimension <= Dimension::Raw;
  Request request{.global = &resource,
                  .handleType = resource.valueType()->withoutArrays(),
                  .view = isBuffer ? views.defaultView(resource) : nullptr,
                  .isCoherent = attributes.isWritable() && (info.coherent || attributes.rasterizerOrdered),
                  .hasAtomics = atomicImages.contains(&resource)};
  types.loc = resource.loc;
  for (; request.element < (isFlattened(&resource) ? resource.descriptorCount() : 1); ++request.element)
    if (Variable variable = declare(request); info.binding)
      declared.push_back(variable);
  if (info.counterBinding)
    declared.push_back(declareCounter(resource));
}

Variable VariableTable::declareCounter(const Global &buffer) {
  return declare({.global = &buffer,
                  .handleType = buffer.valueType()->withoutArrays(),
                  .view = views.counterView(),
                  .isCounter = true});
}

void VariableTable::describeBuffer(const Request &request, Variable &variable) {
  const ResourceAttributes &attributes = *request.handleType->resource;
  BlockKind kind = request.global ? request.global->resource.blockKind : BlockKind::Object;
  bool isUniform = isUniformBuffer(attributes, request.global);
  bool isStorage = attributes.resourceClass != ResourceClass::CBV;
  // SPIR-V 1.4 removed BufferBlock.
  bool isBufferBlock = isStorage && context.options.version() < Version::V1_4;
  variable.storage = kind == BlockKind::PushConstant   ? spv::StorageClassPushConstant
                     : kind == BlockKind::ShaderRecord ? spv::StorageClassShaderRecordBufferKHR
                     : isUniform || isBufferBlock      ? spv::StorageClassUniform
                                                       : spv::StorageClassStorageBuffer;
  if (kind == BlockKind::ShaderRecord && !context.features.tracesRays())
    context.diagnostics.error(types.loc, "only ray-tracing shaders have a shader record buffer");
  variable.type =
      types.block(request.view, isBufferBlock ? spv::DecorationBufferBlock : spv::DecorationBlock,
                  isStorage && !attributes.isWritable(),
                  request.isCounter ? "type.ACSBuffer.counter" : blockName(request.global, attributes));
  types.requireStorage(request.view->element, variable.storage, isUniform);
}

void VariableTable::describeOpaque(const Request &request, Variable &variable) {
  const ResourceAttributes &attributes = *request.handleType->resource;
  const Global *global = request.global;
  const ImageFormat *format = &types.defaultFormat(attributes, request.hasAtomics);
  // Sampled textures are converted by the sampler, so their format is not part of their type.
  if (global && !global->resource.imageFormat.empty() &&
      (attributes.isWritable() || attributes.dimension == Dimension::Buffer)) {
    const ImageFormat *named = findImageFormat(global->resource.imageFormat);
    if (named && (named->isUnknown() || named->kind == sampledKind(attributes)))
      format = named;
    else
      context.diagnostics.error(global->loc,
                                fmt::format("'{}' is not an image format for texels of type '{}'",
                                            global->resource.imageFormat, describe(attributes.contained)));
  }
  bool withSampler = attributes.combinedSampler || (global && global->resource.combinedImageSampler);
  variable.storage = spv::StorageClassUniformConstant;
  variable.type = types.descriptor(attributes, *format, withSampler);
  variable.format = format;
}

void VariableTable::bind(const Request &request, Id variable) {
  const Module &module = context.module;
  const Global *global = request.global;
  std::optional<Binding> binding;
  if (global)
    binding = request.isCounter ? global->resource.counterBinding : global->resource.binding;
  else if (request.isCounter)
    binding = module.counterHeapBinding;
  else
    binding = request.isSamplerHeap ? module.samplerHeapBinding : module.resourceHeapBinding;
  if (!binding)
    return;
  writer.decorate(variable, spv::DecorationDescriptorSet, {binding->space});
  writer.decorate(variable, spv::DecorationBinding, {binding->slot + request.element});
  if (global && global->resource.inputAttachmentIndex)
    writer.decorate(variable, spv::DecorationInputAttachmentIndex,
                    {*global->resource.inputAttachmentIndex + request.element});
}

void VariableTable::reflect(const Request &request, Id variable, Id counter) {
  if (counter) {
    context.features.requireExtension("SPV_GOOGLE_hlsl_functionality1", "-fspv-reflect", request.global->loc,
                                      Version::V1_4);
    writer.annotations.add(spv::OpDecorateId, {variable, spv::DecorationCounterBuffer, counter});
  }
  const ResourceAttributes &attributes = *request.handleType->resource;
  std::string text = llvm::StringRef(resourceName(attributes)).lower();
  if (request.global->resource.blockKind != BlockKind::Object)
    text = attributes.resourceClass == ResourceClass::CBV ? "cbuffer" : "tbuffer";
  else if (attributes.sampleCount)
    text += fmt::format(":<{},{}>", describe(attributes.contained), attributes.sampleCount);
  else if (attributes.contained)
    text += fmt::format(":<{}>", describe(attributes.contained));
  context.features.requireExtension("SPV_GOOGLE_user_type", "-fspv-reflect", request.global->loc);
  types.decorate(variable, {{.kind = spv::DecorationUserTypeGOOGLE, .strings = {text}}});
}

Variable VariableTable::declare(const Request &request) {
  const Global *global = request.global;
  // The operand of a decoration must be declared before its target.
  bool namesCounter =
      context.options.reflect && global && global->resource.counterBinding && !request.isCounter;
  Id counter = namesCounter ? declareCounter(*global).id : 0;
  Variable variable;
  if (request.view)
    describeBuffer(request, variable);
  else
    describeOpaque(request, variable);
  variable.isDescriptorArray = !global || (global->valueType()->isArray() && !isFlattened(global));
  bool isCoherent = request.isCoherent && !request.isCounter && !context.features.usesVulkanMemoryModel();
  uint32_t variant = request.isSamplerHeap << 2 | request.isCounter << 1 | isCoherent;
  Id &id = descriptors[{global, variable.type, request.element, variant}];
  if ((variable.id = id))
    return variable;

  Id pointee = variable.type;
  if (variable.isDescriptorArray) {
    auto count = static_cast<uint32_t>(global ? global->descriptorCount() : 0);
    if (count == 0)
      context.features.require(spv::CapabilityRuntimeDescriptorArray, types.loc);
    pointee = writer.arrayType(pointee, count);
  }
  variable.id = id = writer.variable(variable.storage, pointee);
  std::string name = global                  ? global->name
                     : request.isSamplerHeap ? "SamplerDescriptorHeap"
                                             : "ResourceDescriptorHeap";
  if (isFlattened(global))
    name += fmt::format("[{}]", request.element);
  writer.name(id, request.isCounter ? "counter.var." + name : name);
  bind(request, id);
  if (isCoherent)
    writer.decorate(id, spv::DecorationCoherent);
  if (!global || request.isCounter)
    return variable;
  resources[global].push_back(id);
  types.decorate(id, global->decorations);
  bool isSampler = global->attributes().resourceClass == ResourceClass::Sampler;
  if (context.options.reflect && global->resource.binding && !isSampler)
    reflect(request, id, counter);
  return variable;
}

void VariableTable::decorateAliases() {
  for (const Global *global : context.module.globals) {
    auto found = resources.find(global);
    if (found != resources.end() && found->second.size() > 1 && global->attributes().isWritable() &&
        !isFlattened(global))
      for (Id view : found->second)
        writer.decorate(view, spv::DecorationAliased);
  }
}

} // namespace hlslc::spirv
