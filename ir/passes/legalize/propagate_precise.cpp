#include "ir/core/address.h"
#include "ir/passes/analysis/flow_index.h"
#include "ir/passes/analysis/regions.h"
#include "ir/passes/passes.h"

// A precise value depends on its operands, and on every condition that decides whether, or how often, they
// are computed. So the mark spreads from an instruction to the construct around it, from a merged value to
// its construct, and from a construct to its selector and to the terminators that name it.

namespace hlslc::ir {

static bool storesPreciseOutput(Value *instruction) {
  const Global *output = instruction->op == Op::Store ? rootOf(instruction->operand(0))->asGlobal() : nullptr;
  return output && !output->interface.elements.empty() && output->interface.elements[0].precise;
}

void propagatePrecise(PassContext &context, Function &function) {
  Values pending, sharedStores, returns;
  FlowIndex index(function, [&](Value *instruction) {
    if (context.module.options.ieeeStrict || isPrecise(*instruction) || storesPreciseOutput(instruction))
      pending.push_back(instruction);
    else if (instruction->op == Op::Store && rootOf(instruction->operand(0))->op == Op::Global)
      sharedStores.push_back(instruction);
    else if (instruction->op == Op::Return)
      returns.push_back(instruction);
  });
  // An early return decides whether anything after it is computed.
  if (!pending.empty())
    pending.append(returns);
  auto reach = [&](Value *value) { pending.push_back(value); };
  while (!pending.empty()) {
    Value *value = pending.pop_back_val();
    if (value->isLiteral() || !index.mark(value))
      continue;
    if (value->op == Op::Global) {
      for (Value *store : sharedStores)
        if (rootOf(store->operand(0)) == value)
          reach(store);
      continue;
    }
    if (Construct *owner = value->op == Op::Result ? value->target : value->parent->owner)
      reach(owner);
    if (value->op == Op::Var || value->isConstruct())
      index.forEachWriter(value, reach);
    if (!value->isInstruction())
      index.forEachIncoming(value, reach);
    else if (value->op != Op::Return)
      llvm::append_range(pending, usedOperands(value));
    if (value->isInstruction() && value->op != Op::Var && !isControl(value->effect()))
      value->flags |= FlagPrecise;
  }
  const bool keepsOps = awaitsLink(context);
  forEachInstruction(function.body, [&](Value *instruction) {
    forwardOperands(instruction);
    if (instruction->op == Op::Precise && !keepsOps)
      replace(instruction, instruction->operand(0));
  });
}

} // namespace hlslc::ir
