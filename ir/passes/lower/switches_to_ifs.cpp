#include "ir/passes/lower/lower.h"

#include "ir/core/builder.h"
#include "ir/passes/analysis/regions.h"

#include <llvm/ADT/SetVector.h>

namespace hlslc::ir {
namespace {

/// Makes `construct`, a Switch, a Block that tests for each arm in turn.
void convertToIfChain(Module &module, Construct *construct) {
  Region &fallback = *construct->regions.back();
  Builder builder(module);
  builder.loc = construct->loc;
  Value *start = fallback.first, *selector = construct->operand(0);
  // Those are the default arm's alone.
  const DebugId records = std::exchange(start->records, 0);
  for (Region *arm : construct->regions.drop_back()) {
    builder.insertBefore(start);
    Value *matches = nullptr;
    for (uint64_t bits : arm->cases) {
      Value *equal = builder.op(Op::Equal, {selector, module.constant(selector->type, bits)});
      matches = matches ? builder.op(Op::Or, {matches, equal}) : equal;
    }
    Construct *test = builder.createIf(matches ? matches : module.boolean(false));
    moveInstructions(arm->first, nullptr, test->thenRegion(), nullptr);
    builder.appendTo(test->elseRegion());
    builder.exit(test);
  }
  start->records = records;
  module.changeOp(construct, Op::Block);
  construct->imm = 0;
  construct->operands = {};
  construct->regions = construct->regions.take_back();
}

/// A function that is not there may have one.
bool reachesWaveOp(const Function *called) {
  llvm::SmallSetVector<const Function *, 4> reached;
  reached.insert(called);
  bool found = false;
  for (size_t next = 0; next < reached.size() && !found; ++next) {
    found = reached[next]->isExternal;
    forEachInstruction(reached[next]->body, [&](const Value *instruction) {
      found |= instruction->effect() == Effect::Wave;
      if (instruction->is(Op::Call))
        reached.insert(instruction->callee);
    });
  }
  return found;
}

/// Returns whether the region has a wave op. Its calls count only within a switch.
bool convertSwitches(Module &module, const Region &region, bool isInSwitch,
                     llvm::function_ref<bool(const Construct &)> isRefused) {
  bool found = false;
  for (Value *instruction : region) {
    bool hasWaveOp =
        instruction->effect() == Effect::Wave ||
        (isInSwitch && !found && instruction->is(Op::Call) && reachesWaveOp(instruction->callee));
    if (Construct *construct = instruction->asConstruct()) {
      for (Region *inner : construct->regions)
        hasWaveOp |= convertSwitches(module, *inner, isInSwitch || construct->is(Op::Switch), isRefused);
      if (construct->is(Op::Switch) && (hasWaveOp || (isRefused && isRefused(*construct))))
        convertToIfChain(module, construct);
    }
    found |= hasWaveOp;
  }
  return found;
}

} // namespace

void switchesToIfs(Module &module, Function &function,
                   llvm::function_ref<bool(const Construct &)> isRefused) {
  if (module.mayHave({Op::Switch}))
    convertSwitches(module, function.body, false, isRefused);
}

} // namespace hlslc::ir
