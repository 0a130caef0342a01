#include "backends/glsl/lower/lowerings.h"
#include "ir/passes/analysis/constants.h"
#include "ir/passes/lowerings.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::glsl {
namespace {

using namespace ir;

constexpr Helper SmoothStep{"smoothStep", R"($T smoothStep($T from, $T to, $T x) {
  $T t = clamp((x - from) / (to - from), 0.0, 1.0);
  return t * t * (3.0 - 2.0 * t);
})"};

// For ESSL 3.00.
constexpr Helper CountBits{"countBits", R"($U countBits($U x) {
  x -= (x >> 1) & 0x55555555u;
  x = (x & 0x33333333u) + ((x >> 2) & 0x33333333u);
  return (((x + (x >> 4)) & 0x0f0f0f0fu) * 0x01010101u) >> 24;
})"};
constexpr Helper ReverseBits{"reverseBits", R"($U reverseBits($U x) {
  x = ((x >> 1) & 0x55555555u) | ((x & 0x55555555u) << 1);
  x = ((x >> 2) & 0x33333333u) | ((x & 0x33333333u) << 2);
  x = ((x >> 4) & 0x0f0f0f0fu) | ((x & 0x0f0f0f0fu) << 4);
  x = ((x >> 8) & 0x00ff00ffu) | ((x & 0x00ff00ffu) << 8);
  return (x >> 16) | (x << 16);
})"};
constexpr Helper HighestBit{"highestBit", R"($U highestBit($U x) {
  for (int shift = 1; shift < 32; shift *= 2)
    x |= x >> shift;
  return countBits(x) - 1u;
})"};

class ArithmeticLowering {
public:
  ArithmeticLowering(Compilation &compilation, Builder &builder, Value &instruction)
      : compilation(compilation), module(compilation.module), builder(builder), instruction(instruction),
        type(instruction.type) {}

  Value *run() {
    if (instruction.family() == OpFamily::Transcendental)
      return transcendental();
    if (instruction.family() == OpFamily::BitScan)
      return compilation.version.isEsBefore(310) ? scanBitsByHand() : scanBits();
    switch (instruction.op) {
    case Op::Convert:
    case Op::Bitcast: return conversion();
    case Op::HalfToFloat: return byComponent([&](const Values &parts) { return halfToFloat(parts[0]); });
    case Op::FloatToHalf:
      return byComponent([&](const Values &parts) {
        return call("packHalf2x16", module.uintType(),
                    {builder.vector({builder.convert(parts[0], ScalarKind::F32), module.float32(0)})});
      });
    case Op::MakeDouble:
      return byComponent([&](const Values &words) {
        return call("packDouble2x32", module.scalarType(ScalarKind::F64), {builder.vector(words)});
      });
    // The language leaves % of a negative number undefined.
    case Op::Rem:
      return type->isSigned()
                 ? builder.sub(operand(0), builder.mul(builder.div(operand(0), operand(1)), operand(1)))
                 : nullptr;
    case Op::Sign: return builder.convert(call("sign", operand(0)->type, {operand(0)}), type->scalar);
    case Op::SmoothStep:
      return areOrdered(operand(0), operand(1), true)
                 ? nullptr
                 : compilation.callHelper(builder, SmoothStep, type, instruction.operands);
    case Op::Fma: compilation.require(facility::Fma, instruction.loc); return nullptr;
    case Op::Select: return select();
    case Op::Min:
    case Op::Max: return extreme();
    case Op::Less:
    case Op::LessEqual:
    case Op::Greater:
    case Op::GreaterEqual: return compareAsUnsigned(instruction.op);
    default: return nullptr;
    }
  }

private:
  Value *operand(unsigned index) const { return instruction.operand(index); }

  Value *call(llvm::StringRef function, const Type *result, llvm::ArrayRef<Value *> operands) const {
    return compilation.call(builder, function, Effect::Pure, result, operands);
  }

  /// For code that folding would turn back into the instruction.
  Builder unfolding() const {
    Builder plain(module);
    plain.loc = instruction.loc;
    plain.insertBefore(&instruction);
    return plain;
  }

  Value *byComponent(llvm::function_ref<Value *(const Values &)> component) const {
    Values results;
    for (unsigned index = 0; index < type->width(); ++index) {
      Values parts;
      for (Value *whole : instruction.operands)
        parts.push_back(builder.extract(whole, index));
      results.push_back(component(parts));
    }
    return builder.vector(results);
  }

  Value *halfToFloat(Value *word) const {
    const bool isHigh =
        word->is(Op::Shr) && !word->type->isSigned() && word->operand(1) == module.constant(word->type, 16);
    Value *pair = call("unpackHalf2x16", module.vectorType(ScalarKind::F32, 2),
                       {builder.convert(isHigh ? word->operand(0) : word, ScalarKind::U32)});
    return builder.extract(compilation.atHighPrecision(builder, pair), isHigh);
  }

  /// A conversion has its operand's precision, and so would the operations on its result.
  Value *conversion() const {
    if (!compilation.version.isEs || !isMinPrecision(operand(0)->type->scalar) ||
        isMinPrecision(type->scalar) || type->isBool())
      return nullptr;
    Builder plain = unfolding();
    Value *wide =
        compilation.atHighPrecision(plain, plain.convert(operand(0), fullKind(operand(0)->type->scalar)));
    return instruction.is(Op::Convert) ? plain.convert(wide, type->scalar)
                                       : plain.bitcast(wide, type->scalar);
  }

  /// Mesa 22 misjudges the signed order of a constant and an int that was widened to 64 bits, even through
  /// calls and variables. With their top bits flipped, the two have the same order as unsigned numbers. Null
  /// if neither is at risk.
  Value *compareAsUnsigned(Op comparison) const {
    if (operand(0)->type->scalar != ScalarKind::I64 ||
        !(operand(0)->isConstant() || operand(1)->isConstant()))
      return nullptr;
    Values operands;
    for (Value *number : instruction.operands) {
      Value *bits = builder.convert(number, ScalarKind::U64);
      operands.push_back(builder.op(Op::Xor, {bits, module.constant(bits->type, uint64_t{1} << 63)}));
    }
    return unfolding().op(comparison, operands);
  }

  /// Mesa crashes on a `min` within a `max` of 64-bit integers.
  Value *extreme() const {
    if (!type->isInteger() || bitWidth(type->scalar) != 64)
      return nullptr;
    Builder plain = unfolding();
    const Op comparison = instruction.is(Op::Min) ? Op::Less : Op::Greater;
    Value *isFirst = compareAsUnsigned(comparison);
    return plain.select(isFirst ? isFirst : plain.op(comparison, instruction.operands), operand(0),
                        operand(1));
  }

  /// There are none for doubles.
  Value *transcendental() const {
    if (instruction.is(Op::Pow) && operand(1) == module.number(type, 2))
      return builder.mul(operand(0), operand(0));
    if (type->scalar != ScalarKind::F64)
      return nullptr;
    Values operands;
    for (Value *wide : instruction.operands)
      operands.push_back(builder.convert(wide, ScalarKind::F32));
    return builder.convert(builder.op(instruction.op, operands), ScalarKind::F64);
  }

  Value *scanBits() const {
    if (instruction.is(Op::ReverseBits))
      return call("bitfieldReverse", type, {operand(0)});
    const char *function = instruction.is(Op::CountBits)     ? "bitCount"
                           : instruction.is(Op::FirstBitLow) ? "findLSB"
                                                             : "findMSB";
    Value *result = call(function, module.withScalar(type, ScalarKind::I32), {operand(0)});
    return builder.convert(compilation.atHighPrecision(builder, result), type->scalar);
  }

  Value *scanBitsByHand() const {
    Value *bits = operand(0);
    if (instruction.is(Op::FirstBitHigh) && bits->type->isSigned())
      bits = builder.op(Op::Xor, {bits, builder.op(Op::Shr, {bits, module.constant(bits->type, 31)})});
    bits = builder.convert(bits, ScalarKind::U32);
    if (instruction.is(Op::FirstBitLow))
      bits = builder.op(Op::And, {bits, builder.sub(module.zero(bits->type), bits)});
    if (!instruction.is(Op::ReverseBits))
      compilation.helpers.insert({&CountBits, bits->type});
    const Helper &helper = instruction.is(Op::ReverseBits) ? ReverseBits
                           : instruction.is(Op::CountBits) ? CountBits
                                                           : HighestBit;
    return builder.convert(compilation.callHelper(builder, helper, bits->type, {bits}), type->scalar);
  }

  /// In ESSL 3.00, `mix` chooses only among floats.
  Value *select() const {
    if (!operand(0)->type->isVector() || type->isFloat() || !compilation.version.isEsBefore(310))
      return nullptr;
    return byComponent([&](const Values &parts) { return builder.select(parts[0], parts[1], parts[2]); });
  }

  Compilation &compilation;
  Module &module;
  Builder &builder;
  Value &instruction;
  const Type *type;
};

} // namespace

void lowerArithmetic(Compilation &compilation, Function &function) {
  constexpr OpSet Ops = OpSet::of({OpFamily::Transcendental, OpFamily::Conversion, OpFamily::BitScan}) |
                        OpSet{Op::Rem, Op::Sign, Op::SmoothStep, Op::Fma,     Op::Select,      Op::Min,
                              Op::Max, Op::Less, Op::LessEqual,  Op::Greater, Op::GreaterEqual};
  rewrite(compilation.module, function, Ops, [&](Builder &builder, Value *instruction) {
    return ArithmeticLowering(compilation, builder, *instruction).run();
  });
}

} // namespace hlslc::glsl
