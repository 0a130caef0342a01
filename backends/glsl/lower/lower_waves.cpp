#include "backends/glsl/lower/lowerings.h"
#include "ir/passes/lower/lower.h"
#include "ir/passes/lowerings.h"

namespace hlslc::glsl {
namespace {

using namespace ir;

// Indexed by WaveOp and QuadDirection.
constexpr const char *Operations[] = {"Add", "Mul", "Min", "Max", "And", "Or", "Xor"};
constexpr const char *Directions[] = {"Horizontal", "Vertical", "Diagonal"};

class WaveLowering {
public:
  WaveLowering(Compilation &compilation, Builder &builder, const Value &instruction)
      : compilation(compilation), module(compilation.module), builder(builder), instruction(instruction) {}

  Value *run() {
    using namespace facility;
    const llvm::ArrayRef<Value *> operands = instruction.operands;
    switch (instruction.op) {
    case Op::SystemQuery: return query();
    case Op::WaveIsFirstLane: return call(Waves, "Elect");
    case Op::WaveAny: return call(WaveVote, "Any");
    case Op::WaveAll: return call(WaveVote, "All");
    case Op::WaveAllEqual: return call(WaveVote, "AllEqual");
    case Op::WaveBallot: return call(WaveBallot, "Ballot");
    case Op::WaveCountBits: return countBits("subgroupBallotBitCount(subgroupBallot({0}))");
    case Op::WavePrefixCountBits: return countBits("subgroupBallotExclusiveBitCount(subgroupBallot({0}))");
    case Op::WaveMultiPrefixCountBits:
      return countBits("subgroupBallotExclusiveBitCount(subgroupBallot({0}) & {1})");
    case Op::WaveReadFirst: return call(WaveBallot, "BroadcastFirst");
    case Op::WaveReadAt:
      return operands[1]->is(Op::Constant) ? call(WaveBallot, "Broadcast") : call(WaveShuffle, "Shuffle");
    case Op::WaveReduce: return call(WaveArithmetic, Operations[instruction.imm]);
    case Op::WavePrefix: return call(WaveArithmetic, std::string("Exclusive") + Operations[instruction.imm]);
    case Op::QuadReadAt: return call(WaveQuad, "QuadBroadcast");
    case Op::QuadSwap: return call(WaveQuad, std::string("QuadSwap") + Directions[instruction.imm]);
    default: return nullptr;
    }
  }

private:
  void require(const Facility &part) {
    compilation.require(facility::Waves, instruction.loc);
    if (!compilation.version.isEsBefore(310))
      compilation.require(part, instruction.loc);
  }

  Value *call(const Facility &part, const std::string &name) {
    require(part);
    const std::string function = "subgroup" + name;
    if (instruction.operands.empty() || !instruction.operand(0)->type->isInteger() ||
        bitWidth(instruction.operand(0)->type->scalar) != 64)
      return compilation.call(builder, function, Effect::Wave, instruction.type, instruction.operands);
    if (instruction.is(Op::WaveReduce) || instruction.is(Op::WavePrefix))
      return compilation.refuse(&instruction, "has no wave arithmetic on 64-bit integers");
    return callByHalves(function);
  }

  /// The functions take no 64-bit integers.
  Value *callByHalves(const std::string &function) {
    Value *whole = builder.bitcast(instruction.operand(0), ScalarKind::U64),
          *shift = module.constant(whole->type, 32);
    Values halves{whole, builder.op(Op::Shr, {whole, shift})}, operands(instruction.operands);
    for (Value *&half : halves) {
      operands[0] = builder.convert(half, ScalarKind::U32);
      half = compilation.call(builder, function, Effect::Wave,
                              instruction.type->isBool() ? instruction.type : operands[0]->type, operands);
    }
    if (instruction.type->isBool())
      return builder.op(Op::And, halves);
    Value *high = builder.op(Op::Shl, {builder.convert(halves[1], ScalarKind::U64), shift});
    return builder.bitcast(builder.op(Op::Or, {builder.convert(halves[0], ScalarKind::U64), high}),
                           instruction.type->scalar);
  }

  Value *countBits(llvm::StringRef pattern) {
    require(facility::WaveBallot);
    return compilation.spell(builder, pattern, Effect::Wave, instruction.type, instruction.operands);
  }

  Value *query() {
    require(facility::Waves);
    const bool isIndex = instruction.immAs<Query>() == Query::WaveLaneIndex;
    return compilation.atHighPrecision(
        builder, compilation.spell(builder, isIndex ? "gl_SubgroupInvocationID" : "gl_SubgroupSize",
                                   Effect::Pure, instruction.type, {}));
  }

  Compilation &compilation;
  Module &module;
  Builder &builder;
  const Value &instruction;
};

} // namespace

void lowerWaves(Compilation &compilation, Function &function) {
  expandWaveOps(compilation.module, function);
  rewrite(compilation.module, function, OpSet::of({OpFamily::Query, OpFamily::Wave, OpFamily::Quad}),
          [&](Builder &builder, Value *instruction) {
            return WaveLowering(compilation, builder, *instruction).run();
          });
}

} // namespace hlslc::glsl
