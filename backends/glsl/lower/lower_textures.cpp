#include "backends/glsl/images.h"
#include "backends/glsl/lower/lowerings.h"
#include "ir/core/address.h"
#include "ir/passes/lowerings.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::glsl {
namespace {

using namespace ir;

constexpr OpSet Filtered =
    OpSet::of({OpFamily::Sample}) | OpSet{Op::Gather, Op::GatherOffsets, Op::LevelOfDetail};

bool isZero(Value *value) {
  const Value *scalar = value->isConstant() ? splatValue(value) : nullptr;
  return scalar && scalar->is(Op::Constant) && scalar->bits == 0;
}

/// The value that a filtered op compares with, or `none`.
Value *compareOf(const Value &access) { return access.operand(access.is(Op::GatherOffsets) ? 3 : 4); }

class TextureLowering {
public:
  explicit TextureLowering(Compilation &compilation) : compilation(compilation), module(compilation.module) {}

  /// The pair that a filtered op names.
  Global *combine(const Value &access) {
    const Value *sampler = access.operand(1);
    const bool hasElement = !sampler->isNone() && !sampler->operand(1)->isNone();
    return combine(*resourceOf(access.operand(0)), resourceOf(access.operand(1)),
                   hasElement ? sampler->operand(1)->bits : 0,
                   access.is(Op::LevelOfDetail) ? !sampler->isNone() && sampler->type->resource->comparison
                                                : !compareOf(access)->isNone());
  }

  Value *lower(Builder &at, Value *subject) {
    builder = &at;
    instruction = subject;
    if (instruction->family() == OpFamily::Atomic)
      return operand(0)->is(Op::TexelRef) ? atomic() : nullptr;
    if (!attributes().hasTexels())
      return nullptr;
    switch (instruction->op) {
    case Op::Sample:
    case Op::SampleLevel:
    case Op::SampleGrad: return narrow(sample());
    case Op::Gather: return narrow(gather(operand(3)));
    case Op::GatherOffsets: return gatherOffsets();
    case Op::LevelOfDetail: return levelOfDetail();
    case Op::TexelLoad: return narrow(load());
    case Op::TexelStore: return store();
    case Op::BufferSize:
    case Op::TextureSize: return size();
    case Op::TextureLevels: return count("textureQueryLevels");
    case Op::TextureSamples: return count(attributes().isWritable() ? "imageSamples" : "textureSamples");
    default: return nullptr;
    }
  }

private:
  Value *operand(unsigned index) const { return instruction->operand(index); }
  Value *handle() const { return operand(0)->is(Op::TexelRef) ? operand(0)->operand(0) : operand(0); }
  const ResourceAttributes &attributes() const { return *handle()->type->resource; }
  bool isRow() const { return isFlattenedRow(attributes(), compilation.version); }
  void require(const Facility &facility) { compilation.require(facility, instruction->loc); }

  // Variables.

  Global *combine(const Global &texture, const Global *sampler, uint32_t element, bool isShadow) {
    for (const CombinedSampler &known : compilation.combinedSamplers)
      if (known.texture == &texture && known.sampler == sampler && known.samplerElement == element &&
          known.isShadow() == isShadow)
        return known.variable;
    ResourceAttributes combined = texture.attributes();
    combined.comparison = isShadow;
    if (isShadow)
      combined.contained = module.floatType();
    const Type *type = module.resourceType(combined);
    if (texture.valueType()->isArray())
      type = module.arrayType(type, texture.descriptorCount());
    std::string name = texture.name;
    if (sampler)
      name += "_" + sampler->name + (sampler->valueType()->isArray() ? std::to_string(element) : "");
    Global *variable = module.createGlobal(name, type, Space::Resource, texture.loc);
    variable->resource.used = true;
    return compilation.combinedSamplers.emplace_back(CombinedSampler{variable, &texture, sampler, element})
        .variable;
  }

  /// The instruction's handle, into another variable of the same length.
  Value *handleIn(Global *variable) const {
    return builder->emit(Op::Handle, variable->valueType()->withoutArrays(),
                         {variable, handle()->operand(1)});
  }

  /// For an op with no sampler, which shares the unit of one that has any.
  Value *unfiltered(bool readsTexels) {
    const Global &texture = *resourceOf(handle());
    if (attributes().isWritable())
      return handle();
    for (const CombinedSampler &known : compilation.combinedSamplers)
      if (known.texture == &texture && !(readsTexels && known.isShadow()))
        return handleIn(known.variable);
    return handleIn(combine(texture, nullptr, 0, false));
  }

  // Operands and results.

  const Type *texelType() const { return module.vectorType(texelKind(attributes()), 4); }

  Value *narrow(Value *texel) const {
    if (texel->type->width() != instruction->type->width()) {
      Values components = builder->parts(texel);
      components.truncate(instruction->type->width());
      texel = builder->vector(components);
    }
    return builder->convert(texel, instruction->type->scalar);
  }

  /// Coordinates, an offset or a gradient, in `kind`. For a texture that has become a row, y is `filler`.
  Value *spatial(Value *value, ScalarKind kind, double filler = 0) const {
    if (value->isNone())
      return value;
    value = builder->convert(value, kind);
    if (!isRow())
      return value;
    Values components;
    builder->flatten(value, components);
    components.insert(components.begin() + 1, module.number(module.scalarType(kind), filler));
    return builder->vector(components);
  }

  Value *offsetOf(Value *offset) const {
    return isZero(offset) ? module.none() : spatial(offset, ScalarKind::I32);
  }

  /// Direct3D reads the low four bits of a sample's offset, and GLSL refuses a constant that needs more.
  Value *wrapped(Value *offset, unsigned bits) const {
    if (offset->isNone())
      return offset;
    Value *unused = module.constant(offset->type, 32 - bits);
    return builder->op(Op::Shr, {builder->op(Op::Shl, {offset, unused}), unused});
  }

  // Sampling.

  /// The parts of a call, in order.
  struct Sampling {
    Value *coordinates, *compare, *level, *ddx, *ddy, *offset, *clamp, *bias;
  };

  /// A comparison's value is the last coordinate, and at least the third.
  void appendCompare(Sampling &parts) const {
    Values components;
    builder->flatten(parts.coordinates, components);
    if (components.size() == 4)
      return;
    components.resize(std::max<size_t>(components.size(), 2), module.float32(0));
    components.push_back(std::exchange(parts.compare, module.none()));
    parts.coordinates = builder->vector(components);
  }

  /// Shadow samplers whose coordinates fill a vec4 lack some forms. Gradients of zero give level 0.
  void completeShadowForms(Sampling &parts) {
    const bool isCube = attributes().dimension == Dimension::TextureCube, isArrayed = attributes().arrayed;
    if (isCube && isArrayed && !parts.ddx->isNone())
      compilation.refuse(instruction, "has no comparison with gradients in an array of cubes");
    if (!isCube && !(isArrayed && (isRow() || attributes().dimension == Dimension::Texture2D)))
      return;
    if (isZero(parts.level) && !(isCube && isArrayed)) {
      parts.level = module.none();
      parts.ddx = parts.ddy = module.zero(module.vectorType(ScalarKind::F32, isCube ? 3 : 2));
    }
    const bool lacksOffset = compilation.version.isEs && !parts.offset->isNone() && parts.ddx->isNone();
    if (!parts.level->isNone() || (isArrayed && !parts.bias->isNone()) || lacksOffset)
      require(facility::ShadowLevels);
  }

  Value *sample() {
    Value *none = module.none();
    const bool isImplicit = instruction->is(Op::Sample), hasGradients = instruction->is(Op::SampleGrad);
    const bool hasLevel = !isImplicit && !hasGradients, compares = !operand(4)->isNone();
    Sampling parts{.coordinates = spatial(operand(2), ScalarKind::F32, 0.5),
                   .compare = operand(4),
                   .level = hasLevel ? operand(5) : none,
                   .ddx = hasGradients ? spatial(operand(5), ScalarKind::F32) : none,
                   .ddy = hasGradients ? spatial(operand(6), ScalarKind::F32) : none,
                   .offset = wrapped(offsetOf(operand(3)), 4),
                   .clamp =
                       hasLevel || isZero(instruction->operands.back()) ? none : instruction->operands.back(),
                   .bias = isImplicit && !isZero(operand(5)) ? operand(5) : none};
    if (!parts.offset->isNone() && !parts.offset->isConstant())
      compilation.refuse(instruction, "has no variable offset in a sample; add it to the coordinates");
    if (!parts.clamp->isNone())
      require(facility::LevelClamp);
    if (compares) {
      appendCompare(parts);
      completeShadowForms(parts);
    }
    const std::string function = std::string("texture") +
                                 (!parts.level->isNone() ? "Lod"
                                  : !parts.ddx->isNone() ? "Grad"
                                                         : "") +
                                 (parts.offset->isNone() ? "" : "Offset") +
                                 (parts.clamp->isNone() ? "" : "ClampARB");
    return compilation.call(*builder, function, instruction->effect(),
                            compares ? module.floatType() : texelType(),
                            {handleIn(combine(*instruction)), parts.coordinates, parts.compare, parts.level,
                             parts.ddx, parts.ddy, parts.offset, parts.clamp, parts.bias});
  }

  Value *gather(Value *givenOffset) {
    Value *compare = compareOf(*instruction), *offset = wrapped(offsetOf(givenOffset), 6);
    require(offset->isNone() || offset->isConstant() ? facility::Gather : facility::VariableGather);
    if (!compare->isNone() && instruction->imm != 0)
      compilation.refuse(instruction, "can gather comparisons only of the red channel");
    return compilation.call(*builder, offset->isNone() ? "textureGather" : "textureGatherOffset",
                            Effect::Read,
                            compare->isNone() ? texelType() : module.vectorType(ScalarKind::F32, 4),
                            {handleIn(combine(*instruction)), operand(2), compare, offset,
                             instruction->imm ? module.int32(instruction->imm) : module.none()});
  }

  /// Direct3D takes texel i from the footprint at offset i. textureGatherOffsets takes the same corner of
  /// each.
  Value *gatherOffsets() {
    Values texels;
    for (unsigned index = 0; index < 4; ++index)
      texels.push_back(builder->extract(gather(operand(4 + index)), index));
    return narrow(builder->vector(texels));
  }

  Value *levelOfDetail() {
    require(facility::TextureQueries);
    return builder->extract(compilation.call(*builder, "textureQueryLod", Effect::Derivative,
                                             module.vectorType(ScalarKind::F32, 2),
                                             {handleIn(combine(*instruction)), operand(2)}),
                            instruction->imm ? 0 : 1);
  }

  // Texels by their address.

  Value *integerOrZero(Value *value) const {
    return value->isNone() ? module.int32(0) : builder->convert(value, ScalarKind::I32);
  }
  Value *sampleIndex(Value *given) const {
    return attributes().multisampled ? integerOrZero(given) : module.none();
  }

  bool hasLevels() const {
    return !attributes().isWritable() && !attributes().multisampled &&
           attributes().dimension != Dimension::Buffer;
  }

  Value *load() {
    Value *coordinates = operand(1)->isNone()
                             ? compilation.spell(*builder, "ivec2(gl_FragCoord.xy)", Effect::Pure,
                                                 module.vectorType(ScalarKind::I32, 2), {})
                             : spatial(operand(1), ScalarKind::I32);
    if (Value *offset = offsetOf(operand(2)); !offset->isNone()) {
      Values steps;
      builder->flatten(offset, steps);
      steps.resize(coordinates->type->width(), module.int32(0));
      coordinates = builder->add(coordinates, builder->vector(steps));
    }
    return compilation.call(
        *builder, attributes().isWritable() ? "imageLoad" : "texelFetch", Effect::Read, texelType(),
        {unfiltered(true), coordinates, hasLevels() ? integerOrZero(operand(3)) : sampleIndex(operand(4))});
  }

  /// As in Direct3D, the channels that are missing repeat the first.
  Value *store() {
    Value *texel = builder->convert(operand(2), texelKind(attributes()));
    if (texel->type->width() != 4) {
      Values components;
      builder->flatten(texel, components);
      components.resize(4, builder->extract(texel, 0));
      texel = builder->vector(components);
    }
    Global *alias = compilation.uses[resourceOf(handle())].writtenAlias;
    compilation.call(*builder, "imageStore", Effect::Write, module.voidType(),
                     {alias ? handleIn(alias) : handle(), spatial(operand(1), ScalarKind::I32),
                      sampleIndex(operand(3)), texel});
    return module.none();
  }

  Value *atomic() {
    require(facility::ImageAtomics);
    const ScalarKind kind = texelKind(attributes());
    if (isFloat(kind) && instruction->is(Op::AtomicCompareExchange))
      return compilation.refuse(instruction, "cannot compare and exchange the floats of an image");
    Values operands{handle(), spatial(operand(0)->operand(1), ScalarKind::I32), sampleIndex(module.none())};
    for (Value *value : instruction->operands.drop_front())
      operands.push_back(builder->bitcast(value, kind));
    return builder->bitcast(compilation.call(*builder, std::string("imageAtomic") + atomicName(*instruction),
                                             Effect::Write, module.scalarType(kind), operands),
                            instruction->type->scalar);
  }

  // Queries.

  Value *size() {
    const unsigned width = instruction->type->width();
    Value *level = hasLevels() ? integerOrZero(operand(1)) : module.none();
    Value *lengths =
        compilation.call(*builder, attributes().isWritable() ? "imageSize" : "textureSize", Effect::Address,
                         module.vectorType(ScalarKind::I32, width + isRow()), {unfiltered(false), level});
    if (isRow())
      lengths = builder->swizzle(lengths, llvm::ArrayRef<unsigned>({0, 2}).take_front(width));
    return builder->convert(lengths, ScalarKind::U32);
  }

  Value *count(llvm::StringRef function) {
    require(facility::TextureQueries);
    return builder->convert(
        compilation.call(*builder, function, Effect::Address, module.intType(), {unfiltered(false)}),
        ScalarKind::U32);
  }

  Compilation &compilation;
  Module &module;
  Builder *builder = nullptr;
  Value *instruction = nullptr;
};

} // namespace

void lowerTextures(Compilation &compilation) {
  Module &module = compilation.module;
  chooseImageFormats(compilation);
  TextureLowering lowering(compilation);
  if (module.mayHave(Filtered))
    for (const Function *function : module.functions)
      forEachInstruction(function->body, [&](const Value *instruction) {
        if (Filtered.contains(instruction->op))
          lowering.combine(*instruction);
      });
  constexpr OpSet Ops =
      OpSet{Op::BufferSize} | OpSet::of({OpFamily::Sample, OpFamily::Texture, OpFamily::Atomic});
  for (Function *function : module.functions)
    rewrite(module, *function, Ops,
            [&](Builder &builder, Value *instruction) { return lowering.lower(builder, instruction); });
}

} // namespace hlslc::glsl
