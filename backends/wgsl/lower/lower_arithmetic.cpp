#include "backends/wgsl/lower/lowerings.h"
#include "ir/passes/lowerings.h"

namespace hlslc::wgsl {
namespace {

using namespace ir;
using enum ScalarKind;

constexpr uint32_t InfinityBits = 0x7F800000, SmallestNormalBits = 0x00800000;

class ArithmeticLowering {
public:
  ArithmeticLowering(Compilation &compilation, Builder &builder, Value *instruction)
      : compilation(compilation), module(compilation.module), builder(builder), instruction(instruction),
        type(instruction->type), x(instruction->operand(0)) {}

  Value *lower() {
    switch (instruction->op) {
    case Op::IsNan: return with(Op::Greater, magnitudeBits(), InfinityBits);
    case Op::IsInf: return with(Op::Equal, magnitudeBits(), InfinityBits);
    case Op::IsFinite: return with(Op::Less, magnitudeBits(), InfinityBits);
    case Op::IsNormal: return isNormal();
    case Op::CountBits: return scan("countOneBits");
    case Op::ReverseBits: return scan("reverseBits");
    case Op::FirstBitLow: return scan("firstTrailingBit");
    case Op::FirstBitHigh: return scan("firstLeadingBit");
    case Op::Sign: return scan("sign");
    case Op::Shl:
    case Op::Shr: return shift();
    case Op::HalfToFloat: return byComponent(&ArithmeticLowering::unpackHalf);
    case Op::FloatToHalf: return byComponent(&ArithmeticLowering::packHalf);
    case Op::Pow: return instruction->operand(1) == module.number(type, 2) ? builder.mul(x, x) : nullptr;
    case Op::Equal:
    case Op::NotEqual:
      if (x != instruction->operand(1) || !x->type->isFloat())
        return nullptr;
      return with(instruction->is(Op::Equal) ? Op::LessEqual : Op::Greater, magnitudeBits(), InfinityBits);
    default: return nullptr;
    }
  }

private:
  Value *with(Op op, Value *value, uint32_t bits) {
    return builder.op(op, {value, module.constant(value->type, bits)});
  }

  /// WGSL may assume that no float is a NaN or infinite, so tests look at the bits.
  Value *magnitudeBits() { return with(Op::And, builder.bitcast(builder.convert(x, F32), U32), INT32_MAX); }

  Value *isNormal() {
    const uint32_t smallest = x->type->scalar == F16 ? 0x38800000 : SmallestNormalBits;
    return with(Op::Less, with(Op::Sub, magnitudeBits(), smallest), InfinityBits - smallest);
  }

  /// These give their operand's type.
  Value *scan(llvm::StringRef function) {
    return builder.convert(compilation.pureCall(builder, function, x->type, {x}), type->scalar);
  }

  /// WGSL masks a count itself.
  Value *shift() {
    Value *count = instruction->operand(1);
    if (count->is(Op::And) && count->operand(1) == module.constant(type, 31))
      instruction->operands[1] = count->operand(0);
    return nullptr;
  }

  Value *unpackHalf(Value *word) {
    const bool isHigh = word->is(Op::Shr) && word->operand(1) == module.constant(word->type, 16);
    Value *whole = builder.convert(isHigh ? word->operand(0) : word, U32);
    return builder.convert(
        builder.extract(compilation.pureCall(builder, "unpack2x16float", module.vectorType(F32, 2), {whole}),
                        isHigh),
        type->scalar);
  }

  Value *packHalf(Value *number) {
    return compilation.pureCall(builder, "pack2x16float", module.uintType(),
                                {builder.vector({builder.convert(number, F32), module.float32(0)})});
  }

  Value *byComponent(Value *(ArithmeticLowering::*each)(Value *)) {
    Values components = builder.parts(x);
    for (Value *&component : components)
      component = (this->*each)(component);
    return builder.vector(components);
  }

  Compilation &compilation;
  Module &module;
  Builder &builder;
  Value *instruction;
  const Type *type;
  Value *x;
};

} // namespace

void lowerArithmetic(Compilation &compilation, Function &function) {
  constexpr OpSet Ops =
      OpSet::of({OpFamily::FloatClass, OpFamily::BitScan}) |
      OpSet{Op::Sign, Op::Shl, Op::Shr, Op::HalfToFloat, Op::FloatToHalf, Op::Pow, Op::Equal, Op::NotEqual};
  rewrite(compilation.module, function, Ops, [&](Builder &builder, Value *instruction) {
    return ArithmeticLowering(compilation, builder, instruction).lower();
  });
}

} // namespace hlslc::wgsl
