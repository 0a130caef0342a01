#include "ir/passes/analysis/regions.h"
#include "ir/passes/passes.h"

namespace hlslc::ir {

/// The body becomes a Block that each Continue exits, followed by the latch's code.
static void emptyLatch(Module &module, Construct &loop) {
  Region &body = loop.body(), &latch = loop.latch();
  Construct *turn = module.createConstruct(Op::Block, {}, 1);
  turn->loc = loop.loc;
  moveInstructions(body.first, nullptr, turn->body(), nullptr);
  body.insert(turn, nullptr);
  for (Value *param : std::exchange(latch.params, {}))
    param->replacement = module.addResult(turn, param->type);
  Value *next = latch.last;
  moveInstructions(latch.first, next, body, nullptr);
  forEachInstruction(body, [&](Value *instruction) {
    forwardOperands(instruction);
    if (instruction->op == Op::Continue && instruction->target == &loop) {
      module.changeOp(instruction, Op::Exit);
      instruction->target = turn;
    }
  });

  forwardOperands(next);
  Builder builder(module);
  builder.loc = next->loc;
  builder.appendTo(body);
  builder.continueLoop(&loop, next->operands);
  for (Value *&operand : next->operands)
    operand = module.addParam(latch, operand->type);
}

void emptyLatches(Module &module) {
  static constexpr OpSet ShaderEndingOps = {Op::IgnoreHit, Op::AcceptHitAndEndSearch};
  if (!module.mayHave(ShaderEndingOps))
    return;
  std::vector<bool> endingFunctions(module.functionCount());
  auto mayEndShader = [&](const Region &region) {
    bool found = false;
    forEachInstruction(region, [&](Value *instruction) {
      found |= ShaderEndingOps.contains(instruction->op) ||
               (instruction->op == Op::Call && endingFunctions[instruction->callee->id]);
    });
    return found;
  };
  for (Function *function : module.functions) {
    if (!mayEndShader(function->body))
      continue;
    endingFunctions[function->id] = true;
    forEachInstruction(function->body, [&](Value *instruction) {
      if (instruction->op == Op::Loop && mayEndShader(instruction->asConstruct()->latch()))
        emptyLatch(module, *instruction->asConstruct());
    });
  }
}

} // namespace hlslc::ir
