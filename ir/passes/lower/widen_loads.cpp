#include "ir/passes/analysis/memory.h"
#include "ir/passes/lower/lower.h"

#include <llvm/ADT/DenseMap.h>

// The optimiser loads only the components that are used. In many targets each such load spells its whole
// path, so where a region reads several parts of one vector or matrix, one load and some extracts are
// shorter. Drivers drop the components that nothing uses.

namespace hlslc::ir {
namespace {

bool isReadOnlyLoad(const Module &module, const Value *instruction) {
  return isInvariantLoad(module, instruction) && isReadOnly(instruction->operand(0)->type->space);
}

/// The vector or matrix that `ref` is a fixed part of, or null.
Value *wholeOf(const Value *ref) {
  if (!ref->is(Op::Element) || !ref->operand(1)->is(Op::Constant))
    return nullptr;
  const Type *type = ref->operand(0)->type->element;
  return (type->isVector() || type->isProperMatrix()) && ref->operand(1)->bits < type->count ? ref->operand(0)
                                                                                             : nullptr;
}

class LoadWidening {
public:
  void count(Value *load) {
    for (Value *ref = load->operand(0); ref && ++reads[{ref, load->parent}] == 1;)
      ref = wholeOf(ref);
  }

  Value *read(Builder &builder, Value *ref, const Region *region) {
    if (Value *known = loaded.lookup({ref, region}))
      return known;
    Value *value = isWorthWidening(ref, region)
                       ? builder.extract(read(builder, wholeOf(ref), region), ref->operand(1)->bits)
                       : builder.load(ref);
    return loaded[{ref, region}] = value;
  }

  bool isWorthWidening(const Value *ref, const Region *region) const {
    Value *whole = wholeOf(ref);
    return whole && (reads.lookup({whole, region}) > 1 || isWorthWidening(whole, region));
  }

private:
  using Key = std::pair<const Value *, const Region *>;
  llvm::DenseMap<Key, unsigned> reads; ///< Of the ref itself, and of how many of its parts.
  llvm::DenseMap<Key, Value *> loaded;
};

} // namespace

void widenLoads(Module &module, Function &function) {
  if (!module.mayHave({Op::Element}))
    return;
  LoadWidening widening;
  forEachInstruction(function.body, [&](Value *instruction) {
    if (isReadOnlyLoad(module, instruction))
      widening.count(instruction);
  });
  Builder builder(module);
  forEachInstruction(function.body, [&](Value *instruction) {
    forwardOperands(instruction);
    if (!isReadOnlyLoad(module, instruction) ||
        !widening.isWorthWidening(instruction->operand(0), instruction->parent))
      return;
    builder.insertBefore(instruction);
    builder.loc = instruction->loc;
    instruction->replacement = widening.read(builder, instruction->operand(0), instruction->parent);
    instruction->parent->remove(instruction);
  });
}

} // namespace hlslc::ir
