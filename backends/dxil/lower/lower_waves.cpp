#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/lower/forms.h"
#include "backends/dxil/lower/lowerings.h"
#include "ir/passes/lowerings.h"

namespace hlslc::dxil {

using ir::ScalarKind;

namespace {

/// Lowers one instruction.
class WaveLowering {
public:
  WaveLowering(const Translation &translation, ir::Builder &builder, ir::Value *instruction)
      : translation(translation), module(builder.module), builder(builder), instruction(instruction) {}

  ir::Value *lower() {
    auto direct = [&](Op op) { return emitSpread(builder, op, instruction->operands); };
    switch (instruction->op) {
    case ir::Op::WaveIsFirstLane: return direct(Op::WaveIsFirstLane);
    case ir::Op::WaveAny: return direct(Op::WaveAnyTrue);
    case ir::Op::WaveAll: return direct(Op::WaveAllTrue);
    case ir::Op::WaveCountBits: return direct(Op::WaveAllBitCount);
    case ir::Op::WavePrefixCountBits: return direct(Op::WavePrefixBitCount);
    case ir::Op::WaveMultiPrefixCountBits: return direct(Op::WaveMultiPrefixBitCount);
    case ir::Op::WaveBallot: return builder.vector(builder.parts(direct(Op::WaveActiveBallot)));
    case ir::Op::WaveAllEqual: return acrossLanes(Op::WaveActiveAllEqual, {});
    case ir::Op::WaveReadFirst: return acrossLanes(Op::WaveReadLaneFirst, {});
    case ir::Op::WaveReadAt: return acrossLanes(Op::WaveReadLaneAt, {});
    case ir::Op::QuadReadAt: return acrossLanes(Op::QuadReadLaneAt, {});
    case ir::Op::QuadSwap: return quadSwap(instruction->operand(0), instruction->immAs<ir::QuadDirection>());
    case ir::Op::WaveReduce: return reduce();
    case ir::Op::WavePrefix: return acrossLanes(Op::WavePrefixOp, {instruction->imm, isUnsigned()});
    case ir::Op::WaveMultiPrefix: return multiPrefix();
    case ir::Op::WaveMatch: return match();
    case ir::Op::QuadAny: return quadVote(false);
    case ir::Op::QuadAll: return quadVote(true);
    default: return nullptr;
    }
  }

private:
  uint32_t isUnsigned() const { return instruction->type->isInteger() && !instruction->type->isSigned(); }

  /// A wave operation on the instruction's operands, followed by constants that select what it does.
  ir::Value *acrossLanes(Op op, llvm::ArrayRef<uint32_t> selectors) {
    ir::Values operands = spread(builder, instruction->operands);
    for (uint32_t selector : selectors)
      operands.push_back(module.uint32(selector));
    return emitCall(builder, op, operands[0]->type->scalar, operands);
  }

  ir::Value *reduce() {
    constexpr auto FirstBitwise = uint32_t(ir::WaveOp::And);
    if (instruction->imm >= FirstBitwise)
      return acrossLanes(Op::WaveActiveBit, {instruction->imm - FirstBitwise});
    return acrossLanes(Op::WaveActiveOp, {instruction->imm, isUnsigned()});
  }

  ir::Value *multiPrefix() {
    using enum ir::WaveOp;
    constexpr ir::WaveOp ByCode[] = {Sum, And, Or, Xor, Product};
    auto code = uint32_t(llvm::find(ByCode, instruction->immAs<ir::WaveOp>()) - ByCode);
    return acrossLanes(Op::WaveMultiPrefixOp, {code, isUnsigned()});
  }

  /// Lanes match if they match in every component.
  ir::Value *match() {
    ir::Values components, lanes;
    if (instruction->operand(0)->type->isLongVector())
      components.push_back(instruction->operand(0));
    else
      builder.flatten(instruction->operand(0), components);
    for (ir::Value *component : components) {
      ScalarKind kind = storedKind(component->type->scalar);
      ir::Values words =
          builder.parts(emitCall(builder, Op::WaveMatch, kind, builder.convert(component, kind)));
      for (unsigned i = 0; i < lanes.size(); ++i)
        words[i] = builder.op(ir::Op::And, {lanes[i], words[i]});
      lanes = words;
    }
    return builder.vector(lanes);
  }

  ir::Value *quadSwap(ir::Value *value, ir::QuadDirection direction) {
    ScalarKind kind = storedKind(value->type->scalar);
    ir::Value *other = emitCall(builder, Op::QuadOp, kind,
                                {builder.convert(value, kind), module.uint32(uint32_t(direction))});
    return builder.convert(other, value->type->scalar);
  }

  ir::Value *quadVote(bool all) {
    if (translation.hasShaderModel(7))
      return emitCall(builder, Op::QuadVote, {instruction->operand(0), module.uint32(all)});
    ir::Value *own = builder.convert(instruction->operand(0), ScalarKind::U32), *vote = own;
    for (auto direction :
         {ir::QuadDirection::AcrossX, ir::QuadDirection::AcrossY, ir::QuadDirection::Diagonal})
      vote = builder.op(all ? ir::Op::And : ir::Op::Or, {vote, quadSwap(own, direction)});
    return builder.convert(vote, ScalarKind::Bool);
  }

  const Translation &translation;
  ir::Module &module;
  ir::Builder &builder;
  ir::Value *instruction;
};

} // namespace

void lowerWaves(const Translation &translation) {
  rewriteAll(translation, WaveOps, [&](ir::Builder &builder, ir::Value *instruction) {
    return WaveLowering(translation, builder, instruction).lower();
  });
}

} // namespace hlslc::dxil
