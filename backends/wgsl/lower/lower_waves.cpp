#include "backends/wgsl/lower/lowerings.h"
#include "ir/passes/lower/lower.h"
#include "ir/passes/lowerings.h"

namespace hlslc::wgsl {
namespace {

using namespace ir;

/// WGSL refuses a constant lane from here on.
constexpr uint32_t MaxWaveSize = 128;

class WaveAccess {
public:
  WaveAccess(Compilation &compilation, Builder &builder, Value *instruction)
      : compilation(compilation), module(compilation.module), builder(builder), instruction(instruction) {}

  Value *lower() {
    constexpr const char *Reductions[] = {"Add", "Mul", "Min", "Max", "And", "Or", "Xor"};
    switch (instruction->op) {
    case Op::SystemQuery:
      return builtin(instruction->immAs<Query>() == Query::WaveLaneIndex ? "subgroup_invocation_id"
                                                                         : "subgroup_size");
    case Op::WaveIsFirstLane: return call("subgroupElect", instruction->type, {});
    case Op::WaveAny: return call("subgroupAny", instruction->type, operand(0));
    case Op::WaveAll: return call("subgroupAll", instruction->type, operand(0));
    case Op::WaveBallot: return call("subgroupBallot", instruction->type, operand(0));
    case Op::WaveAllEqual:
      return call("subgroupAll", instruction->type,
                  builder.op(Op::Equal, {operand(0), move("subgroupBroadcastFirst", operand(0))}));
    case Op::WaveCountBits: return move("subgroupAdd", builder.convert(operand(0), ScalarKind::U32));
    case Op::WavePrefixCountBits:
      return move("subgroupExclusiveAdd", builder.convert(operand(0), ScalarKind::U32));
    case Op::WaveReadFirst: return move("subgroupBroadcastFirst", operand(0));
    case Op::WaveReadAt: return readAt(operand(1));
    case Op::WaveReduce: return move(std::string("subgroup") + Reductions[instruction->imm], operand(0));
    case Op::WavePrefix:
      if (instruction->immAs<WaveOp>() != WaveOp::Sum && instruction->immAs<WaveOp>() != WaveOp::Product)
        return bitwisePrefix();
      return move(std::string("subgroupExclusive") + Reductions[instruction->imm], operand(0));
    case Op::WaveMultiPrefixCountBits: return countEarlierLanes();
    case Op::QuadReadAt: return move("quadBroadcast", operand(0), module.uint32(operand(1)->bits % 4));
    case Op::QuadSwap: return swap(operand(0), instruction->immAs<QuadDirection>());
    default: break;
    }
    return compilation.refuse(instruction, "has no operation '" + opInfo(instruction->op).name + "'");
  }

private:
  Value *operand(unsigned index) const { return instruction->operand(index); }
  Value *builtin(llvm::StringRef name) { return compilation.loadBuiltin(builder, name, module.uintType()); }
  Value *call(llvm::StringRef function, const Type *type, llvm::ArrayRef<Value *> operands) {
    return compilation.call(builder, function, Effect::Wave, type, operands);
  }

  /// These functions take only numbers.
  Value *move(llvm::StringRef function, Value *value, Value *lane = nullptr) {
    Value *number = value->type->isBool() ? builder.convert(value, ScalarKind::U32) : value;
    return builder.convert(call(function, number->type, {number, lane ? lane : module.none()}),
                           value->type->scalar);
  }

  /// WGSL has prefix sums and products only. Each bit of the result follows from how many earlier lanes have
  /// it set, or for And clear.
  Value *bitwisePrefix() {
    const WaveOp op = instruction->immAs<WaveOp>();
    const Type *type = module.withScalar(instruction->type, ScalarKind::U32);
    auto with = [&](Op binary, Value *value, uint32_t bits) {
      return builder.op(binary, {value, module.constant(type, bits)});
    };
    Value *bits = builder.convert(operand(0), ScalarKind::U32), *result = module.zero(type);
    if (op == WaveOp::And)
      bits = builder.op(Op::Not, {bits});
    // A wave has at most 127 earlier lanes, so a sum counts four bits at once, one in each byte.
    constexpr uint32_t LowBits = 0x01010101;
    for (uint32_t shift = 0; shift < 8; ++shift) {
      Value *counts = move("subgroupExclusiveAdd", with(Op::And, with(Op::Shr, bits, shift), LowBits));
      if (op != WaveOp::Xor)
        counts = with(Op::Shr, with(Op::Add, counts, 0x7F * LowBits), 7);
      result = builder.op(Op::Or, {result, with(Op::Shl, with(Op::And, counts, LowBits), shift)});
    }
    return builder.convert(op == WaveOp::And ? builder.op(Op::Not, {result}) : result,
                           instruction->type->scalar);
  }

  Value *countEarlierLanes() {
    Value *votes = builder.op(Op::And, {call("subgroupBallot", operand(1)->type, operand(0)), operand(1)});
    Value *lane = builtin("subgroup_invocation_id"), *sum = nullptr;
    for (uint32_t word = 0; word < MaxWaveSize / 32; ++word) {
      Value *first = module.uint32(32 * word);
      // extractBits takes no more bits than there are.
      Value *earlier = compilation.spell(
          builder, "extractBits({0}, 0u, {1})", Effect::Pure, module.uintType(),
          {builder.extract(votes, word), builder.sub(builder.op(Op::Max, {lane, first}), first)});
      Value *count = builder.op(Op::CountBits, {earlier});
      sum = sum ? builder.add(sum, count) : count;
    }
    return sum;
  }

  Value *readAt(Value *lane) {
    return move("subgroupShuffle", operand(0),
                lane->isConstant() ? module.uint32(lane->bits % MaxWaveSize) : lane);
  }

  Value *swap(Value *value, QuadDirection direction) {
    return move(direction == QuadDirection::AcrossX   ? "quadSwapX"
                : direction == QuadDirection::AcrossY ? "quadSwapY"
                                                      : "quadSwapDiagonal",
                value);
  }

  Compilation &compilation;
  Module &module;
  Builder &builder;
  Value *instruction;
};

const char *lackFor(const Compilation &compilation, const Value *instruction) {
  const EntryPoint &entry = compilation.entry;
  if (instruction->is(Op::SystemQuery) && instruction->immAs<Query>() == Query::RenderTargetSampleCount)
    return "cannot ask for the render target's sample count";
  if (entry.stage == Stage::Vertex)
    return "has no wave operations in vertex shaders";
  return nullptr;
}

} // namespace

void lowerWaves(Compilation &compilation, Function &function) {
  expandWaveOps(compilation.module, function);
  rewrite(compilation.module, function, OpSet::of({OpFamily::Wave, OpFamily::Quad, OpFamily::Query}),
          [&](Builder &builder, Value *instruction) {
            if (const char *lack = lackFor(compilation, instruction))
              return compilation.refuse(instruction, lack);
            compilation.extensions.insert("subgroups");
            return WaveAccess(compilation, builder, instruction).lower();
          });
}

} // namespace hlslc::wgsl
