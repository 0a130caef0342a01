#include "ir/passes/analysis/memory.h"

#include "ir/core/address.h"

namespace hlslc::ir {

static bool isInvariant(const Module &module, const Type *handle) {
  if (!handle->isResource())
    return false;
  const ResourceAttributes &resource = *handle->resource;
  return resource.resourceClass == ResourceClass::SRV ? !module.options.resourcesMayAlias
                                                      : !resource.isWritable();
}

bool isInvariantRead(const Module &module, const Prototype &read) {
  if (read.effect() != Effect::Read || read.operands.empty())
    return false;
  const Type *source = read.operands[0]->type;
  if (!source->isRef())
    return isInvariant(module, source);
  if (source->space == Space::ReadOnlyBuffer && module.options.resourcesMayAlias) {
    const Value *root = rootOf(read.operands[0]);
    return root->family() == OpFamily::ResourceRef && isInvariant(module, root->operand(0)->type);
  }
  if (source->space != Space::Private)
    return isReadOnly(source->space);
  const Global *global = rootOf(read.operands[0])->asGlobal();
  return global && global->isConstant;
}

bool isSteady(Value *root) {
  if (const Global *global = root->asGlobal())
    return !global->spirvStorageClass && global->decorations.empty();
  if (root->op != Op::RecordRef && root->op != Op::RawRef)
    return root->op == Op::Var;
  const Global *resource = resourceOf(root->operand(0));
  return resource && !resource->resource.coherent;
}

bool readsSharedMemory(const Module &module, const Value &instruction) {
  // That is how targets mark the reads that must not be merged.
  if (instruction.op == Op::Target && instruction.effect() == Effect::Volatile)
    return true;
  if (instruction.effect() != Effect::Read || instruction.operands.empty() ||
      isInvariantRead(module, Prototype::of(&instruction, instruction.operands)))
    return false;
  Value *source = instruction.operand(0);
  if (!source->type->isRef() || source->type->layout || source->type->space == Space::Workgroup)
    return true;
  // A ref parameter may stand for any memory.
  return !isSteady(rootOf(source));
}

} // namespace hlslc::ir
