#include "backends/spirv/lower/lowerings.h"
#include "backends/spirv/lower/resource_names.h"
#include "backends/spirv/target_ops.h"
#include "ir/core/address.h"

#include <fmt/core.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallPtrSet.h>

// A resource gets one variable for each type that it is seen as, all on its binding. What the shader does
// with it decides the format and the decorations, so the uses are gathered first.

namespace hlslc::spirv {
namespace {

using namespace ir;

/// What instructions do with one resource, or with all that come from the heaps.
struct Usage {
  bool isRead = false;
  bool isWritten = false;
  bool isPolled = false;
  bool hasAtomics = false;
  bool isPassedOn = false; ///< To code that may do anything with it.
  llvm::SmallVector<DescriptorVariable *, 1> writableVariables;
};

/// One way of seeing a resource, or a heap.
struct Request {
  const Global *global; ///< Null for a heap.
  const Type *handleType;
  const Type *view = nullptr;
  SourceLoc loc;
  bool isSamplerHeap = false;
  bool isCounter = false;
  bool isCoherent = false;
  bool hasAtomics = false;
  uint32_t element = 0; ///< Of an array that is flattened.

  const ResourceAttributes &attributes() const { return *handleType->resource; }
};

bool isView(const Value *value) {
  return isTargetOp(value, OpBufferView) || isTargetOp(value, OpCounterView);
}

bool isImageRead(const Value *instruction) {
  return isTargetOp(instruction, spv::OpImageRead) || isTargetOp(instruction, spv::OpImageSparseRead);
}

/// Whether it makes writes to resources visible to other threads.
bool ordersResources(const Value *instruction) {
  bool isBarrier =
      isTargetOp(instruction, spv::OpControlBarrier) || isTargetOp(instruction, spv::OpMemoryBarrier);
  return isBarrier && (instruction->operands.back()->bits & spv::MemorySemanticsUniformMemoryMask);
}

class DescriptorAssignment {
public:
  explicit DescriptorAssignment(Compilation &compilation)
      : compilation(compilation), module(compilation.module), options(compilation.options),
        features(compilation.features) {
    for (auto [position, global] : llvm::enumerate(module.globals))
      if (global->space() == Space::Resource)
        positions[global] = position;
  }

  void run() {
    for (Function *function : module.functions)
      forEachInstruction(function->body, [&](Value *instruction) { noteUses(instruction); });
    for (auto [subject, loc] : subjects)
      compilation.descriptors.variableOf[subject] = declare(requestFor(subject, loc));
    for (Value *access : formattedAccesses)
      checkFormat(access);
    bool hasUnboundedArray = features.has(spv::CapabilityRuntimeDescriptorArray);
    for (const Global *global : module.globals)
      if (global->space() == Space::Resource && isPreserved(*global, hasUnboundedArray))
        preserve(*global);
    for (auto &[global, usage] : usages)
      if (module.options.resourcesMayAlias ||
          (usage.writableVariables.size() > 1 && !compilation.isFlattened(global) &&
           (global || usage.isWritten || usage.hasAtomics)))
        for (DescriptorVariable *variable : usage.writableVariables)
          annotate(variable->decorations, spv::DecorationAliased);
  }

private:
  // Uses.

  void noteUses(Value *instruction) {
    hasResourceBarrier |= ordersResources(instruction);
    if (instruction->is(Op::Member) || instruction->is(Op::Element) || isView(instruction))
      return;
    for (Value *operand : instruction->operands)
      if (operand->type->isResource())
        noteUse(instruction, operand, operand);
      else if (Value *root = operand->type->isRef() ? rootOf(operand) : nullptr; root && isView(root))
        noteUse(instruction, root, root->operand(0));
  }

  void noteUse(Value *instruction, Value *subject, Value *handle) {
    bool isWrite = isTargetOp(instruction, spv::OpImageWrite);
    if (isWrite || isImageRead(instruction) || instruction->is(Op::TexelRef))
      formattedAccesses.push_back(instruction);
    if (!isHandle(handle)) {
      if (subject != handle || instruction->is(Op::TexelRef))
        compilation.refuse(instruction,
                           "in SPIR-V, this cannot be done to a resource that is a parameter of an "
                           "exported function");
      return;
    }
    subjects.try_emplace(subject, instruction->loc);
    if (isTargetOp(subject, OpCounterView) || !handle->type->resource->isWritable())
      return;
    Usage &usage = usages[resourceOf(handle)];
    if (isImageRead(instruction) || instruction->is(Op::Load) || isTargetOp(instruction, spv::OpLoad)) {
      usage.isRead = true;
      usage.isPolled |= isImageRead(instruction) && isGloballyCoherent(handle) && isInLoop(instruction);
    } else if (isWrite || instruction->is(Op::Store) || isTargetOp(instruction, spv::OpStore)) {
      usage.isWritten = true;
    } else if (!instruction->is(Op::Target) && !instruction->is(Op::TexelRef)) {
      usage.isPassedOn = true;
    } else if (instruction->is(Op::TexelRef) || instruction->effect() == Effect::Write) {
      usage.hasAtomics = true;
      if (instruction->is(Op::TexelRef))
        atomicHandles.insert(handle);
    }
  }

  void checkFormat(const Value *access) {
    const DescriptorVariable *variable = compilation.descriptors.variableOf.lookup(access->operand(0));
    const ResourceAttributes &attributes = *access->operand(0)->type->resource;
    const ImageFormat &format = variable ? *variable->format : defaultImageFormat(options, attributes);
    if (access->is(Op::TexelRef) && !format.allowsAtomics())
      compilation.refuse(access,
                         "in Vulkan, an atomic needs an image with a format of one 32- or 64-bit channel");
    else if (format.isUnknown() && attributes.isWritable())
      features.require(isImageRead(access) ? spv::CapabilityStorageImageReadWithoutFormat
                                           : spv::CapabilityStorageImageWriteWithoutFormat,
                       access->loc);
  }

  Request requestFor(Value *subject, SourceLoc loc) {
    Value *handle = isView(subject) ? subject->operand(0) : subject;
    const Global *global = resourceOf(handle);
    return {.global = global,
            .handleType = global ? global->valueType()->withoutArrays() : handle->type,
            .view = isView(subject) ? subject->type : nullptr,
            .loc = loc,
            .isSamplerHeap = !global && indexesSamplerHeap(handle),
            .isCounter = isTargetOp(subject, OpCounterView),
            .isCoherent = isCoherent(handle),
            .hasAtomics = global ? usages[global].hasAtomics : atomicHandles.contains(handle),
            .element = compilation.isFlattened(global) ? static_cast<uint32_t>(handle->operand(1)->bits) : 0};
  }

  // Unused resources.

  /// -Od keeps one unless declaring it asks for more than the shader does.
  bool isPreserved(const Global &resource, bool hasUnboundedArray) const {
    const ResourceAttributes &attributes = resource.attributes();
    BlockKind kind = resource.resource.blockKind;
    if (options.preserveBindings && resource.resource.binding)
      return true;
    if (module.options.optimizationLevel > 0)
      return false;
    bool isForRays =
        attributes.dimension == Dimension::AccelerationStructure || kind == BlockKind::ShaderRecord;
    return (resource.resource.binding || kind == BlockKind::PushConstant ||
            kind == BlockKind::ShaderRecord) &&
           attributes.feedback == Feedback::None && (!isForRays || features.tracesRays()) &&
           (resource.descriptorCount() != 0 || hasUnboundedArray);
  }

  void preserve(const Global &resource) {
    const ResourceAttributes &attributes = resource.attributes();
    auto keep = [&](DescriptorVariable *variable) {
      variable->isPreserved = true;
      variable->isListed = options.preserveBindings && resource.resource.binding;
    };
    if (resource.resource.counterBinding)
      keep(declareCounter(resource));
    bool isFlattened = compilation.isFlattened(&resource);
    if (DescriptorVariable *variable = firstVariables.lookup(&resource); variable && !isFlattened)
      return keep(variable);
    bool isBuffer = attributes.dimension == Dimension::Block ||
                    attributes.dimension == Dimension::Structured || attributes.dimension == Dimension::Raw;
    Request request{.global = &resource,
                    .handleType = resource.valueType()->withoutArrays(),
                    .view = isBuffer ? compilation.views.defaultView(resource) : nullptr,
                    .loc = resource.loc,
                    .isCoherent = attributes.isWritable() &&
                                  (resource.resource.coherent || resource.resource.reorderCoherent ||
                                   attributes.rasterizerOrdered),
                    .hasAtomics = usages[&resource].hasAtomics};
    for (; request.element < (isFlattened ? resource.descriptorCount() : 1); ++request.element)
      keep(declare(request));
  }

  // Declarations.

  DescriptorVariable *declareCounter(const Global &buffer) {
    return declare({.global = &buffer,
                    .handleType = buffer.valueType()->withoutArrays(),
                    .view = compilation.views.counterView(),
                    .loc = buffer.loc,
                    .isCounter = true});
  }

  const ImageFormat &formatFor(const Request &request) {
    const ResourceAttributes &attributes = request.attributes();
    const Global *global = request.global;
    // Sampled textures are converted by the sampler, so their format is not part of their type.
    if (request.view || !global || global->resource.imageFormat.empty() ||
        !(attributes.isWritable() || attributes.dimension == Dimension::Buffer))
      return defaultImageFormat(options, attributes, request.hasAtomics);
    const ImageFormat *named = findImageFormat(global->resource.imageFormat);
    if (named && (named->isUnknown() || named->kind == sampledKind(attributes)))
      return *named;
    compilation.diagnostics.error(global->loc,
                                  fmt::format("'{}' is not an image format for texels of type '{}'",
                                              global->resource.imageFormat, describe(attributes.contained)));
    return defaultImageFormat(options, attributes, request.hasAtomics);
  }

  /// Without what SPIR-V's type does not say, so that handles from a heap share variables.
  const Type *opaqueType(const Request &request) {
    ResourceAttributes attributes = request.attributes();
    attributes.combinedSampler |=
        attributes.hasTexels() && request.global && request.global->resource.combinedImageSampler;
    attributes.comparison = attributes.rasterizerOrdered = false;
    attributes.normalization = Normalization::None;
    attributes.sampleCount = 0;
    if (attributes.contained)
      attributes.contained = module.scalarType(sampledKind(attributes));
    return module.resourceType(attributes);
  }

  /// Direct3D's barriers order a group's writes to any resource, and Vulkan's only those to coherent ones.
  /// The Vulkan memory model has this said at each access instead.
  bool needsCoherent(const Request &request) {
    if (request.isCounter || !request.attributes().isWritable() || features.usesVulkanMemoryModel())
      return false;
    const Usage &usage = usages[request.global];
    bool changesAndReads =
        (usage.isWritten && (usage.isRead || usage.hasAtomics)) || (usage.isRead && usage.hasAtomics);
    return request.isCoherent || (hasResourceBarrier && changesAndReads);
  }

  DescriptorVariable *declare(const Request &request) {
    const Global *global = request.global;
    const Type *type = request.view ? request.view : opaqueType(request);
    const ImageFormat &format = formatFor(request);
    bool isCoherent = needsCoherent(request);
    bool isUniform = request.attributes().resourceClass == ResourceClass::CBV;
    uint32_t variant =
        format.value << 4 | isUniform << 3 | request.isSamplerHeap << 2 | request.isCounter << 1 | isCoherent;
    auto [known, isNew] = variables.try_emplace({global, type, request.element, variant});
    if (!isNew)
      return known->second;
    DescriptorVariable &variable = compilation.descriptors.variables.emplace_back();
    known->second = &variable;
    variable.type = type;
    variable.format = &format;
    variable.loc = request.loc;
    if (request.view)
      describeBuffer(request, variable);
    identify(request, variable);
    if (isCoherent)
      annotate(variable.decorations, spv::DecorationCoherent);
    if (request.isCounter)
      return &variable;
    if (request.attributes().isWritable())
      describeAccess(usages[global], variable);
    if (!global)
      return &variable;
    firstVariables.try_emplace(global, &variable);
    llvm::append_range(variable.decorations, global->decorations);
    if (options.reflect && global->resource.binding &&
        global->attributes().resourceClass != ResourceClass::Sampler)
      reflect(*global, variable);
    return &variable;
  }

  void describeBuffer(const Request &request, DescriptorVariable &variable) {
    const ResourceAttributes &attributes = request.attributes();
    BlockKind kind = request.global ? request.global->resource.blockKind : BlockKind::Object;
    bool isStorage = attributes.resourceClass != ResourceClass::CBV;
    // SPIR-V 1.4 removed BufferBlock.
    bool isBufferBlock = isStorage && options.version() < Version::V1_4;
    variable.storage = kind == BlockKind::PushConstant   ? spv::StorageClassPushConstant
                       : kind == BlockKind::ShaderRecord ? spv::StorageClassShaderRecordBufferKHR
                       : !isStorage || isBufferBlock     ? spv::StorageClassUniform
                                                         : spv::StorageClassStorageBuffer;
    variable.blockKind = isBufferBlock ? spv::DecorationBufferBlock : spv::DecorationBlock;
    variable.isReadOnly = isStorage && !attributes.isWritable();
    if (variable.isReadOnly && module.options.resourcesMayAlias)
      annotate(variable.decorations, spv::DecorationAliased);
    variable.blockName = request.isCounter ? "type.ACSBuffer.counter" : blockName(request.global, attributes);
    if (kind == BlockKind::ShaderRecord && !features.tracesRays())
      compilation.diagnostics.error(request.loc, "only ray-tracing shaders have a shader record buffer");
  }

  void describeAccess(Usage &usage, DescriptorVariable &variable) {
    usage.writableVariables.push_back(&variable);
    if (variable.type->isRef())
      return;
    if (usage.isPolled && !features.usesVulkanMemoryModel())
      annotate(variable.decorations, spv::DecorationVolatile);
    // A device may be able to write an image of unknown format and not to read it, or the reverse.
    if (!variable.format->isUnknown() || usage.isPassedOn)
      return;
    if (!usage.isRead)
      annotate(variable.decorations, spv::DecorationNonReadable);
    if (!usage.isWritten)
      annotate(variable.decorations, spv::DecorationNonWritable);
  }

  /// Gives the variable its name, binding, length and rank.
  void identify(const Request &request, DescriptorVariable &variable) {
    const Global *global = request.global;
    bool isFlattened = compilation.isFlattened(global);
    variable.name = global                  ? global->name
                    : request.isSamplerHeap ? "SamplerDescriptorHeap"
                                            : "ResourceDescriptorHeap";
    if (isFlattened)
      variable.name += fmt::format("[{}]", request.element);
    if (request.isCounter)
      variable.name.insert(0, "counter.var.");
    if (!global || (global->valueType()->isArray() && !isFlattened))
      variable.arrayLength = global ? global->descriptorCount() : 0;
    if (variable.arrayLength == 0u)
      features.require(spv::CapabilityRuntimeDescriptorArray, request.loc);
    // The counter that a decoration names must come before the buffer.
    uint64_t position = global ? positions.lookup(global) : module.globals.size();
    variable.rank =
        rankOf(position) + (uint64_t{request.isCounter != options.reflect} << 31) + request.element;

    std::optional<Binding> binding =
        global              ? (request.isCounter ? global->resource.counterBinding : global->resource.binding)
        : request.isCounter ? module.counterHeapBinding
        : request.isSamplerHeap ? module.samplerHeapBinding
                                : module.resourceHeapBinding;
    if (!binding)
      return;
    annotate(variable.decorations, spv::DecorationDescriptorSet, {binding->space});
    annotate(variable.decorations, spv::DecorationBinding, {binding->slot + request.element});
    if (global && global->resource.inputAttachmentIndex)
      annotate(variable.decorations, spv::DecorationInputAttachmentIndex,
               {*global->resource.inputAttachmentIndex + request.element});
  }

  void reflect(const Global &resource, DescriptorVariable &variable) {
    if (resource.resource.counterBinding) {
      features.requireExtension("SPV_GOOGLE_hlsl_functionality1", "-fspv-reflect", resource.loc,
                                Version::V1_4);
      variable.counter = declareCounter(resource);
    }
    features.requireExtension("SPV_GOOGLE_user_type", "-fspv-reflect", resource.loc);
    variable.decorations.push_back(
        {.kind = spv::DecorationUserTypeGOOGLE, .strings = {userTypeName(resource)}});
  }

  Compilation &compilation;
  Module &module;
  const Options &options;
  Features &features;
  llvm::DenseMap<const Global *, uint32_t> positions;
  llvm::MapVector<Value *, SourceLoc> subjects; ///< Handles and views, with their first use.
  llvm::SmallDenseMap<const Global *, Usage> usages;
  llvm::SmallPtrSet<const Value *, 4> atomicHandles;
  Values formattedAccesses;
  bool hasResourceBarrier = false;
  llvm::DenseMap<std::tuple<const Global *, const Type *, uint32_t, uint32_t>, DescriptorVariable *>
      variables;
  llvm::DenseMap<const Global *, DescriptorVariable *> firstVariables;
};

} // namespace

void assignDescriptors(Compilation &compilation) { DescriptorAssignment(compilation).run(); }

} // namespace hlslc::spirv
