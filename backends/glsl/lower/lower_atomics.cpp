#include "backends/glsl/lower/lowerings.h"
#include "ir/passes/lowerings.h"

namespace hlslc::glsl {

using namespace ir;

const char *atomicName(const Value &atomic) {
  // Indexed by AtomicOp.
  constexpr const char *Names[] = {"Add", "And", "Or", "Xor", "Min", "Max", "Exchange"};
  return atomic.is(Op::AtomicCompareExchange) ? "CompSwap" : Names[atomic.imm];
}

void lowerAtomics(Compilation &compilation, Function &function) {
  rewrite(compilation.module, function, OpSet::of({OpFamily::Atomic}), [&](Builder &builder, Value *atomic) {
    Values operands(atomic->operands);
    const Type *stored = operands[0]->type->element;
    const Space space = operands[0]->type->space;
    if (space != Space::Workgroup && space != Space::Buffer)
      return compilation.refuse(atomic,
                                "has atomic operations only on groupshared memory and writable resources");
    if (stored->isFloat())
      return compilation.refuse(atomic,
                                "has no atomic operations on groupshared floats; keep their bits in a uint");
    if (bitWidth(stored->scalar) == 64)
      compilation.require(facility::Atomics64, atomic->loc);
    for (Value *&operand : llvm::drop_begin(operands))
      operand = builder.bitcast(operand, stored->scalar);
    return builder.bitcast(compilation.call(builder, std::string("atomic") + atomicName(*atomic),
                                            Effect::Write, stored, operands),
                           atomic->type->scalar);
  });
}

} // namespace hlslc::glsl
