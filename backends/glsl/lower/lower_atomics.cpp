#include "backends/glsl/lower/lowerings.h"
#include "ir/core/address.h"
#include "ir/passes/lowerings.h"

namespace hlslc::glsl {

using namespace ir;

const char *atomicName(const Value &atomic) {
  // Indexed by AtomicOp.
  constexpr const char *Names[] = {"Add", "And", "Or", "Xor", "Min", "Max", "Exchange"};
  return atomic.is(Op::AtomicCompareExchange) ? "CompSwap" : Names[atomic.imm];
}

static Value *lowerAtomic(Compilation &compilation, Builder &builder, const Value *atomic) {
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
  return builder.bitcast(
      compilation.call(builder, std::string("atomic") + atomicName(*atomic), Effect::Write, stored, operands),
      atomic->type->scalar);
}

/// Mesa 22 does not count an atomic op as a read, and so drops the first store of `store, atomic, store`.
static void keepStoresBefore(Compilation &compilation, Builder &builder, Value *ref) {
  Value *view = rootOf(ref);
  const ResourceUse use = text::isKitOp(view, text::OpView)
                              ? compilation.uses.lookup(resourceOf(view->operand(0)))
                              : ResourceUse();
  if (use.hasAtomics && use.hasStores)
    compilation.call(builder, "memoryBarrierBuffer", Effect::Write, compilation.module.voidType(), {});
}

void lowerAtomics(Compilation &compilation, Function &function) {
  constexpr OpSet Atomics = OpSet::of({OpFamily::Atomic});
  if (!compilation.module.mayHave(Atomics))
    return;
  bool mayFollowStore = &function != compilation.entry.function;
  rewrite(compilation.module, function, [&](Builder &builder, Value *instruction) -> Value * {
    mayFollowStore |= instruction->is(Op::Call) || instruction->is(Op::Loop) ||
                      (instruction->is(Op::Store) && instruction->operand(0)->type->space == Space::Buffer);
    if (!Atomics.contains(instruction->op))
      return nullptr;
    if (mayFollowStore)
      keepStoresBefore(compilation, builder, instruction->operand(0));
    return lowerAtomic(compilation, builder, instruction);
  });
}

} // namespace hlslc::glsl
