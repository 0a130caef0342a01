#include "ir/passes/lower/lower.h"

#include "ir/core/builder.h"

namespace hlslc::ir {
namespace {

/// Makes `construct`, a Switch, a Block that tests for each arm in turn.
void convertToIfChain(Module &module, Construct *construct) {
  auto moveInstructions = [](Region &from, Region &to, Value *position) {
    for (Value *instruction : from) {
      from.remove(instruction);
      to.insert(instruction, position);
    }
  };
  Region &fallback = *construct->regions.back();
  Builder builder(module);
  builder.loc = construct->loc;
  Value *start = fallback.first, *selector = construct->operand(0);
  for (Region *arm : construct->regions.drop_back()) {
    builder.insertBefore(start);
    Value *matches = nullptr;
    for (uint64_t bits : arm->cases) {
      Value *equal = builder.op(Op::Equal, {selector, module.constant(selector->type, bits)});
      matches = matches ? builder.op(Op::Or, {matches, equal}) : equal;
    }
    Construct *test = builder.createIf(matches ? matches : module.boolean(false));
    moveInstructions(*arm, test->thenRegion(), nullptr);
    builder.appendTo(test->elseRegion());
    builder.exit(test);
  }
  module.changeOp(construct, Op::Block);
  construct->imm = 0;
  construct->operands = {};
  construct->regions = construct->regions.take_back();
}

/// Returns whether the region has a wave op.
bool convertSwitches(Module &module, const Region &region,
                     llvm::function_ref<bool(const Construct &)> isRefused) {
  bool found = false;
  for (Value *instruction : region) {
    bool hasWaveOp = instruction->effect() == Effect::Wave;
    if (Construct *construct = instruction->asConstruct()) {
      for (Region *inner : construct->regions)
        hasWaveOp |= convertSwitches(module, *inner, isRefused);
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
    convertSwitches(module, function.body, isRefused);
}

} // namespace hlslc::ir
