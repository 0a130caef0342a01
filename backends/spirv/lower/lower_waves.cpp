#include "backends/spirv/lower/lowerings.h"
#include "backends/spirv/target_ops.h"
#include "ir/passes/lower/lower.h"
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

/// Lowers one instruction.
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
    case WaveAllEqual: return group(CapabilityGroupNonUniformVote, OpGroupNonUniformAllEqual, type, operands);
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
    case WaveMultiPrefix: return arithmetic(GroupOperationPartitionedExclusiveScanNV, operands);
    case QuadReadAt:
      return group(CapabilityGroupNonUniformQuad, OpGroupNonUniformQuadBroadcast, type, operands);
    case QuadSwap: return quadSwap(operands[0], instruction->immAs<QuadDirection>());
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

  Value *match(Value *value) {
    compilation.features.require(spv::CapabilityGroupNonUniformPartitionedNV, builder.loc);
    return pinnedOp(builder, spv::OpGroupNonUniformPartitionNV, instruction->type, {value});
  }

  Value *quadSwap(Value *value, QuadDirection direction) {
    return group(spv::CapabilityGroupNonUniformQuad, spv::OpGroupNonUniformQuadSwap, value->type,
                 {value, module.uint32(static_cast<uint32_t>(direction))});
  }

  Compilation &compilation;
  Module &module;
  Stage stage;
  Builder builder;
  Value *instruction;
};

} // namespace

void lowerWaves(Compilation &compilation, StagedFunction staged) {
  const bool hasPartitions = compilation.features.isNamed("SPV_NV_shader_subgroup_partitioned");
  expandWaveOps(compilation.module, staged.function,
                hasPartitions ? OpSet{Op::WaveMatch, Op::WaveMultiPrefix} : OpSet());
  rewrite(compilation.module, staged.function, OpSet::of({OpFamily::Query, OpFamily::Wave, OpFamily::Quad}),
          [&](Builder &, Value *instruction) {
            return WaveLowering(compilation, staged.stage(), instruction).run();
          });
}

} // namespace hlslc::spirv
