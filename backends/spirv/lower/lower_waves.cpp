#include "backends/spirv/lower/lowerings.h"
#include "backends/spirv/target_ops.h"
#include "ir/passes/lowerings.h"

namespace hlslc::spirv {
namespace {

using namespace ir;

spv::Op opcodeFor(WaveOp op, const Type *type) {
  auto pick = [&](spv::Op real, spv::Op withSign, spv::Op withoutSign) {
    return type->isFloat() ? real : type->isSigned() ? withSign : withoutSign;
  };
  switch (op) {
  case WaveOp::Sum: return type->isFloat() ? spv::OpGroupNonUniformFAdd : spv::OpGroupNonUniformIAdd;
  case WaveOp::Product: return type->isFloat() ? spv::OpGroupNonUniformFMul : spv::OpGroupNonUniformIMul;
  case WaveOp::Min:
    return pick(spv::OpGroupNonUniformFMin, spv::OpGroupNonUniformSMin, spv::OpGroupNonUniformUMin);
  case WaveOp::Max:
    return pick(spv::OpGroupNonUniformFMax, spv::OpGroupNonUniformSMax, spv::OpGroupNonUniformUMax);
  case WaveOp::And: return spv::OpGroupNonUniformBitwiseAnd;
  case WaveOp::Or: return spv::OpGroupNonUniformBitwiseOr;
  case WaveOp::Xor: return spv::OpGroupNonUniformBitwiseXor;
  }
  return spv::OpNop;
}

/// Lowers one instruction. Its builder does not fold, as it also fills new regions.
class WaveLowering {
public:
  WaveLowering(Compilation &compilation, Stage stage, Value *instruction)
      : compilation(compilation), module(compilation.module), stage(stage), builder(module),
        instruction(instruction) {
    builder.loc = instruction->loc;
    builder.insertBefore(instruction);
  }

  Value *run() {
    using namespace spv;
    using enum ir::Op;
    const Type *type = instruction->type;
    llvm::ArrayRef<Value *> operands = instruction->operands;
    switch (instruction->op) {
    case SystemQuery: return query(instruction->immAs<Query>());
    case WaveIsFirstLane: return group(CapabilityGroupNonUniform, OpGroupNonUniformElect, type, {});
    case WaveAny: return group(CapabilityGroupNonUniformVote, OpGroupNonUniformAny, type, operands);
    case WaveAll: return group(CapabilityGroupNonUniformVote, OpGroupNonUniformAll, type, operands);
    case WaveAllEqual: return allEqual(operands[0]);
    case WaveBallot: return ballot(operands[0]);
    case WaveCountBits: return countBits(GroupOperationReduce, ballot(operands[0]));
    case WavePrefixCountBits: return countBits(GroupOperationExclusiveScan, ballot(operands[0]));
    case WaveMultiPrefixCountBits:
      return countBits(GroupOperationExclusiveScan, builder.op(And, {ballot(operands[0]), operands[1]}));
    case WaveReadFirst: return readFirst(operands[0]);
    case WaveReadAt: return readAt(operands[0], operands[1]);
    case WaveReduce: return arithmetic(GroupOperationReduce, operands);
    case WavePrefix: return arithmetic(GroupOperationExclusiveScan, operands);
    case WaveMatch: return match(operands[0]);
    case WaveMultiPrefix: return multiPrefix(operands[0], operands[1]);
    case QuadReadAt: return quadReadAt(operands[0], operands[1]);
    case QuadSwap: return quadSwap(operands[0], instruction->immAs<QuadDirection>());
    case QuadAny: return quadVote(Or, operands[0]);
    case QuadAll: return quadVote(And, operands[0]);
    default: return nullptr;
    }
  }

private:
  Value *group(spv::Capability capability, spv::Op opcode, const Type *type, llvm::ArrayRef<Value *> rest,
               uint64_t literals = 0) {
    compilation.features.require(capability, builder.loc);
    Values operands{module.uint32(spv::ScopeSubgroup)};
    operands.append(rest.begin(), rest.end());
    return pinnedOp(builder, opcode, type, operands, literals);
  }

  Value *query(Query query) {
    if (query != Query::WaveLaneIndex && query != Query::WaveLaneCount)
      return nullptr;
    compilation.features.require(spv::CapabilityGroupNonUniform, builder.loc);
    return compilation.loadBuiltin(builder,
                                   query == Query::WaveLaneIndex ? spv::BuiltInSubgroupLocalInvocationId
                                                                 : spv::BuiltInSubgroupSize,
                                   module.uintType(), stage);
  }

  Value *ballot(Value *condition) {
    return group(spv::CapabilityGroupNonUniformBallot, spv::OpGroupNonUniformBallot,
                 module.vectorType(ScalarKind::U32, 4), {condition});
  }

  Value *countBits(spv::GroupOperation operation, Value *mask) {
    return group(spv::CapabilityGroupNonUniformBallot, spv::OpGroupNonUniformBallotBitCount,
                 module.uintType(), {module.uint32(operation), mask}, literalAt(1));
  }

  Value *allEqual(Value *value) {
    Values components;
    for (unsigned index = 0; index < value->type->width(); ++index)
      components.push_back(group(spv::CapabilityGroupNonUniformVote, spv::OpGroupNonUniformAllEqual,
                                 module.boolType(), {builder.extract(value, index)}));
    return builder.vector(components);
  }

  Value *readFirst(Value *value) {
    return group(spv::CapabilityGroupNonUniformBallot, spv::OpGroupNonUniformBroadcastFirst, value->type,
                 {value});
  }

  Value *readAt(Value *value, Value *lane) {
    return lane->is(Op::Constant) ? group(spv::CapabilityGroupNonUniformBallot,
                                          spv::OpGroupNonUniformBroadcast, value->type, {value, lane})
                                  : group(spv::CapabilityGroupNonUniformShuffle,
                                          spv::OpGroupNonUniformShuffle, value->type, {value, lane});
  }

  Value *arithmetic(spv::GroupOperation operation, llvm::ArrayRef<Value *> rest) {
    Values operands{module.uint32(operation)};
    operands.append(rest.begin(), rest.end());
    return group(rest.size() == 1 ? spv::CapabilityGroupNonUniformArithmetic
                                  : spv::CapabilityGroupNonUniformPartitionedNV,
                 opcodeFor(instruction->immAs<WaveOp>(), instruction->type), instruction->type, operands,
                 literalAt(1));
  }

  bool hasPartitions() const { return compilation.features.isNamed("SPV_NV_shader_subgroup_partitioned"); }

  /// Runs `compute` once for each set of lanes whose `key` has the same bits, with only those lanes active.
  Value *forEachPartition(Value *key, llvm::function_ref<Value *()> compute) {
    const Type *type = instruction->type;
    if (key->type->isFloat()) {
      key =
          builder.convert(key, key->type->scalar == ScalarKind::MinF16 ? ScalarKind::F32 : key->type->scalar);
      key = builder.bitcast(key, unsignedKind(bitWidth(key->type->scalar)));
    }
    Construct *loop = builder.createLoop();
    Value *result = module.addResult(loop, type);
    builder.appendTo(loop->body());
    Value *same = builder.op(Op::Equal, {key, readFirst(key)});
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

  Value *match(Value *value) {
    if (!hasPartitions())
      return forEachPartition(value, [&] { return ballot(module.boolean(true)); });
    compilation.features.require(spv::CapabilityGroupNonUniformPartitionedNV, builder.loc);
    return pinnedOp(builder, spv::OpGroupNonUniformPartitionNV, instruction->type, {value});
  }

  Value *multiPrefix(Value *value, Value *mask) {
    if (hasPartitions())
      return arithmetic(spv::GroupOperationPartitionedExclusiveScanNV, {value, mask});
    Value *activeMask = builder.op(Op::And, {mask, ballot(module.boolean(true))});
    return forEachPartition(activeMask,
                            [&] { return arithmetic(spv::GroupOperationExclusiveScan, {value}); });
  }

  Value *quadReadAt(Value *value, Value *lane) {
    if (lane->is(Op::Constant))
      return group(spv::CapabilityGroupNonUniformQuad, spv::OpGroupNonUniformQuadBroadcast, value->type,
                   {value, lane});
    // OpGroupNonUniformQuadBroadcast needs every lane to name the same one.
    Value *firstOfQuad = builder.op(Op::And, {query(Query::WaveLaneIndex), module.uint32(~3u)});
    return readAt(value, builder.add(firstOfQuad, lane));
  }

  Value *quadSwap(Value *value, QuadDirection direction) {
    return group(spv::CapabilityGroupNonUniformQuad, spv::OpGroupNonUniformQuadSwap, value->type,
                 {value, module.uint32(static_cast<uint32_t>(direction))});
  }

  Value *quadVote(Op combine, Value *vote) {
    for (QuadDirection direction : {QuadDirection::AcrossX, QuadDirection::AcrossY})
      vote = builder.op(combine, {vote, quadSwap(vote, direction)});
    return vote;
  }

  Compilation &compilation;
  Module &module;
  Stage stage;
  Builder builder;
  Value *instruction;
};

} // namespace

void lowerWaves(Compilation &compilation, StagedFunction staged) {
  rewrite(compilation.module, staged.function, OpSet::of({OpFamily::Query, OpFamily::Wave, OpFamily::Quad}),
          [&](Builder &, Value *instruction) {
            return WaveLowering(compilation, staged.stage(), instruction).run();
          });
}

} // namespace hlslc::spirv
