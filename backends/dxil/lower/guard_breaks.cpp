// In a control-flow graph, a block that can only leave a loop is not part of it, so a driver may run it after
// the loop with the lanes of every iteration. DXC's remedy, which drivers know, is a branch on a constant
// that they cannot see through: its other edge, never taken, leads back into the loop.
#include "backends/dxil/lower/lowerings.h"
#include "ir/core/builder.h"

#include <llvm/ADT/SmallPtrSet.h>

namespace hlslc::dxil {
namespace {

class BreakGuard {
public:
  BreakGuard(ir::Module &module, ir::Function &function, ir::Global *&flag)
      : module(module), function(function), flag(flag) {}

  void run() { visit(function.body, nullptr, false); }

private:
  /// Returns whether the region holds a wave op. `afterWaveOp` says that one has run in a part of `loop` that
  /// may lie outside it in the graph.
  bool visit(ir::Region &region, ir::Construct *loop, bool afterWaveOp) {
    bool isAlwaysInLoop = loop && &region == &loop->body() && region.last->is(ir::Op::Continue);
    bool hasWaveOp = false;
    for (ir::Value *instruction : region) {
      bool isExposed = afterWaveOp || (hasWaveOp && !isAlwaysInLoop);
      if (instruction->is(ir::Op::Loop))
        hasWaveOp |= visitLoop(*instruction->asConstruct());
      else if (ir::Construct *construct = instruction->asConstruct())
        hasWaveOp |= visitBranches(*construct, loop, isExposed);
      else if (loop && isExposed && leavesLoop(instruction, loop))
        guard(instruction, *loop);
      else
        hasWaveOp |= instruction->effect() == ir::Effect::Wave;
    }
    return hasWaveOp;
  }

  bool visitLoop(ir::Construct &loop) {
    llvm::SmallPtrSet<const ir::Construct *, 8> outer = std::exchange(withinLoop, {});
    bool hasWaveOp = visit(loop.body(), &loop, false);
    hasWaveOp |= visit(loop.latch(), nullptr, false);
    withinLoop = std::move(outer);
    return hasWaveOp;
  }

  bool visitBranches(ir::Construct &construct, ir::Construct *loop, bool afterWaveOp) {
    withinLoop.insert(&construct);
    bool hasWaveOp = false;
    for (ir::Region *region : construct.regions)
      hasWaveOp |= visit(*region, loop, afterWaveOp);
    withinLoop.erase(&construct);
    return hasWaveOp;
  }

  bool leavesLoop(const ir::Value *instruction, const ir::Construct *loop) const {
    if (instruction->is(ir::Op::Continue))
      return instruction->target != loop;
    return instruction->is(ir::Op::Return) ||
           (instruction->is(ir::Op::Exit) && !withinLoop.contains(instruction->target));
  }

  ir::Value *opaqueTrue() {
    if (condition)
      return condition;
    if (!flag) {
      const ir::Type *type = module.arrayType(module.uintType(), 1);
      flag = module.createGlobal("dx.break.cond", type, ir::Space::Private);
      flag->isConstant = true;
      flag->initializer = module.zero(type);
    }
    ir::Builder prologue(module);
    prologue.insertBefore(function.body.first);
    ir::Value *zero = module.uint32(0);
    return condition = prologue.op(ir::Op::Equal, {prologue.load(prologue.element(flag, zero)), zero});
  }

  void guard(ir::Value *terminator, ir::Construct &loop) {
    ir::Value *taken = opaqueTrue();
    ir::Region &region = *terminator->parent;
    region.remove(terminator);
    ir::Builder builder(module);
    builder.loc = terminator->loc;
    builder.appendTo(region);
    ir::Construct *branch = builder.createIf(taken);
    ir::Values anything;
    for (const ir::Value *param : loop.latch().params)
      anything.push_back(module.undef(param->type));
    builder.continueLoop(&loop, anything);
    branch->thenRegion().insert(terminator, nullptr);
    builder.appendTo(branch->elseRegion());
    builder.exit(branch);
  }

  ir::Module &module;
  ir::Function &function;
  ir::Global *&flag;
  ir::Value *condition = nullptr;
  /// The open constructs inside the innermost loop.
  llvm::SmallPtrSet<const ir::Construct *, 8> withinLoop;
};

} // namespace

void guardBreaks(const Context &context, ir::Function &function, ir::Global *&condition) {
  if (context.module.mayHave({ir::Op::Loop}))
    BreakGuard(context.module, function, condition).run();
}

} // namespace hlslc::dxil
