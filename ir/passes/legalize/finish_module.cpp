#include "ir/core/address.h"
#include "ir/core/debug_records.h"
#include "ir/evaluate/evaluate.h"
#include "ir/passes/analysis/regions.h"
#include "ir/passes/passes.h"
#include "ir/verify/stage_rules.h"

#include <fmt/core.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {
namespace {

uint64_t scalarsIn(const Value *value) { return value->type->isNumeric() ? value->type->leafCount : 1; }

/// About how many instructions a target that has only scalars makes of it.
uint64_t scalarSize(const Value &instruction) {
  if (instruction.op == Op::Construct || instruction.op == Op::Extract)
    return 1;
  // No target touches the other components of a long vector.
  if ((instruction.op == Op::Insert || instruction.op == Op::ExtractDynamic) &&
      instruction.operand(0)->type->isLongVector())
    return 2;
  uint64_t widest = scalarsIn(&instruction), total = 1;
  for (const Value *operand : instruction.operands) {
    widest = std::max(widest, scalarsIn(operand));
    total += scalarsIn(operand);
  }
  // Each value that goes to a merge is as good as a move.
  return isControl(instruction.effect()) ? total : widest * opInfo(instruction.op).steps;
}

/// Unrolling leaves indices past the end in turns that a condition skips, and validators refuse them.
void keepIndexInRange(PassContext &context, Value &handle, bool isConditional) {
  const Global &resource = *handle.operand(0)->asGlobal();
  const uint64_t count = resource.descriptorCount();
  Value *&index = handle.operands[1];
  if (index->op != Op::Constant || count == 0 || index->bits < count)
    return;
  if (!isConditional)
    context.diagnostics.error(handle.loc,
                              fmt::format("index {} is out of bounds for '{}', which has {} elements",
                                          index->bits, resource.name, count));
  index = context.module.uint32(count - 1);
}

/// What the finished functions hold.
struct Contents {
  OpSet ops;
  llvm::DenseSet<const Value *> globals;
};

void finishFunction(PassContext &context, Function &function, Contents &contents) {
  Value *firstCode = nullptr;
  bool mayHaveReturned = false;
  forEachInstruction(function.body, [&](Value *instruction) {
    // Paid for here, so that targets need no limit of their own.
    context.spend(scalarSize(*instruction) * 8, instruction->loc,
                  "splitting vectors and formulas into scalar operations");
    contents.ops.add(instruction->op);
    const size_t usedCount = usedOperands(instruction).size();
    for (auto [position, operand] : llvm::enumerate(instruction->operands)) {
      if (operand->op == Op::Global)
        contents.globals.insert(operand);
      else if (position < usedCount || operand->op != Op::Undef)
        operand = withoutUndef(context.module, operand);
    }
    if (!firstCode && instruction->op != Op::Var)
      firstCode = instruction;
    else if (firstCode && instruction->op == Op::Var)
      moveBefore(instruction, firstCode);
    mayHaveReturned |= instruction->op == Op::Return;
    if (instruction->op == Op::Handle)
      keepIndexInRange(context, *instruction, mayHaveReturned || instruction->parent->owner);
    if (instruction->op == Op::CounterIncrement || instruction->op == Op::CounterDecrement)
      if (Global *resource = resourceOf(instruction->operand(0)))
        resource->resource.hasCounter = true;
  });
}

} // namespace

void finishModule(PassContext &context) {
  Module &module = context.module;
  // Folding may have dropped a function's last call.
  if (module.keepsFunctions)
    orderFunctions(context);
  checkStages(module, context.diagnostics);
  Contents contents;
  for (Function *function : module.functions)
    finishFunction(context, *function, contents);
  module.narrowOps(contents.ops);
  llvm::erase_if(module.globals, [&](Global *global) {
    bool isUsed = contents.globals.contains(global);
    if (global->space() == Space::Resource)
      global->resource.used = isUsed;
    if (isUsed && global->initializer)
      global->initializer = withoutUndef(module, global->initializer);
    bool isDroppable = global->space() == Space::Private || global->space() == Space::Workgroup;
    return isDroppable && !isUsed && !global->spirvStorageClass;
  });
  settleRecords(module);
  module.isOptimized = true;
}

} // namespace hlslc::ir
