#include "backends/dxil/lower/lowerings.h"
#include "ir/passes/optimize.h"

namespace hlslc::dxil {

/// The ops that a rule may bring in, beyond those that every target has.
static bool canEmit(ir::Op op) {
  using enum ir::Op;
  return llvm::is_contained({Neg, Not, Min, Max, Mad, Rem, Saturate, Sqrt, Rsqrt}, op);
}

void simplify(const Translation &translation) {
  for (const Routine &routine : translation.routines())
    ir::simplify(translation.module, routine.function, canEmit);
}

} // namespace hlslc::dxil
