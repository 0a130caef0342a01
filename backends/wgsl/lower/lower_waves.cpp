#include "backends/wgsl/lower/lowerings.h"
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
    case Op::WaveAllEqual: return allEqual();
    case Op::WaveCountBits: return move("subgroupAdd", builder.convert(operand(0), ScalarKind::U32));
    case Op::WavePrefixCountBits:
      return move("subgroupExclusiveAdd", builder.convert(operand(0), ScalarKind::U32));
    case Op::WaveReadFirst: return move("subgroupBroadcastFirst", operand(0));
    case Op::WaveReadAt: return readAt(operand(1));
    case Op::WaveReduce: return move(std::string("subgroup") + Reductions[instruction->imm], operand(0));
    case Op::WavePrefix:
      if (instruction->immAs<WaveOp>() != WaveOp::Sum && instruction->immAs<WaveOp>() != WaveOp::Product)
        break;
      return move(std::string("subgroupExclusive") + Reductions[instruction->imm], operand(0));
    case Op::QuadReadAt: return quadReadAt();
    case Op::QuadSwap: return swap(operand(0), instruction->immAs<QuadDirection>());
    case Op::QuadAny: return joinQuad(Op::Or);
    case Op::QuadAll: return joinQuad(Op::And);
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

  Value *allEqual() {
    Values verdicts =
        builder.parts(builder.op(Op::Equal, {operand(0), move("subgroupBroadcastFirst", operand(0))}));
    for (Value *&verdict : verdicts)
      verdict = call("subgroupAll", verdict->type, verdict);
    return builder.vector(verdicts);
  }

  Value *readAt(Value *lane) {
    return move("subgroupShuffle", operand(0),
                lane->isConstant() ? module.uint32(lane->bits % MaxWaveSize) : lane);
  }

  Value *quadReadAt() {
    Value *corner = builder.op(Op::And, {operand(1), module.uint32(3)});
    if (corner->isConstant())
      return move("quadBroadcast", operand(0), corner);
    return readAt(builder.op(
        Op::Or, {builder.op(Op::And, {builtin("subgroup_invocation_id"), module.uint32(~3U)}), corner}));
  }

  Value *swap(Value *value, QuadDirection direction) {
    return move(direction == QuadDirection::AcrossX   ? "quadSwapX"
                : direction == QuadDirection::AcrossY ? "quadSwapY"
                                                      : "quadSwapDiagonal",
                value);
  }

  Value *joinQuad(Op op) {
    Value *row = builder.op(op, {operand(0), swap(operand(0), QuadDirection::AcrossX)});
    return builder.op(op, {row, swap(row, QuadDirection::AcrossY)});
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
  rewrite(compilation.module, function, OpSet::of({OpFamily::Wave, OpFamily::Quad, OpFamily::Query}),
          [&](Builder &builder, Value *instruction) {
            if (const char *lack = lackFor(compilation, instruction))
              return compilation.refuse(instruction, lack);
            compilation.extensions.insert("subgroups");
            return WaveAccess(compilation, builder, instruction).lower();
          });
}

} // namespace hlslc::wgsl
