// The methods and subscripts of textures, typed buffers, subpass inputs and feedback textures.
#include "frontend/intrinsics/table.h"

#include <fmt/core.h>

namespace hlslc::intrinsics {
namespace {

using ir::Dimension;
using ir::Op;
using ir::ScalarKind;
using ir::Value;

bool isTyped(const ObjectInfo &object) { return object.kind == ObjectKind::Typed; }
bool isTypedBuffer(const ObjectInfo &object) { return object.attributes.dimension == Dimension::Buffer; }
bool isTexture(const ObjectInfo &object) { return isTyped(object) && !isTypedBuffer(object); }
bool isCube(const ObjectInfo &object) { return object.attributes.dimension == Dimension::TextureCube; }
bool isMultisampled(const ObjectInfo &object) { return isTyped(object) && object.attributes.multisampled; }
bool isWritable(const ObjectInfo &object) { return isTyped(object) && object.attributes.isWritable(); }
bool isWritableMultisampled(const ObjectInfo &object) { return isWritable(object) && isMultisampled(object); }
bool isReadOnlyMultisampled(const ObjectInfo &object) {
  return !isWritable(object) && isMultisampled(object);
}
bool isReadOnlyIndexed(const ObjectInfo &object) {
  return isTyped(object) && !isWritable(object) && !isCube(object);
}
bool hasOneLevel(const ObjectInfo &object) {
  return isTypedBuffer(object) || (isWritable(object) && !isMultisampled(object));
}
bool isSampled(const ObjectInfo &object) {
  return isTexture(object) && !isWritable(object) && !isMultisampled(object);
}
bool hasIndexedLevels(const ObjectInfo &object) { return isSampled(object) && !isCube(object); }
bool isCompared(const ObjectInfo &object) {
  return isSampled(object) && object.attributes.dimension != Dimension::Texture3D;
}
bool isSampled2D(const ObjectInfo &object) {
  return isSampled(object) && object.attributes.dimension == Dimension::Texture2D;
}
bool isGathered(const ObjectInfo &object) { return isSampled2D(object) || isCube(object); }
bool isFeedback(const ObjectInfo &object) { return object.kind == ObjectKind::Feedback; }
bool isSubpass(const ObjectInfo &object) {
  return object.kind == ObjectKind::SubpassInput && !object.attributes.multisampled;
}
bool isSubpassMultisampled(const ObjectInfo &object) {
  return object.kind == ObjectKind::SubpassInput && object.attributes.multisampled;
}

bool refuseElement(const Candidate &candidate, std::string_view needed) {
  return candidate.refuse(fmt::format("'{}' does not work on texels of type '{}': {}", candidate.name.str(),
                                      toString(candidate.object->args[0].type), needed));
}

bool checkCompared(const Candidate &candidate) {
  return kinds::Floats.has(candidate.object->args[0].type->scalar) ||
         refuseElement(candidate, "it needs floats of at most 32 bits");
}

bool checkSampled(const Candidate &candidate) {
  if (!ast::isInteger(candidate.object->args[0].type->scalar))
    return checkCompared(candidate);
  return candidate.context.options.modelAtLeast(6, 7) ||
         refuseElement(candidate, "sampling integers needs shader model 6.7");
}

bool checkGatherRaw(const Candidate &candidate) {
  const ast::Type *texel = candidate.object->args[0].type;
  return (ast::isUnsigned(texel->scalar) && texel->components() == 1) ||
         refuseElement(candidate, "it needs one unsigned integer in each texel");
}

/// Emits the row's op on the object, and gives its residency to `status` if the call asks for that.
Value *emitRead(const Site &site, std::initializer_list<Value *> operands) {
  llvm::SmallVector<Value *, 8> all{site.object};
  all.append(operands);
  bool sparse = !site.arg(Role::Status)->isNone();
  Value *read = site.builder.emit({site.op, site.type, all, site.imm, uint8_t(sparse ? ir::FlagSparse : 0)});
  if (sparse)
    site.giveStatus(read);
  return read;
}

using enum Role;

Value *emitSample(const Site &site) {
  return emitRead(site, {site.arg(Sampler), site.arg(Coordinates), site.arg(Offset), site.arg(Compare),
                         site.arg(Bias), site.arg(Clamp)});
}

Value *emitSampleLevel(const Site &site) {
  Value *level = site.arg(Level)->isNone() ? site.module.float32(0) : site.arg(Level);
  return emitRead(site,
                  {site.arg(Sampler), site.arg(Coordinates), site.arg(Offset), site.arg(Compare), level});
}

Value *emitSampleGrad(const Site &site) {
  return emitRead(site, {site.arg(Sampler), site.arg(Coordinates), site.arg(Offset), site.arg(Compare),
                         site.arg(Gradients), site.arg(Gradients, 1), site.arg(Clamp)});
}

Value *emitGather(const Site &site) {
  return emitRead(site, {site.arg(Sampler), site.arg(Coordinates), site.arg(Offset), site.arg(Compare)});
}

Value *emitGatherOffsets(const Site &site) {
  return emitRead(site, {site.arg(Sampler), site.arg(Coordinates), site.arg(Compare), site.arg(Offsets),
                         site.arg(Offsets, 1), site.arg(Offsets, 2), site.arg(Offsets, 3)});
}

Value *emitGatherRaw(const Site &site) {
  return emitRead(site, {site.arg(Sampler), site.arg(Coordinates), site.arg(Offset)});
}

Value *emitLevelOfDetail(const Site &site) {
  return emitRead(site, {site.arg(Sampler), site.arg(Coordinates)});
}

/// A texture with levels or samples is read at the first of them unless the call names one.
Value *emitLoadAt(const Site &site, Value *coordinates, Value *level) {
  const ObjectInfo &object = *site.call.object->type->object;
  Value *sample = site.arg(Sample);
  if (level->isNone() && isSampled(object))
    level = site.module.int32(0);
  if (sample->isNone() && isMultisampled(object))
    sample = site.module.int32(0);
  return emitRead(site, {coordinates, site.arg(Offset), level, sample});
}

Value *emitLoad(const Site &site) { return emitLoadAt(site, site.arg(Coordinates), site.arg(Level)); }

Value *emitLoadWithLevel(const Site &site) {
  ir::Values coordinates = site.builder.parts(site.arg(Coordinates));
  Value *level = coordinates.pop_back_val();
  return emitLoadAt(site, site.builder.vector(coordinates), level);
}

Value *emitTextureDimensions(const Site &site) {
  ir::Builder &builder = site.builder;
  const ObjectInfo &object = *site.call.object->type->object;
  bool withLevel = !site.arg(Level)->isNone();
  Value *level = !withLevel && isSampled(object) ? site.module.uint32(0) : site.arg(Level);
  llvm::ArrayRef<Value *> outputs = site.args.drop_front(withLevel);
  bool endsWithCount = withLevel || isMultisampled(object);
  const ir::Type *type = site.module.vectorType(ScalarKind::U32, outputs.size() - endsWithCount);
  ir::Values numbers = builder.parts(builder.emit(Op::TextureSize, type, {site.object, level}));
  if (endsWithCount)
    numbers.push_back(builder.op(withLevel ? Op::TextureLevels : Op::TextureSamples, {site.object}));
  for (unsigned i = 0; i < outputs.size(); ++i)
    site.give(outputs[i], numbers[i]);
  return nullptr;
}

Value *emitBufferDimensions(const Site &site) {
  site.give(site[0], site.builder.op(Op::BufferSize, {site.object}));
  return nullptr;
}

Value *emitWriteFeedback(const Site &site) {
  return site.builder.emit(Op::WriteFeedback, site.type,
                           {site.object, site[0], site.arg(Sampler), site.arg(Coordinates), site.arg(Bias),
                            site.arg(Level), site.arg(Gradients), site.arg(Gradients, 1), site.arg(Clamp)});
}

Value *refuseDirect3D9(const Site &site) {
  return site.fail(
      fmt::format("'{}' belongs to Direct3D 9, and is not supported: call a method of a texture object",
                  intrinsic(site.call.intrinsic).name.str()));
}

constexpr Lowering Sampling{emitSample, Op::Sample};
constexpr Lowering LevelSampling{emitSampleLevel, Op::SampleLevel};
constexpr Lowering GradientSampling{emitSampleGrad, Op::SampleGrad};
constexpr Lowering Loading{emitLoad, Op::TexelLoad};
constexpr Kinds Dimensions{kinds::UInt, kinds::Float};

constexpr Signature Gather = "gathered(sampler, coords | offset, status)";
constexpr Signature GatherEach = "gathered(sampler, coords, offsets | status)";
constexpr Signature GatherCmp = "gathered(cmpsampler, coords, compare | offset, status)";
constexpr Signature GatherCmpEach = "gathered(cmpsampler, coords, compare, offsets | status)";

constexpr Signature Direct3D9Grad1{kinds::Floats, "T<4>(sampler, T, asT, asT)"};
constexpr Signature Direct3D9Grad2{kinds::Floats, "T<4>(sampler, T<2>, asT<2>, asT<2>)"};
constexpr Signature Direct3D9Grad3{kinds::Floats, "T<4>(sampler, T<3>, asT<3>, asT<3>)"};
constexpr Signature Direct3D9Packed{kinds::Floats, "T<4>(sampler, T<4>)"};

constexpr Intrinsic Rows[] = {
    {"Sample", "element(sampler, coords | offset, clamp, status)", Sampling, isSampled, checkSampled},
    {"SampleBias", "element(sampler, coords, bias | offset, clamp, status)", Sampling, isSampled,
     checkSampled},
    {"SampleLevel", "element(sampler, coords, lod | offset, status)", LevelSampling, isSampled, checkSampled},
    {"SampleGrad", "element(sampler, coords, gradients | offset, clamp, status)", GradientSampling, isSampled,
     checkSampled},
    {"SampleCmp", "float(cmpsampler, coords, compare | offset, clamp, status)", Sampling, isCompared,
     checkCompared},
    {"SampleCmpBias", "float(cmpsampler, coords, compare, bias | offset, clamp, status)", Sampling,
     isCompared, checkCompared},
    {"SampleCmpLevel", "float(cmpsampler, coords, compare, lod | offset, status)", LevelSampling, isCompared,
     checkCompared},
    {"SampleCmpLevelZero", "float(cmpsampler, coords, compare | offset, status)", LevelSampling, isCompared,
     checkCompared},
    {"SampleCmpGrad", "float(cmpsampler, coords, compare, gradients | offset, clamp, status)",
     GradientSampling, isCompared, checkCompared},
    {"CalculateLevelOfDetail",
     "float(anysampler, layercoords)",
     {emitLevelOfDetail, Op::LevelOfDetail, 1},
     isSampled},
    {"CalculateLevelOfDetailUnclamped",
     "float(anysampler, layercoords)",
     {emitLevelOfDetail, Op::LevelOfDetail, 0},
     isSampled},

    {"Gather", Gather, {emitGather, Op::Gather, 0}, isGathered},
    {"GatherRed", Gather, {emitGather, Op::Gather, 0}, isGathered},
    {"GatherRed", GatherEach, {emitGatherOffsets, Op::GatherOffsets, 0}, isSampled2D},
    {"GatherGreen", Gather, {emitGather, Op::Gather, 1}, isGathered},
    {"GatherGreen", GatherEach, {emitGatherOffsets, Op::GatherOffsets, 1}, isSampled2D},
    {"GatherBlue", Gather, {emitGather, Op::Gather, 2}, isGathered},
    {"GatherBlue", GatherEach, {emitGatherOffsets, Op::GatherOffsets, 2}, isSampled2D},
    {"GatherAlpha", Gather, {emitGather, Op::Gather, 3}, isGathered},
    {"GatherAlpha", GatherEach, {emitGatherOffsets, Op::GatherOffsets, 3}, isSampled2D},
    {"GatherCmp", GatherCmp, {emitGather, Op::Gather, 0}, isGathered},
    {"GatherCmpRed", GatherCmp, {emitGather, Op::Gather, 0}, isGathered},
    {"GatherCmpRed", GatherCmpEach, {emitGatherOffsets, Op::GatherOffsets, 0}, isSampled2D},
    {"GatherCmpGreen", GatherCmp, {emitGather, Op::Gather, 1}, isGathered},
    {"GatherCmpGreen", GatherCmpEach, {emitGatherOffsets, Op::GatherOffsets, 1}, isSampled2D},
    {"GatherCmpBlue", GatherCmp, {emitGather, Op::Gather, 2}, isGathered},
    {"GatherCmpBlue", GatherCmpEach, {emitGatherOffsets, Op::GatherOffsets, 2}, isSampled2D},
    {"GatherCmpAlpha", GatherCmp, {emitGather, Op::Gather, 3}, isGathered},
    {"GatherCmpAlpha", GatherCmpEach, {emitGatherOffsets, Op::GatherOffsets, 3}, isSampled2D},
    {"GatherRaw", Gather, {emitGatherRaw, Op::GatherRaw}, isSampled2D, checkGatherRaw},

    {"Load", "element(miptexel | offset, status)", {emitLoadWithLevel, Op::TexelLoad}, hasIndexedLevels},
    {"Load", "element(texel | status)", Loading, hasOneLevel},
    {"Load", "element(texel, sample | offset, status)", Loading, isReadOnlyMultisampled},
    {"Load", "element(texel, sample | status)", Loading, isWritableMultisampled},
    {"SubpassLoad", "element()", Loading, isSubpass},
    {"SubpassLoad", "element(sample)", Loading, isSubpassMultisampled},
    {"[]", "element(index)", Loading, isReadOnlyIndexed},
    {"[]", "ref element(index)", Op::TexelRef, isWritable},
    {"mips[][]", "element(level, index)", Loading, hasIndexedLevels},
    {"sample[][]", "element(sample, index)", Loading, isReadOnlyMultisampled},
    {"sample[][]", "ref element(sample, index)", Op::TexelRef, isWritableMultisampled},

    {"GetDimensions", {kinds::UnsignedOnly, "void(out T)"}, emitBufferDimensions, isTypedBuffer},
    {"GetDimensions", {Dimensions, "void(sizes)"}, emitTextureDimensions, isTexture},
    {"GetDimensions", {Dimensions, "void(level, sizes, out T)"}, emitTextureDimensions, isSampled},
    {"GetSamplePosition", "float<2>(uint)", Op::SamplePosition, isMultisampled},

    {"WriteSamplerFeedback", "void(texture, sampler, coords | clamp)", emitWriteFeedback, isFeedback},
    {"WriteSamplerFeedbackBias", "void(texture, sampler, coords, bias | clamp)", emitWriteFeedback,
     isFeedback},
    {"WriteSamplerFeedbackGrad", "void(texture, sampler, coords, gradients | clamp)", emitWriteFeedback,
     isFeedback},
    {"WriteSamplerFeedbackLevel", "void(texture, sampler, coords, lod)", emitWriteFeedback, isFeedback},

    {"CheckAccessFullyMapped", {Kinds{kinds::UInt}.only(), "bool(T)"}, Op::IsResident},

    // As in DXC, code that is never reached may call these.
    {"tex1D", {kinds::Floats, "T<4>(sampler, T)"}, refuseDirect3D9},
    {"tex1D", Direct3D9Grad1, refuseDirect3D9},
    {"tex1Dgrad", Direct3D9Grad1, refuseDirect3D9},
    {"tex1Dbias", Direct3D9Packed, refuseDirect3D9},
    {"tex1Dlod", Direct3D9Packed, refuseDirect3D9},
    {"tex1Dproj", Direct3D9Packed, refuseDirect3D9},
    {"tex2D", {kinds::Floats, "T<4>(sampler, T<2>)"}, refuseDirect3D9},
    {"tex2D", Direct3D9Grad2, refuseDirect3D9},
    {"tex2Dgrad", Direct3D9Grad2, refuseDirect3D9},
    {"tex2Dbias", Direct3D9Packed, refuseDirect3D9},
    {"tex2Dlod", Direct3D9Packed, refuseDirect3D9},
    {"tex2Dproj", Direct3D9Packed, refuseDirect3D9},
    {"tex3D", {kinds::Floats, "T<4>(sampler, T<3>)"}, refuseDirect3D9},
    {"tex3D", Direct3D9Grad3, refuseDirect3D9},
    {"tex3Dgrad", Direct3D9Grad3, refuseDirect3D9},
    {"tex3Dbias", Direct3D9Packed, refuseDirect3D9},
    {"tex3Dlod", Direct3D9Packed, refuseDirect3D9},
    {"tex3Dproj", Direct3D9Packed, refuseDirect3D9},
    {"texCUBE", {kinds::Floats, "T<4>(sampler, T<3>)"}, refuseDirect3D9},
    {"texCUBE", Direct3D9Grad3, refuseDirect3D9},
    {"texCUBEgrad", Direct3D9Grad3, refuseDirect3D9},
    {"texCUBEbias", Direct3D9Packed, refuseDirect3D9},
    {"texCUBElod", Direct3D9Packed, refuseDirect3D9},
    {"texCUBEproj", Direct3D9Packed, refuseDirect3D9},
};

} // namespace

constexpr Table TextureMethods = Rows;

bool isTexel(const ast::BuiltinCallExpr &call) {
  return intrinsic(call.intrinsic).lowering.op == Op::TexelRef;
}

Texel::Texel(ir::Builder &builder, Value *resource, llvm::ArrayRef<Value *> args)
    : resource(resource), coordinates(args.back()), sample(builder.module.none()) {
  if (resource->type->resource->multisampled)
    sample = args.size() == 2 ? args[0] : builder.module.int32(0);
}

Value *Texel::load(ir::Builder &builder) const {
  Value *none = builder.module.none();
  return builder.emit(Op::TexelLoad, resource->type->resource->contained,
                      {resource, coordinates, none, none, sample});
}

void Texel::store(ir::Builder &builder, Value *texel) const {
  builder.op(Op::TexelStore, {resource, coordinates, texel, sample});
}

Value *Texel::atomicRef(ir::Builder &builder) const { return builder.texelRef(resource, coordinates); }

} // namespace hlslc::intrinsics
