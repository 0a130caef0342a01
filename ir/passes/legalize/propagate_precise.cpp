#include "ir/core/address.h"
#include "ir/passes/analysis/flow_index.h"
#include "ir/passes/analysis/regions.h"
#include "ir/passes/passes.h"

namespace hlslc::ir {

static bool storesPreciseOutput(Value *instruction) {
  const Global *output = instruction->op == Op::Store ? rootOf(instruction->operand(0))->asGlobal() : nullptr;
  return output && !output->interface.elements.empty() && output->interface.elements[0].precise;
}

void propagatePrecise(Module &module, Function &function) {
  Values pending, sharedStores;
  FlowIndex index(function, [&](Value *instruction) {
    if (module.options.ieeeStrict || instruction->op == Op::Precise || instruction->has(FlagPrecise) ||
        storesPreciseOutput(instruction))
      pending.push_back(instruction);
    else if (instruction->op == Op::Store && rootOf(instruction->operand(0))->op == Op::Global)
      sharedStores.push_back(instruction);
  });
  auto reach = [&](Value *value) { pending.push_back(value); };
  while (!pending.empty()) {
    Value *value = pending.pop_back_val();
    if (value->op < Op::Global || !index.mark(value))
      continue;
    if (value->op == Op::Global) {
      for (Value *store : sharedStores)
        if (rootOf(store->operand(0)) == value)
          reach(store);
    } else if (value->op == Op::Var) {
      index.forEachWriter(value, reach);
    } else if (!value->isInstruction()) {
      index.forEachIncoming(value, reach);
      // Which value is merged depends on the branch as much as on the values.
      if (value->op == Op::Result && value->target->op == Op::If)
        reach(value->target->operand(0));
    } else if (value->effect() < Effect::Structure) {
      value->flags |= FlagPrecise;
      pending.append(value->operands.begin(), value->operands.end());
    }
  }
  forEachInstruction(function.body, [](Value *instruction) {
    forwardOperands(instruction);
    if (instruction->op == Op::Precise)
      replace(instruction, instruction->operand(0));
  });
}

} // namespace hlslc::ir
