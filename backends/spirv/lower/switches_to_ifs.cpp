#include "backends/spirv/lower/lowerings.h"

// OpSwitch may split the lanes that take one arm by the case value that brought them there. An `if` keeps
// them together, as a wave op in that arm needs.

namespace hlslc::spirv {
namespace {

using namespace ir;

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
bool convertSwitches(Module &module, const Region &region) {
  bool found = false;
  for (Value *instruction : region) {
    bool hasWaveOp = instruction->effect() == Effect::Wave;
    if (Construct *construct = instruction->asConstruct()) {
      for (Region *inner : construct->regions)
        hasWaveOp |= convertSwitches(module, *inner);
      if (hasWaveOp && construct->is(Op::Switch))
        convertToIfChain(module, construct);
    }
    found |= hasWaveOp;
  }
  return found;
}

} // namespace

void switchesToIfs(Compilation &compilation, StagedFunction staged) {
  if (compilation.module.mayHave({Op::Switch}))
    convertSwitches(compilation.module, staged.function.body);
}

} // namespace hlslc::spirv
