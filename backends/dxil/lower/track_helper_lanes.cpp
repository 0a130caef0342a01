// Before shader model 6.6, a helper is a lane that has no coverage or that was discarded.
#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/lower/lowerings.h"
#include "ir/passes/lowerings.h"

namespace hlslc::dxil {
namespace {

/// A variable that starts as the pixel's coverage; null if the function has no use for one.
ir::Value *declareLiveCoverage(ir::Module &module, const Routine &routine) {
  bool isAsked = false;
  ir::forEachInstruction(routine.function.body,
                         [&](ir::Value *instruction) { isAsked |= instruction->is(ir::Op::IsHelperLane); });
  if (!isAsked || routine.stage() != ir::Stage::Pixel)
    return nullptr;
  ir::Builder prologue(module);
  prologue.insertBefore(routine.function.body.first);
  ir::Value *variable = prologue.variable(module.uintType());
  prologue.store(variable, emitCall(prologue, Op::Coverage));
  return variable;
}

} // namespace

void trackHelperLanes(const Translation &translation) {
  ir::Module &module = translation.module;
  if (translation.hasShaderModel(6) || !module.mayHave({ir::Op::IsHelperLane}))
    return;
  ir::Value *zero = module.uint32(0);
  for (const Routine &routine : translation.routines()) {
    // A library function cannot know its caller's coverage.
    if (!routine.entry)
      continue;
    ir::Value *coverage = declareLiveCoverage(module, routine);
    ir::rewrite(module, routine.function, [&](ir::Builder &builder, ir::Value *instruction) -> ir::Value * {
      if (instruction->is(ir::Op::IsHelperLane))
        return coverage ? builder.op(ir::Op::Equal, {builder.load(coverage), zero}) : module.boolean(false);
      if (coverage && instruction->is(ir::Op::Discard))
        builder.store(coverage, builder.select(instruction->operand(0), zero, builder.load(coverage)));
      return nullptr;
    });
  }
}

} // namespace hlslc::dxil
