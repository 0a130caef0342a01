#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/lower/forms.h"
#include "backends/dxil/lower/lowerings.h"
#include "ir/passes/lowerings.h"

namespace hlslc::dxil {

using ir::ScalarKind;

namespace {

/// Where getDimensions gives a texture's mip levels or samples.
constexpr unsigned LevelsComponent = 3;

/// The overload that moves texels of `kind`. A 64-bit component takes two 32-bit ones.
ScalarKind texelKind(ScalarKind kind) {
  return ir::bitWidth(kind) == 64 ? ScalarKind::U32 : storedKind(kind);
}

/// Lowers one instruction.
class TextureLowering {
public:
  TextureLowering(const Translation &translation, ir::Builder &builder, ir::Value *instruction,
                  SparseReads &sparseReads)
      : translation(translation), builder(builder), module(builder.module), instruction(instruction),
        sparseReads(sparseReads) {}

  ir::Value *lower() {
    switch (instruction->op) {
    case ir::Op::Sample: return sample();
    case ir::Op::SampleLevel: return sampleLevel();
    case ir::Op::SampleGrad: return sampleGrad();
    case ir::Op::Gather: return texelOf(gather(operand(3), operand(4)));
    case ir::Op::GatherOffsets: return gatherOffsets();
    case ir::Op::GatherRaw: return texelOf(read(Op::TextureGatherRaw, samplingOperands(operand(3), 2)));
    case ir::Op::TexelLoad: return load();
    case ir::Op::TexelStore: return store();
    case ir::Op::BufferSize: return builder.extract(dimensions(module.none()), 0);
    case ir::Op::TextureSize: return componentsOf(dimensions(operand(1)));
    case ir::Op::TextureLevels:
    case ir::Op::TextureSamples: return builder.extract(dimensions(module.none()), LevelsComponent);
    case ir::Op::SamplePosition: return samplePosition();
    case ir::Op::LevelOfDetail: return levelOfDetail();
    case ir::Op::WriteFeedback: return writeFeedback();
    case ir::Op::CounterIncrement: return updateCounter(1);
    case ir::Op::CounterDecrement: return updateCounter(-1);
    case ir::Op::Status: return status();
    case ir::Op::IsResident: return builder.convert(operand(0), ScalarKind::Bool);
    default: return nullptr;
    }
  }

private:
  ir::Value *operand(unsigned index) const { return instruction->operand(index); }
  bool has(unsigned index) const { return !operand(index)->isNone(); }
  const ir::ResourceAttributes &resource() const { return *operand(0)->type->resource; }
  void append(ir::Values &operands, ir::Value *value, unsigned count) {
    appendPadded(builder, operands, value, count);
  }

  ir::Value *componentsOf(ir::Value *call) {
    return buildComponents(builder, instruction->type,
                           [&](unsigned, unsigned i) { return builder.extract(call, i); });
  }

  ir::Value *read(Op op, llvm::ArrayRef<ir::Value *> operands) {
    ir::Effect effect =
        (opInfo(op).traits & GradientOp) ? ir::Effect::Derivative : readEffect(module, operand(0));
    ScalarKind kind = instruction->type->scalar;
    return emitCall(builder, op, op == Op::TextureGatherRaw ? kind : texelKind(kind), operands, effect);
  }

  ir::Value *refuseWideTexel() {
    translation.error(instruction->loc, "a texture operation gives at most two 64-bit components");
    return module.undef(instruction->type);
  }

  ir::Value *texelOf(ir::Value *call) {
    ScalarKind kind = instruction->type->scalar;
    bool inWords = ir::bitWidth(kind) > ir::bitWidth(overloadOf(call));
    if (inWords && instruction->type->width() > 2)
      return refuseWideTexel();
    ir::Value *texel = !inWords ? componentsOf(call)
                                : buildComponents(builder, instruction->type, [&](unsigned, unsigned i) {
                                    ir::Value *low = builder.extract(call, 2 * i);
                                    return joinWords(builder, kind, low, builder.extract(call, 2 * i + 1));
                                  });
    if (instruction->has(ir::FlagSparse))
      sparseReads.add(texel, call);
    return texel;
  }

  /// Texture, sampler, coordinates and offsets, with which every sampling operation starts.
  ir::Values samplingOperands(ir::Value *offset, unsigned offsetCount) {
    ir::Values operands = {operand(0), operand(1)};
    append(operands, operand(2), 4);
    if (offset->isNone() && resource().dimension != ir::Dimension::TextureCube)
      offset = module.zero(module.vectorType(ScalarKind::I32, resource().spatialDimensions()));
    append(operands, offset, offsetCount);
    return operands;
  }

  /// The same, and then the value to compare with if there is one.
  ir::Values filteringOperands() {
    ir::Values operands = samplingOperands(operand(3), 3);
    if (has(4))
      operands.push_back(operand(4));
    return operands;
  }

  ir::Value *sample() {
    ir::Values operands = filteringOperands();
    if (has(5))
      operands.push_back(operand(5));
    operands.push_back(operand(6));
    Op op = has(4) ? (has(5) ? Op::SampleCmpBias : Op::SampleCmp) : (has(5) ? Op::SampleBias : Op::Sample);
    return texelOf(read(op, operands));
  }

  ir::Value *sampleLevel() {
    ir::Values operands = filteringOperands();
    if (has(4) && operand(5)->is(ir::Op::Constant) && operand(5)->floatValue() == 0)
      return texelOf(read(Op::SampleCmpLevelZero, operands));
    operands.push_back(operand(5));
    return texelOf(read(has(4) ? Op::SampleCmpLevel : Op::SampleLevel, operands));
  }

  ir::Value *sampleGrad() {
    ir::Values operands = filteringOperands();
    append(operands, operand(5), 3);
    append(operands, operand(6), 3);
    operands.push_back(operand(7));
    return texelOf(read(has(4) ? Op::SampleCmpGrad : Op::SampleGrad, operands));
  }

  ir::Value *gather(ir::Value *offset, ir::Value *compare) {
    ir::Values operands = samplingOperands(offset, 2);
    operands.push_back(module.uint32(instruction->imm));
    if (compare->isNone())
      return read(Op::TextureGather, operands);
    operands.push_back(compare);
    return read(Op::TextureGatherCmp, operands);
  }

  /// Each texel comes from a gather of its own.
  ir::Value *gatherOffsets() {
    if (ir::bitWidth(instruction->type->scalar) == 64)
      return refuseWideTexel();
    llvm::SmallVector<ir::Value *, 1> calls;
    ir::Value *texels = buildComponents(builder, instruction->type, [&](unsigned, unsigned i) {
      return builder.extract(calls.emplace_back(gather(operand(4 + i), operand(3))), i);
    });
    if (instruction->has(ir::FlagSparse))
      sparseReads.add(texels, calls);
    return texels;
  }

  ir::Value *orZero(ir::Value *value) { return value->isNone() ? module.uint32(0) : value; }

  ir::Value *load() {
    if (resource().dimension == ir::Dimension::Buffer)
      return texelOf(read(Op::BufferLoad, {operand(0), operand(1), module.none()}));
    ir::Value *level = resource().multisampled   ? orZero(operand(4))
                       : resource().isWritable() ? module.none()
                                                 : orZero(operand(3));
    ir::Values operands = {operand(0), level};
    append(operands, operand(1), 3);
    append(operands, operand(2), 3);
    return texelOf(read(Op::TextureLoad, operands));
  }

  ir::Value *store() {
    bool isBuffer = resource().dimension == ir::Dimension::Buffer;
    ir::Values operands = {operand(0)};
    append(operands, operand(1), isBuffer ? 2 : 3);
    ScalarKind kind = operand(2)->type->scalar;
    bool inWords = ir::bitWidth(kind) == 64;
    ir::Values texel;
    for (unsigned i = 0; i < operand(2)->type->width(); ++i) {
      ir::Value *component = builder.extract(operand(2), i);
      if (inWords)
        llvm::append_range(texel, splitWords(builder, component));
      else
        texel.push_back(builder.convert(component, texelKind(kind)));
    }
    // A typed store writes all four components, whatever the format has.
    for (unsigned i = 0; i < 4; ++i)
      operands.push_back(texel[i < texel.size() ? i : inWords ? i % 2 : 0]);
    operands.push_back(module.uint32(15));
    if (resource().multisampled)
      operands.push_back(orZero(operand(3)));
    Op op = isBuffer ? Op::BufferStore : resource().multisampled ? Op::TextureStoreSample : Op::TextureStore;
    emitCall(builder, op, texelKind(kind), operands);
    return module.none();
  }

  ir::Value *dimensions(ir::Value *level) {
    bool hasLevels = resource().dimension > ir::Dimension::Buffer && !resource().multisampled;
    return emitCall(builder, Op::GetDimensions, {operand(0), hasLevels ? orZero(level) : module.none()},
                    ir::Effect::Address);
  }

  ir::Value *samplePosition() {
    Op op = has(0) ? Op::Texture2DMSGetSamplePosition : Op::RenderTargetGetSamplePosition;
    return componentsOf(
        emitCall(builder, op, instruction->operands.drop_front(!has(0)), ir::Effect::Address));
  }

  ir::Value *levelOfDetail() {
    ir::Values operands = {operand(0), operand(1)};
    // The array layer plays no part.
    for (unsigned i = 0; i < 3; ++i)
      operands.push_back(i < resource().spatialDimensions() ? builder.extract(operand(2), i) : module.none());
    operands.push_back(module.boolean(instruction->imm != 0));
    return emitCall(builder, Op::CalculateLOD, operands, ir::Effect::Derivative);
  }

  ir::Value *writeFeedback() {
    ir::Values operands = {operand(0), operand(1), operand(2)};
    append(operands, operand(3), 4);
    Op op = Op::WriteSamplerFeedback;
    if (has(4)) {
      op = Op::WriteSamplerFeedbackBias;
      operands.push_back(operand(4));
    } else if (has(5)) {
      op = Op::WriteSamplerFeedbackLevel;
    } else if (has(6)) {
      op = Op::WriteSamplerFeedbackGrad;
      append(operands, operand(6), 3);
      append(operands, operand(7), 3);
    }
    operands.push_back(operand(has(5) ? 5 : 8));
    emitCall(builder, op, operands, ir::Effect::Write);
    return module.none();
  }

  ir::Value *updateCounter(int32_t step) {
    return emitCall(builder, Op::BufferUpdateCounter, {operand(0), module.int32(step)});
  }

  /// What was read from no resource is always there.
  ir::Value *status() {
    ir::Value *isMapped = sparseReads.lowerStatus(builder, instruction);
    return isMapped ? isMapped : module.uint32(1);
  }

  const Translation &translation;
  ir::Builder &builder;
  ir::Module &module;
  ir::Value *instruction;
  SparseReads &sparseReads;
};

} // namespace

void lowerTextures(const Translation &translation) {
  SparseReads sparseReads;
  rewriteAll(translation, TextureOps, [&](ir::Builder &builder, ir::Value *instruction) {
    return TextureLowering(translation, builder, instruction, sparseReads).lower();
  });
}

} // namespace hlslc::dxil
