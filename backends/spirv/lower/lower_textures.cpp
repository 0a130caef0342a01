#include "backends/spirv/images.h"
#include "backends/spirv/lower/lowerings.h"
#include "backends/spirv/target_ops.h"
#include "ir/core/address.h"
#include "ir/passes/lowerings.h"

namespace hlslc::spirv {
namespace {

using namespace ir;

/// The standard positions for 1, 2, 4, 8 and 16 samples, in sixteenths of a pixel from its centre. The
/// pattern for n samples starts at index n - 1.
constexpr int8_t SamplePositions[31][2] = {
    {0, 0},  {4, 4},   {-4, -4}, {-2, -6}, {6, -2}, {-6, 2},  {2, 6},  {1, -3}, {-1, 3},  {5, 1}, {-3, -5},
    {-5, 5}, {-7, -1}, {3, 7},   {7, -7},  {1, 1},  {-1, -3}, {-3, 2}, {4, -1}, {-5, -2}, {2, 5}, {5, 3},
    {3, -5}, {-2, 6},  {0, -7},  {-4, -6}, {-6, 4}, {-8, 0},  {7, -4}, {6, 7},  {-7, -8}};

/// An image instruction's operands: its fixed ones, then a mask and those that the mask announces.
class ImageOperands {
public:
  ImageOperands(std::initializer_list<Value *> fixed) {
    for (Value *operand : fixed)
      if (!operand->isNone())
        operands.push_back(operand);
    maskPosition = operands.size();
  }

  /// In the order of their bits. An absent operand adds nothing.
  void add(spv::ImageOperandsMask bit, llvm::ArrayRef<Value *> values = {}) {
    if (!values.empty() && values[0]->isNone())
      return;
    mask |= bit;
    operands.append(values.begin(), values.end());
  }

  Value *emit(Builder &builder, spv::Op opcode, const Type *type) {
    if (mask)
      operands.insert(operands.begin() + maskPosition, builder.module.uint32(mask));
    // A loop may be waiting on a storage image, and is kept only if it holds a Read.
    Effect effect = type->isVoid()                              ? Effect::Write
                    : operands[0]->type->resource->isWritable() ? Effect::Read
                                                                : Effect::Volatile;
    return builder.targetOp(opcode, effect, type, operands, literalAt(maskPosition));
  }

private:
  Values operands;
  unsigned maskPosition;
  uint32_t mask = 0;
};

class TextureLowering {
public:
  explicit TextureLowering(Compilation &compilation) : compilation(compilation), module(compilation.module) {}

  Value *lower(Builder &at, Value *subject) {
    builder = &at;
    instruction = subject;
    switch (instruction->op) {
    case Op::Sample:
    case Op::SampleLevel:
    case Op::SampleGrad: return sample();
    case Op::Gather: return keepStatus(narrow(gather(operand(4), operand(3))));
    case Op::GatherOffsets: return gatherOffsets();
    case Op::TexelLoad: return load();
    case Op::TexelStore: return store();
    case Op::BufferSize: return attributes().hasTexels() ? size() : nullptr;
    case Op::TextureSize: return size();
    case Op::TextureLevels: return query(spv::OpImageQueryLevels, instruction->type, {image()});
    case Op::TextureSamples: return query(spv::OpImageQuerySamples, instruction->type, {image()});
    case Op::SamplePosition: return samplePosition();
    case Op::LevelOfDetail: return levelOfDetail();
    case Op::Status: return status();
    case Op::IsResident:
      require(spv::CapabilitySparseResidency);
      return pureOp(at, spv::OpImageSparseTexelsResident, instruction->type, instruction->operands);
    case Op::Ddx:
    case Op::Ddy: return derivative();
    case Op::GatherRaw:
      return compilation.refuse(
          instruction,
          "Vulkan cannot gather raw texels; view the texture as unsigned integers and use GatherRed");
    case Op::WriteFeedback: return compilation.refuse(instruction, "Vulkan has no sampler feedback");
    case Op::SystemQuery:
      if (instruction->immAs<Query>() != Query::RenderTargetSampleCount)
        return nullptr;
      return compilation.refuse(
          instruction,
          "Vulkan shaders cannot ask for the render target's sample count; pass it in a constant");
    default: return nullptr;
    }
  }

private:
  Value *operand(unsigned index) const { return instruction->operand(index); }
  const ResourceAttributes &attributes() const { return *operand(0)->type->resource; }
  void require(spv::Capability capability) { compilation.features.require(capability, instruction->loc); }
  bool isSparse() const { return instruction->has(FlagSparse); }

  Value *derivative() {
    auto precision = instruction->immAs<DerivativePrecision>();
    bool isX = instruction->is(Op::Ddx);
    spv::Op opcode = isX ? spv::OpDPdx : spv::OpDPdy;
    if (precision != DerivativePrecision::Default) {
      require(spv::CapabilityDerivativeControl);
      opcode = precision == DerivativePrecision::Fine ? (isX ? spv::OpDPdxFine : spv::OpDPdyFine)
                                                      : (isX ? spv::OpDPdxCoarse : spv::OpDPdyCoarse);
    }
    Value *value = builder->convert(operand(0), ScalarKind::F32);
    return builder->convert(pinnedOp(*builder, opcode, value->type, {value}), instruction->type->scalar);
  }

  // Descriptors.

  Value *changeDescriptor(spv::Op opcode, bool withSampler, llvm::ArrayRef<Value *> handles) {
    ResourceAttributes changed = attributes();
    changed.combinedSampler = withSampler;
    Value *result = pinnedOp(*builder, opcode, module.resourceType(changed), handles);
    for (Value *handle : handles)
      result->flags |= handle->flags & FlagNonUniform;
    return result;
  }

  Value *image() {
    return isCombinedImage(operand(0)) ? changeDescriptor(spv::OpImage, false, {operand(0)}) : operand(0);
  }

  Value *sampledImage() {
    Value *texture = operand(0), *sampler = operand(1);
    if (sampler->isNone())
      return texture;
    const Global *textureGlobal = resourceOf(texture), *samplerGlobal = resourceOf(sampler);
    if (isCombinedImage(texture) && textureGlobal && samplerGlobal &&
        samplerGlobal->resource.combinedImageSampler &&
        samplerGlobal->resource.binding == textureGlobal->resource.binding)
      return texture;
    return changeDescriptor(spv::OpSampledImage, true, {image(), sampler});
  }

  // Texels.

  const Type *texelType() { return module.vectorType(sampledKind(attributes()), 4); }
  bool holdsPairs() const {
    return bitWidth(attributes().contained->scalar) > bitWidth(sampledKind(attributes()));
  }

  /// Emits a read in its plain or its sparse form, and gives the texel.
  Value *read(ImageOperands &operands, spv::Op plain, spv::Op sparse, const Type *type) {
    if (!isSparse())
      return operands.emit(*builder, plain, type);
    require(spv::CapabilitySparseResidency);
    const Type *&pair = sparseTypes[type];
    if (!pair)
      pair = module.structType(
          {"SparseResidencyStruct",
           {{.name = "Residency.Code", .type = module.uintType()}, {.name = "Result.Type", .type = type}}});
    Value *result = operands.emit(*builder, sparse, pair);
    Value *code = builder->extract(result, 0);
    // Of several reads, one that is not resident decides.
    residency =
        residency
            ? builder->select(pureOp(*builder, spv::OpImageSparseTexelsResident, module.boolType(), {code}),
                              residency, code)
            : code;
    return builder->extract(result, 1);
  }

  /// Lets a later Status find the residency of the reads that made `result`.
  Value *keepStatus(Value *result) {
    if (residency)
      statuses[result] = std::exchange(residency, nullptr);
    return result;
  }

  Value *status() {
    Value *code = statuses.lookup(operand(0));
    return code ? code
                : compilation.refuse(instruction,
                                     "Vulkan reports residency only for textures and typed buffers");
  }

  /// The instruction's result, from what the image gave.
  Value *narrow(Value *texel) {
    const Type *type = instruction->type;
    Values components;
    for (unsigned index = 0; index < type->width(); ++index)
      components.push_back(holdsPairs()
                               ? pureOp(*builder, spv::OpBitcast, module.scalarType(type->scalar),
                                        {builder->swizzle(texel, {2 * index % 4, 2 * index % 4 + 1})})
                               : builder->extract(texel, index));
    return builder->convert(
        type->width() == texel->type->width() && !holdsPairs() ? texel : builder->vector(components),
        type->scalar);
  }

  /// A texel must have every component of the view's format, which may be any if the module does not say. As
  /// in Direct3D, those that are missing repeat the first.
  Value *widen(Value *value) {
    ScalarKind kind = sampledKind(attributes());
    const Global *global = resourceOf(operand(0));
    const ImageFormat *format = global ? findImageFormat(global->resource.imageFormat) : nullptr;
    if (!format)
      format = &defaultImageFormat(compilation.options, attributes());
    unsigned needed = format->isUnknown() ? 4 : format->components;
    if (!holdsPairs() && value->type->width() >= needed)
      return builder->convert(value, kind);
    Values components;
    for (unsigned index = 0; index < value->type->width(); ++index) {
      Value *part = builder->extract(value, index);
      if (holdsPairs())
        components.append(
            builder->parts(pureOp(*builder, spv::OpBitcast, module.vectorType(kind, 2), {part})));
      else
        components.push_back(builder->convert(part, kind));
    }
    components.truncate(std::min<size_t>(components.size(), 4));
    while (components.size() < needed)
      components.push_back(components[holdsPairs() ? components.size() % 2 : 0]);
    return builder->vector(components);
  }

  static bool isZero(Value *value) {
    Value *scalar = value->isConstant() ? splatValue(value) : nullptr;
    return scalar && scalar->is(Op::Constant) && scalar->bits == 0;
  }

  // Sampling.

  Value *sample() {
    bool isImplicit = instruction->is(Op::Sample), compares = !operand(4)->isNone();
    Value *offset = isZero(operand(3)) ? module.none() : operand(3);
    if (!offset->isNone() && !offset->isConstant())
      return compilation.refuse(
          instruction,
          "in Vulkan, the offset of a sample must be a constant; add a variable one to the coordinates");

    Value *clamp = instruction->is(Op::SampleLevel) ? module.none() : instruction->operands.back();
    if (isZero(clamp))
      clamp = module.none();
    if (!clamp->isNone())
      require(spv::CapabilityMinLod);

    ImageOperands operands{sampledImage(), operand(2), operand(4)};
    if (instruction->is(Op::SampleGrad))
      operands.add(spv::ImageOperandsGradMask, {operand(5), operand(6)});
    else
      operands.add(isImplicit ? spv::ImageOperandsBiasMask : spv::ImageOperandsLodMask, {operand(5)});
    operands.add(spv::ImageOperandsConstOffsetMask, {offset});
    operands.add(spv::ImageOperandsMinLodMask, {clamp});
    // The four forms are in the same order with and without Sparse.
    unsigned form = (isImplicit ? 0 : 1) + (compares ? 2 : 0);
    const Type *type = compares ? texelType()->element : texelType();
    return keepStatus(narrow(read(operands, spv::Op(spv::OpImageSampleImplicitLod + form),
                                  spv::Op(spv::OpImageSparseSampleImplicitLod + form), type)));
  }

  Value *gather(Value *compare, Value *offset) {
    bool compares = !compare->isNone();
    if (holdsPairs())
      compilation.refuse(instruction,
                         "a 64-bit component of this texture takes two channels, and a gather reads one");
    if (compares && instruction->imm != 0)
      compilation.refuse(
          instruction,
          "Vulkan can gather comparisons only of the red channel; gather this one and compare in the shader");
    ImageOperands operands{sampledImage(), operand(2), compares ? compare : module.uint32(instruction->imm)};
    if (!offset->isNone() && !offset->isConstant())
      require(spv::CapabilityImageGatherExtended);
    if (!isZero(offset))
      operands.add(offset->isConstant() ? spv::ImageOperandsConstOffsetMask : spv::ImageOperandsOffsetMask,
                   {offset});
    return compares ? read(operands, spv::OpImageDrefGather, spv::OpImageSparseDrefGather, texelType())
                    : read(operands, spv::OpImageGather, spv::OpImageSparseGather, texelType());
  }

  /// Direct3D takes texel i from the footprint at offset i. ConstOffsets would take the same corner of each.
  Value *gatherOffsets() {
    Values texels;
    for (unsigned index = 0; index < 4; ++index)
      texels.push_back(builder->extract(gather(operand(3), operand(4 + index)), index));
    return keepStatus(narrow(builder->vector(texels)));
  }

  Value *levelOfDetail() {
    require(spv::CapabilityImageQuery);
    Value *levels = pinnedOp(*builder, spv::OpImageQueryLod, module.vectorType(ScalarKind::F32, 2),
                             {sampledImage(), operand(2)});
    return builder->extract(levels, instruction->imm ? 0 : 1);
  }

  // Loads and stores.

  void addCoherence(ImageOperands &operands, spv::ImageOperandsMask availability) {
    if (!compilation.features.usesVulkanMemoryModel() || !attributes().isWritable())
      return;
    if (isCoherent(operand(0)))
      operands.add(availability, {module.uint32(compilation.deviceScope())});
    operands.add(spv::ImageOperandsNonPrivateTexelMask);
    // The loop may be waiting for another thread group.
    if (instruction->is(Op::TexelLoad) && isGloballyCoherent(operand(0)) && isInLoop(instruction))
      operands.add(spv::ImageOperandsVolatileTexelMask);
  }

  Value *load() {
    Value *coordinates = operand(1), *offset = isZero(operand(2)) ? module.none() : operand(2);
    bool isFetch = !attributes().isWritable() && attributes().dimension != Dimension::Subpass;
    if (coordinates->isNone())
      coordinates = module.zero(module.vectorType(ScalarKind::I32, 2));
    if (!offset->isNone() && !(isFetch && offset->isConstant())) {
      Values steps;
      builder->flatten(builder->convert(std::exchange(offset, module.none()), coordinates->type->scalar),
                       steps);
      steps.resize(coordinates->type->width(), module.zero(steps[0]->type));
      coordinates = builder->add(coordinates, builder->vector(steps));
    }
    ImageOperands operands{image(), coordinates};
    if (hasLevels())
      operands.add(spv::ImageOperandsLodMask, {operand(3)->isNone() ? module.uint32(0) : operand(3)});
    operands.add(spv::ImageOperandsConstOffsetMask, {offset});
    addSample(operands, operand(4));
    addCoherence(operands, spv::ImageOperandsMakeTexelVisibleMask);
    return keepStatus(narrow(isFetch
                                 ? read(operands, spv::OpImageFetch, spv::OpImageSparseFetch, texelType())
                                 : read(operands, spv::OpImageRead, spv::OpImageSparseRead, texelType())));
  }

  void addSample(ImageOperands &operands, Value *sample) {
    if (attributes().multisampled)
      operands.add(spv::ImageOperandsSampleMask, {sample->isNone() ? module.uint32(0) : sample});
  }

  Value *store() {
    ImageOperands operands{operand(0), operand(1), widen(operand(2))};
    addSample(operands, operand(3));
    addCoherence(operands, spv::ImageOperandsMakeTexelAvailableMask);
    operands.emit(*builder, spv::OpImageWrite, module.voidType());
    return module.none();
  }

  // Queries.

  bool hasLevels() const {
    const ResourceAttributes &image = attributes();
    return !image.isWritable() && !image.multisampled && image.dimension != Dimension::Buffer &&
           image.dimension != Dimension::Subpass;
  }

  Value *query(spv::Op opcode, const Type *type, llvm::ArrayRef<Value *> operands) {
    require(spv::CapabilityImageQuery);
    return builder->targetOp(opcode, Effect::Address, type, operands);
  }

  Value *size() {
    if (!hasLevels())
      return query(spv::OpImageQuerySize, instruction->type, {image()});
    return query(spv::OpImageQuerySizeLod, instruction->type,
                 {image(), operand(1)->isNone() ? module.uint32(0) : operand(1)});
  }

  Value *samplePosition() {
    if (operand(0)->isNone())
      return compilation.refuse(
          instruction,
          "Vulkan shaders cannot ask for the render target's sample positions; pass them in constants");
    const Type *float2 = module.vectorType(ScalarKind::F32, 2);
    if (!positionTable) {
      Values positions;
      for (auto [x, y] : SamplePositions)
        positions.push_back(
            module.constantComposite(float2, {module.float32(x / 16.0f), module.float32(y / 16.0f)}));
      const Type *type = module.arrayType(float2, positions.size());
      positionTable = module.createGlobal("samplePositions", type, Space::Private);
      positionTable->initializer = module.constantComposite(type, positions);
      positionTable->isConstant = true;
      compilation.diagnostics.warning(instruction->loc, "vk-emulated-features",
                                      "GetSamplePosition assumes Vulkan's standard sample locations");
    }
    Value *count = query(spv::OpImageQuerySamples, module.uintType(), {image()});
    Value *isKnown = builder->op(Op::And, {builder->op(Op::Less, {operand(1), count}),
                                           builder->op(Op::LessEqual, {count, module.uint32(16)})});
    Value *index = builder->add(builder->sub(count, module.uint32(1)), operand(1));
    return builder->load(builder->element(positionTable, builder->select(isKnown, index, module.uint32(0))));
  }

  Compilation &compilation;
  Module &module;
  Builder *builder = nullptr;
  Value *instruction = nullptr;
  Value *residency = nullptr; ///< Of the reads made so far for `instruction`.
  Global *positionTable = nullptr;
  llvm::SmallDenseMap<Value *, Value *> statuses;
  llvm::SmallDenseMap<const Type *, const Type *> sparseTypes;
};

} // namespace

void lowerTextures(Compilation &compilation, StagedFunction staged) {
  TextureLowering lowering(compilation);
  constexpr OpSet Ops = OpSet{Op::BufferSize, Op::Ddx, Op::Ddy, Op::SystemQuery} |
                        OpSet::of({OpFamily::Sample, OpFamily::Texture, OpFamily::Residency});
  rewrite(compilation.module, staged.function, Ops,
          [&](Builder &builder, Value *instruction) { return lowering.lower(builder, instruction); });
}

} // namespace hlslc::spirv
