#include "ir/core/address.h"
#include "ir/passes/passes.h"

namespace hlslc::ir {

static bool callsOwnFunction(const Value *user) { return user->op == Op::Call && !user->callee->isExternal; }

/// Whether a function that has a body may write through one of its parameters.
static bool mayWrite(const Function &function, unsigned position) {
  bool found = false;
  forEachInstruction(function.body, [&](Value *instruction) {
    if (instruction->effect() == Effect::Write)
      for (Value *operand : instruction->operands)
        found |= rootOf(operand) == function.body.params[position] && operand->type->isRef();
  });
  return found;
}

static bool isWholeOperand(const Value *user, const Value *ref) {
  if (ref->op == Op::Var || (ref->op == Op::Param && callsOwnFunction(user)))
    return true;
  if (ref->op != Op::Global || user->op == Op::Call)
    return false;
  return ref->type->space == Space::Payload ||
         (user->op == Op::DispatchMesh && ref->type->space == Space::Workgroup);
}

/// Another library's function may end the shader, which must keep what that wrote to the payload. So this
/// copy is left for the target to make, once it has stored the IR.
static bool mayBePayload(Value *ref) {
  return ref->type->space == Space::Payload || rootOf(ref)->op == Op::Param;
}

void copyWholeOperands(PassContext &context, Function &function) {
  Module &module = context.module;
  Builder builder(module);
  forEachInstruction(function.body, [&](Value *instruction) {
    Op op = instruction->op;
    bool readsOnly = op == Op::ReportHit || op == Op::HitFromQueryAs || op == Op::DispatchMesh;
    if (!readsOnly && op != Op::Call && !PayloadOps.contains(op))
      return;
    builder.loc = instruction->loc;
    const bool isImport = op == Op::Call && instruction->callee->isExternal && context.options.mayBeLinked;
    for (Value *&ref : instruction->operands) {
      if (!ref->type->isRef() || isWholeOperand(instruction, ref) || (isImport && mayBePayload(ref)))
        continue;
      builder.insertBefore(instruction);
      Value *copy = builder.variable(ref->type->element);
      // A mesh shader cannot read its outputs.
      if (!isImport || ref->type->space != Space::Output)
        builder.store(copy, builder.load(ref));
      builder.insertBefore(instruction->next);
      const Global *global = rootOf(ref)->asGlobal();
      if (!readsOnly && !isReadOnly(ref->type->space) && !(global && global->isConstant) &&
          (!callsOwnFunction(instruction) ||
           mayWrite(*instruction->callee, &ref - instruction->operands.data())))
        builder.store(ref, builder.load(copy));
      ref = copy;
    }
  });
}

} // namespace hlslc::ir
