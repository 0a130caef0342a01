// Before shader model 6.6, a helper is a lane that has no coverage or that was discarded.
#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/lower/lowerings.h"
#include "ir/passes/lowerings.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::dxil {
namespace {

bool asksForHelpers(const ir::Function *function) {
  bool isAsked = false;
  ir::forEachInstruction(function->body,
                         [&](ir::Value *instruction) { isAsked |= instruction->is(ir::Op::IsHelperLane); });
  return isAsked;
}

/// A variable that starts as the pixel's coverage; null if the shader has no use for one.
ir::Value *declareLiveCoverage(const Translation &translation, const Routine &routine) {
  ir::Module &module = translation.module;
  const bool isShared = !translation.isLibrary() && module.functions.size() > 1;
  const bool isAsked =
      isShared ? llvm::any_of(module.functions, asksForHelpers) : asksForHelpers(&routine.function);
  if (routine.stage() != ir::Stage::Pixel || !isAsked)
    return nullptr;
  ir::Builder prologue(module);
  prologue.insertBefore(routine.function.body.first);
  ir::Value *variable = isShared ? module.createGlobal("dx.coverage", module.uintType(), ir::Space::Private)
                                 : prologue.variable(module.uintType());
  prologue.store(variable, emitCall(prologue, Op::Coverage));
  return variable;
}

} // namespace

void trackHelperLanes(const Translation &translation) {
  ir::Module &module = translation.module;
  if (translation.hasShaderModel(6) || !module.mayHave({ir::Op::IsHelperLane}))
    return;
  ir::Value *zero = module.uint32(0);
  ir::Value *coverage = nullptr;
  for (const Routine &routine : translation.routines()) {
    // A library function cannot know its caller's coverage.
    if (!routine.shader)
      continue;
    if (routine.entry)
      coverage = declareLiveCoverage(translation, routine);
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
