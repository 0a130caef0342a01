#include "ir/passes/legalize/check_size.h"

#include <fmt/core.h>

namespace hlslc::ir {
namespace {

uint64_t scalarsIn(const Value *value) { return value->type->isNumeric() ? value->type->leafCount : 1; }

/// About how many instructions a target that has only scalars makes for each scalar of this op.
uint64_t expansionOf(Op op) {
  constexpr OpSet formulas = OpSet{Op::SmoothStep, Op::ExtractDynamic, Op::InsertDynamic, Op::Sign} |
                             OpSet::range(Op::CountBits, Op::FirstBitHigh) |
                             OpSet::range(Op::Length, Op::Determinant);
  return op == Op::Atan2 ? 16 : formulas.contains(op) ? 4 : 1;
}

uint64_t scalarSize(const Value &instruction) {
  if (instruction.op == Op::Construct || instruction.op == Op::Extract)
    return 1;
  uint64_t widest = scalarsIn(&instruction), total = 1;
  for (const Value *operand : instruction.operands) {
    widest = std::max(widest, scalarsIn(operand));
    total += scalarsIn(operand);
  }
  // Each value that goes to a merge is as good as a move.
  return instruction.effect() >= Effect::Structure ? total : widest * expansionOf(instruction.op);
}

} // namespace

void SizeCheck::add(const Value &instruction) {
  bool wasWithin = size <= MaxScalarOperations;
  size += scalarSize(instruction);
  if (wasWithin && size > MaxScalarOperations)
    diagnostics.error(instruction.loc,
                      fmt::format("the optimised shader is larger than the limit of {} scalar operations",
                                  MaxScalarOperations));
}

} // namespace hlslc::ir
