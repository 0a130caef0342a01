// Finds the five swaps by which shaders reverse the bits of a word, in any order:
//
//   b = (b << 16) | (b >> 16);  b = ((b & 0x00FF00FF) << 8) | ((b & 0xFF00FF00) >> 8);  ...   ->
//   reverse_bits(b)

#include "ir/passes/rewrite/rule.h"

#include <bit>
#include <cstdlib>
#include <functional>

namespace hlslc::ir {
namespace {

/// Some bits of a value, all moved by one shift.
struct Field {
  Value *source = nullptr;
  int shift = 0; ///< To the left.
  uint32_t targetBits = UINT32_MAX;
};

Field fieldOf(Value *value) {
  Field field;
  auto takeMask = [&](auto moved) {
    if (value->op == Op::And && splatConstant(value->operand(1))) {
      field.targetBits &= moved(uint32_t(splatConstant(value->operand(1))->bits));
      value = value->operand(0);
    }
  };
  takeMask(std::identity());
  const Value *count =
      value->op == Op::Shl || value->op == Op::Shr ? splatConstant(value->operand(1)) : nullptr;
  if (!count || count->bits >= 32)
    return {};
  field.shift = value->op == Op::Shl ? int(count->bits) : -int(count->bits);
  auto shifted = [&](uint32_t bits) { return field.shift > 0 ? bits << count->bits : bits >> count->bits; };
  field.targetBits &= shifted(UINT32_MAX);
  value = value->operand(0);
  takeMask(shifted);
  field.source = value;
  return field;
}

/// The width of the neighbouring runs of bits that two fields swap, or 0.
unsigned swappedWidth(const Field &a, const Field &b) {
  const unsigned width = std::abs(a.shift);
  if (!a.source || a.source != b.source || a.shift != -b.shift || !std::has_single_bit(width))
    return 0;
  const uint32_t lowRuns = UINT32_MAX / ((1U << width) + 1);
  return (a.shift < 0 ? a : b).targetBits == lowRuns && a.targetBits == ~b.targetBits ? width : 0;
}

} // namespace

Value *foldBitReversal(FoldingBuilder &builder, const Prototype &instruction) {
  if (instruction.op != Op::Or || instruction.type->scalar != ScalarKind::U32)
    return nullptr;
  // A swap flips one bit of each bit's position, and a reversal flips all five.
  unsigned flipped = 0;
  for (llvm::ArrayRef<Value *> halves = instruction.operands;;) {
    const Field first = fieldOf(halves[0]);
    const unsigned width = first.source ? swappedWidth(first, fieldOf(halves[1])) : 0;
    if (width == 0 || (flipped & width))
      return nullptr;
    if ((flipped |= width) == 31)
      return builder.options.allows(Op::ReverseBits) ? builder.op(Op::ReverseBits, {first.source}) : nullptr;
    if (first.source->op != Op::Or)
      return nullptr;
    halves = first.source->operands;
  }
}

} // namespace hlslc::ir
