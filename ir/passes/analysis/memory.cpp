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

bool isFixedPart(const Value *ref) {
  return ref->op == Op::Member || ref->op == Op::Base ||
         (ref->op == Op::Element && ref->operand(1)->op == Op::Constant &&
          ref->operand(1)->bits < ref->operand(0)->type->element->count);
}

bool isFixedInput(const Value *value) {
  if (value->op == Op::Load && !value->has(FlagSparse))
    value = value->operand(0);
  while (isFixedPart(value))
    value = value->operand(0);
  if (value->op == Op::BlockRef)
    value = value->operand(0);
  if (value->op == Op::Handle)
    return value->operand(1)->isNone() && value->type->resource->resourceClass == ResourceClass::CBV;
  const Global *global = value->asGlobal();
  return global && (global->space() == Space::Input || global->space() == Space::SpecConstant) &&
         !global->spirvStorageClass && global->decorations.empty();
}

bool readsNamedRecord(const Value *value) {
  if (value->op != Op::Load || value->has(FlagSparse) ||
      value->operand(0)->type->space != Space::ReadOnlyBuffer)
    return false;
  const Value *ref = value->operand(0);
  while (isFixedPart(ref))
    ref = ref->operand(0);
  return ref->op == Op::RecordRef || ref->op == Op::RawRef;
}

std::optional<unsigned> speculationCost(const Value &instruction) {
  const Op op = instruction.op;
  if (readsNamedRecord(&instruction))
    return instruction.type->isNumeric() ? 3 : 0;
  if (instruction.effect() != Effect::Pure)
    return isFixedInput(&instruction) ? std::optional<unsigned>(instruction.type->isNumeric()) : std::nullopt;
  if (op == Op::Construct || op == Op::Extract || op == Op::Bitcast || instruction.type->isRef())
    return 0;
  // SPIR-V leaves a division by zero undefined altogether.
  if ((op == Op::Div || op == Op::Rem) && instruction.type->isInteger() &&
      !instruction.operand(1)->isConstant())
    return std::nullopt;
  return instruction.type->leafCount * (opInfo(op).isSlow ? 4 : 1);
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
