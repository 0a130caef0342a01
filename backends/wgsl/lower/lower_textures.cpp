#include "backends/wgsl/lower/lowerings.h"
#include "backends/wgsl/textures.h"
#include "ir/core/address.h"
#include "ir/passes/lowerings.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace hlslc::wgsl {
namespace {

using namespace ir;
using enum ScalarKind;

bool isAbsentOrZero(Value *value) {
  const Value *scalar = value->isConstant() ? splatValue(value) : nullptr;
  return value->isNone() || value->is(Op::Undef) || (scalar && scalar->is(Op::Constant) && scalar->bits == 0);
}

bool isSmallOffset(const Value *offset) {
  if (offset->is(Op::ConstantComposite))
    return llvm::all_of(offset->operands, isSmallOffset);
  return offset->is(Op::Constant) && offset->intValue() >= -8 && offset->intValue() <= 7;
}

class TextureAccess {
public:
  TextureAccess(Compilation &compilation, Builder &builder, Value *instruction)
      : compilation(compilation), module(compilation.module), builder(builder), instruction(instruction),
        texture(instruction->operand(0)), attributes(*texture->type->resource),
        use(compilation.uses.lookup(resourceOf(texture))) {}

  Value *lower() {
    const bool hasSampler = instruction->operands.size() > 1 && operand(1)->is(Op::Handle);
    if (hasSampler && (use.isDepth || !attributes.contained->isFloat()))
      compilation.uses[resourceOf(operand(1))].cannotFilter = true;
    switch (instruction->op) {
    case Op::Sample:
    case Op::SampleLevel:
    case Op::SampleGrad: return sample();
    case Op::Gather: return narrow(gather(operand(4), operand(3)));
    case Op::GatherOffsets: return gatherOffsets();
    case Op::TexelLoad: return load();
    case Op::TexelStore: return store();
    case Op::TextureSize: return size();
    case Op::TextureLevels: return hasLevels() ? query("textureNumLevels") : module.uint32(1);
    case Op::TextureSamples: return query("textureNumSamples");
    default: return refuse("has no operation '" + opInfo(instruction->op).name + "'");
    }
  }

private:
  Value *operand(unsigned index) const { return instruction->operand(index); }
  Value *refuse(const llvm::Twine &lack) { return compilation.refuse(instruction, lack); }
  Value *query(llvm::StringRef function) {
    return compilation.call(builder, function, Effect::Address, module.uintType(), {texture});
  }
  bool hasLevels() const { return !attributes.isWritable() && !attributes.multisampled; }
  unsigned dimensions() const {
    return attributes.dimension == Dimension::Subpass ? 2 : attributes.spatialDimensions();
  }
  const Type *texelType() { return module.vectorType(sampledKind(attributes), use.isDepth ? 1 : 4); }

  /// A read whose first operand is the texture.
  Value *read(llvm::StringRef function, const Type *type, llvm::ArrayRef<Value *> operands) {
    return compilation.call(builder, function, instruction->effect(), type, operands);
  }

  /// The instruction's result. A depth texture gives one number, which is the red of (d, 0, 0, 1).
  Value *narrow(Value *texel) {
    const Type *type = instruction->type;
    if (texel->type->width() != type->width()) {
      Values channels = builder.parts(texel);
      while (channels.size() < 4)
        channels.push_back(module.float32(channels.size() == 3));
      texel = builder.vector(llvm::ArrayRef(channels).take_front(type->width()));
    }
    return builder.convert(texel, type->scalar);
  }

  /// Coordinates, an offset or a gradient, without a layer. A widened texture's second one is `filler`.
  Value *spatial(Value *value, double filler = 0) {
    if (value->isNone() || (!isWidened(attributes) && value->type->width() == dimensions()))
      return value;
    Values parts = builder.parts(value);
    parts.truncate(dimensions());
    if (isWidened(attributes))
      parts.push_back(module.number(parts[0]->type, filler));
    return builder.vector(parts);
  }

  Value *layer(Value *coordinates) {
    if (!attributes.arrayed)
      return module.none();
    Value *layer = builder.extract(coordinates, dimensions());
    if (!layer->type->isFloat())
      return layer;
    if (layer->is(Op::Convert) && layer->operand(0)->type->isInteger())
      return layer->operand(0);
    return builder.convert(builder.op(Op::Round, {layer}), I32);
  }

  Value *compare(Value *coordinates, Value *offset) {
    const bool isImplicit = instruction->is(Op::Sample);
    if (instruction->is(Op::SampleGrad) || !isAbsentOrZero(operand(5)))
      return refuse("compares only at the implicit level of detail, or at level 0");
    return narrow(read(isImplicit ? "textureSampleCompare" : "textureSampleCompareLevel", module.floatType(),
                       {texture, operand(1), coordinates, layer(operand(2)), operand(4), offset}));
  }

  /// A depth texture cannot blend two levels.
  Value *depthLevel(Value *level) {
    if (level->is(Op::Convert) && level->operand(0)->type->isInteger())
      return level->operand(0);
    if (!level->is(Op::Constant) || level->floatValue() != std::floor(level->floatValue()))
      compilation.refuse(instruction->loc, "samples a depth texture only at a whole level");
    return builder.convert(level, I32);
  }

  Value *sample() {
    if (instruction->is(Op::Sample) && compilation.entry.stage != Stage::Pixel)
      return refuse("has derivatives only in pixel shaders; use SampleLevel or SampleGrad");
    if (!attributes.contained->isFloat())
      return refuse("cannot sample a texture of integers");
    if (!instruction->is(Op::SampleLevel) && !isAbsentOrZero(instruction->operands.back()))
      return refuse("cannot clamp the level of detail of a sample; set the sampler's lodMinClamp");
    if (!isAbsentOrZero(operand(3)) && !isSmallOffset(operand(3)))
      return refuse("needs the offset of a sample to be a constant from -8 to 7");
    Value *coordinates = spatial(operand(2), 0.5);
    Value *offset = isAbsentOrZero(operand(3)) ? module.none() : spatial(operand(3));
    if (!operand(4)->isNone())
      return compare(coordinates, offset);
    Values operands{texture, operand(1), coordinates, layer(operand(2))};
    llvm::StringRef function = "textureSample";
    if (instruction->is(Op::SampleLevel)) {
      function = "textureSampleLevel";
      operands.push_back(use.isDepth ? depthLevel(operand(5)) : operand(5));
    } else if (use.isDepth && (instruction->is(Op::SampleGrad) || !isAbsentOrZero(operand(5)))) {
      return refuse("cannot sample a depth texture with a bias or with gradients");
    } else if (instruction->is(Op::SampleGrad)) {
      function = "textureSampleGrad";
      operands.append({spatial(operand(5)), spatial(operand(6))});
    } else if (!isAbsentOrZero(operand(5))) {
      function = "textureSampleBias";
      operands.push_back(operand(5));
    }
    operands.push_back(offset);
    return narrow(read(function, texelType(), operands));
  }

  Value *gather(Value *reference, Value *offset) {
    if (use.isDepth && instruction->imm != 0)
      return refuse("gathers only the red channel of a depth texture");
    Value *coordinates = spatial(operand(2));
    // A gather reads level 0, so an offset that WGSL does not take can move the coordinates instead.
    if (!isAbsentOrZero(offset) && !isSmallOffset(offset)) {
      Value *size = compilation.call(builder, "textureDimensions", Effect::Address, module.vectorType(U32, 2),
                                     {texture});
      Value *texels = builder.convert(offset, F32);
      coordinates = builder.add(coordinates, builder.div(texels, builder.convert(size, F32)));
    }
    if (isAbsentOrZero(offset) || !isSmallOffset(offset))
      offset = module.none();
    const Type *type = module.vectorType(sampledKind(attributes), 4);
    const Values operands{texture, operand(1), coordinates, layer(operand(2)), reference, offset};
    if (use.isDepth)
      return read(reference->isNone() ? "textureGather" : "textureGatherCompare", type, operands);
    return read("textureGather(" + std::to_string(instruction->imm) + ", ", type, operands);
  }

  /// Direct3D takes texel i from the footprint at offset i.
  Value *gatherOffsets() {
    Values texels;
    for (unsigned index = 0; index < 4; ++index)
      texels.push_back(builder.extract(gather(operand(3), operand(4 + index)), index));
    return narrow(builder.vector(texels));
  }

  Value *load() {
    Value *coordinates = nullptr;
    if (attributes.dimension == Dimension::Subpass) {
      Value *position = compilation.loadBuiltin(builder, "position", module.vectorType(F32, 4));
      coordinates = builder.convert(builder.swizzle(position, {0, 1}), I32);
    } else {
      coordinates = spatial(operand(1));
    }
    if (!isAbsentOrZero(operand(2)))
      coordinates = builder.add(coordinates, builder.convert(spatial(operand(2)), coordinates->type->scalar));
    Value *last = operand(attributes.multisampled ? 4 : 3);
    if (attributes.isWritable())
      last = module.none();
    else if (last->isNone())
      last = module.int32(0);
    return narrow(read("textureLoad", texelType(), {texture, coordinates, layer(operand(1)), last}));
  }

  /// As in Direct3D, the channels that the value lacks repeat its first.
  Value *store() {
    Value *texel = builder.convert(operand(2), sampledKind(attributes));
    if (texel->type->width() != 4) {
      Values channels = builder.parts(texel);
      channels.resize(4, channels[0]);
      texel = builder.vector(channels);
    }
    Value *coordinates = spatial(operand(1));
    compilation.call(builder, "textureStore", Effect::Write, module.voidType(),
                     {texture, coordinates, layer(operand(1)), texel});
    return module.none();
  }

  Value *size() {
    const unsigned count = instruction->type->width() - attributes.arrayed;
    Value *level = hasLevels() && !isAbsentOrZero(operand(1)) ? operand(1) : module.none();
    Value *extent = compilation.call(builder, "textureDimensions", Effect::Address,
                                     module.vectorType(U32, count + isWidened(attributes)), {texture, level});
    Values parts = builder.parts(extent);
    parts.truncate(count);
    if (attributes.arrayed)
      parts.push_back(query("textureNumLayers"));
    return builder.vector(parts);
  }

  Compilation &compilation;
  Module &module;
  Builder &builder;
  Value *instruction;
  Value *texture;
  const ResourceAttributes &attributes;
  const ResourceUse use;
};

Value *lowerDerivative(Compilation &compilation, Builder &builder, const Value *derivative) {
  if (compilation.entry.stage != Stage::Pixel)
    return compilation.refuse(derivative, "has derivatives only in pixel shaders");
  std::string function = derivative->is(Op::Ddx) ? "dpdx" : "dpdy";
  if (const auto precision = derivative->immAs<DerivativePrecision>();
      precision != DerivativePrecision::Default)
    function += enumName(precision);
  Value *value = builder.convert(derivative->operand(0), F32);
  return builder.convert(compilation.call(builder, function, Effect::Derivative, value->type, {value}),
                         derivative->type->scalar);
}

} // namespace

void lowerTextures(Compilation &compilation, Function &function) {
  rewrite(compilation.module, function,
          OpSet::of({OpFamily::Sample, OpFamily::Texture, OpFamily::Derivative}),
          [&](Builder &builder, Value *instruction) {
            return instruction->family() == OpFamily::Derivative
                       ? lowerDerivative(compilation, builder, instruction)
                       : TextureAccess(compilation, builder, instruction).lower();
          });
}

} // namespace hlslc::wgsl
