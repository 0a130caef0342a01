#include "ir/passes/lower/lower.h"
#include "ir/passes/lowerings.h"

namespace hlslc::ir {
namespace {

/// Runs `compute` once for each set of lanes whose `key` has the same bits, with only those lanes active.
Value *forEachPartition(Builder &builder, Value *key, const Type *type,
                        llvm::function_ref<Value *()> compute) {
  Module &module = builder.module;
  if (key->type->isFloat()) {
    key = builder.convert(key, key->type->scalar == ScalarKind::MinF16 ? ScalarKind::F32 : key->type->scalar);
    key = builder.bitcast(key, unsignedKind(bitWidth(key->type->scalar)));
  }
  Construct *loop = builder.createLoop();
  Value *result = module.addResult(loop, type);
  builder.appendTo(loop->body());
  Value *same = builder.op(Op::Equal, {key, builder.op(Op::WaveReadFirst, {key})});
  if (same->type->isVector())
    same = builder.op(Op::All, {same});
  Construct *turn = builder.createIf(same, {type});
  builder.continueLoop(loop, {same, turn->results[0]});
  builder.appendTo(turn->thenRegion());
  builder.exit(turn, {compute()});
  builder.appendTo(turn->elseRegion());
  builder.exit(turn, {module.undef(type)});
  Value *isDone = module.addParam(loop->latch(), module.boolType());
  Value *value = module.addParam(loop->latch(), type);
  builder.appendTo(loop->latch());
  builder.terminate(Op::NextIf, {builder.op(Op::Not, {isDone}), value}, loop);
  return result;
}

Value *expand(Module &module, Value *instruction) {
  // This builder does not fold, as it also fills new regions.
  Builder builder(module);
  builder.loc = instruction->loc;
  builder.insertBefore(instruction);
  Value *value = instruction->operand(0);
  auto activeLanes = [&] { return builder.op(Op::WaveBallot, {module.boolean(true)}); };
  switch (instruction->op) {
  case Op::WaveMatch: return forEachPartition(builder, value, instruction->type, activeLanes);
  case Op::WaveMultiPrefix:
    return forEachPartition(builder, builder.op(Op::And, {instruction->operand(1), activeLanes()}),
                            instruction->type,
                            [&] { return builder.op(Op::WavePrefix, {value}, instruction->imm); });
  case Op::WaveAllEqual: {
    if (!value->type->isVector())
      return nullptr;
    Values components = builder.parts(value);
    for (Value *&component : components)
      component = builder.op(Op::WaveAllEqual, {component});
    return builder.vector(components);
  }
  case Op::QuadReadAt: {
    if (instruction->operand(1)->is(Op::Constant))
      return nullptr;
    Value *lane = builder.emit(Op::SystemQuery, module.uintType(), {}, Query::WaveLaneIndex);
    return builder.op(Op::WaveReadAt, {value, builder.add(builder.op(Op::And, {lane, module.uint32(~3u)}),
                                                          instruction->operand(1))});
  }
  default:
    for (QuadDirection direction : {QuadDirection::AcrossX, QuadDirection::AcrossY})
      value = builder.op(instruction->is(Op::QuadAny) ? Op::Or : Op::And,
                         {value, builder.emit(Op::QuadSwap, value->type, {value}, direction)});
    return value;
  }
}

} // namespace

void expandWaveOps(Module &module, Function &function, const OpSet &kept) {
  constexpr OpSet Ops = {Op::WaveMatch,  Op::WaveMultiPrefix, Op::WaveAllEqual,
                         Op::QuadReadAt, Op::QuadAny,         Op::QuadAll};
  rewrite(module, function, Ops - kept,
          [&](Builder &, Value *instruction) { return expand(module, instruction); });
}

} // namespace hlslc::ir
