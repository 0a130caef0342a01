#include "ir/passes/analysis/constants.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {

bool areOrdered(const Value *low, const Value *high, bool strictly) {
  if (low->is(Op::ConstantComposite) && high->is(Op::ConstantComposite))
    return llvm::equal(low->operands, high->operands,
                       [&](const Value *a, const Value *b) { return areOrdered(a, b, strictly); });
  if (!low->is(Op::Constant) || !high->is(Op::Constant))
    return false;
  if (low->type->isFloat())
    return strictly ? low->floatValue() < high->floatValue() : low->floatValue() <= high->floatValue();
  return low->type->isSigned() ? low->intValue() <= high->intValue() : low->bits <= high->bits;
}

} // namespace hlslc::ir
