#include "ir/passes/forward_loads.h"

#include "ir/core/address.h"
#include "ir/passes/regions.h"

namespace hlslc::ir {

static bool isVariable(const Value *root) { return root->op == Op::Var || root->op == Op::Global; }

/// Whether only this shader's own instructions, as far as it may tell, change the memory.
static bool isSteady(Value *root) {
  if (const Global *global = root->asGlobal())
    return !global->spirvStorageClass && global->decorations.empty();
  if (root->op != Op::RecordRef && root->op != Op::RawRef)
    return root->op == Op::Var;
  const Global *resource = resourceOf(root->operand(0));
  return resource && !resource->resource.coherent;
}

Value *LoadForwarder::visit(Value *instruction) {
  if (instruction->op != Op::Load && instruction->op != Op::Store) {
    if (instruction->effect() == Effect::Write)
      forget();
    return nullptr;
  }
  Value *ref = instruction->operand(0), *root = rootOf(ref);
  Value *memory = isVariable(root) ? root : nullptr;
  if (instruction->op == Op::Store) {
    writtenAt[memory] = ++now;
    // A buffer drops a store that is out of range, so what was stored may not be what is there.
    if (memory && isSteady(root))
      contents[ref] = {instruction->operand(1), instruction->parent, now};
    return nullptr;
  }
  if (isReadOnly(ref->type->space) || instruction->has(FlagSparse) || !isSteady(root))
    return nullptr;
  Contents &known = contents[ref];
  if (known.value && known.time >= std::max(forgottenAt, writtenAt.lookup(memory)) &&
      encloses(known.scope, instruction->parent))
    return known.value;
  known = {instruction, instruction->parent, ++now};
  return nullptr;
}

} // namespace hlslc::ir
