#include "ir/passes/optimize/forward_loads.h"

#include "ir/core/address.h"
#include "ir/passes/analysis/memory.h"
#include "ir/passes/analysis/regions.h"

namespace hlslc::ir {

static bool isVariable(const Value *root) { return root->op == Op::Var || root->op == Op::Global; }

void LoadForwarder::noteStore(Value &store, Value *memory) {
  Contents &known = contents[store.operand(0)];
  if (known.store && known.store->parent == store.parent &&
      known.time > std::max({forgottenAt, keptAt, readAt.lookup(memory)})) {
    store.parent->remove(known.store);
    store.parent->debug->markStale(memory);
  }
  known = {store.operand(1), store.parent, now, &store};
}

Value *LoadForwarder::visit(Value *instruction) {
  if (instruction->op != Op::Load && instruction->op != Op::Store) {
    if (instruction->effect() == Effect::Write)
      forget();
    else if (instruction->effect() == Effect::Read && instruction->op == Op::Target)
      keepStores();
    return nullptr;
  }
  Value *ref = instruction->operand(0), *root = rootOf(ref);
  // A ref parameter may stand for any memory.
  if (root->op == Op::Param) {
    instruction->op == Op::Store ? forget() : keepStores();
    return nullptr;
  }
  Value *memory = isVariable(root) ? root : nullptr;
  if (instruction->op == Op::Store) {
    writtenAt[memory] = ++now;
    // A buffer drops a store that is out of range, so what was stored may not be what is there.
    if (memory && isSteady(root))
      noteStore(*instruction, memory);
    return nullptr;
  }
  if (isReadOnly(ref->type->space) || instruction->has(FlagSparse) || !isSteady(root))
    return nullptr;
  Contents &known = contents[ref];
  if (known.value && known.time >= std::max(forgottenAt, writtenAt.lookup(memory)) &&
      encloses(known.scope, instruction->parent))
    return known.value;
  known = {instruction, instruction->parent, readAt[memory] = ++now};
  return nullptr;
}

} // namespace hlslc::ir
