#include "ir/passes/analysis/regions.h"
#include "ir/passes/optimize.h"
#include "ir/passes/optimize/forward_loads.h"
#include "ir/passes/passes.h"
#include "ir/passes/rewrite/tidy_control_flow.h"

namespace hlslc::ir {
namespace {

constexpr unsigned MaxWalks = 4;

/// One walk of a function, in program order. The optimisations share it, as each exposes work for the others.
class Simplifier {
public:
  Simplifier(Module &module, FoldOptions options) : builder(module, options), tidier(builder) {}

  /// Returns whether another walk would find more.
  bool run(Function &function) {
    builder.expect(function.sizeHint);
    visitRegion(function.body);
    return tidier.wantsAnotherWalk;
  }

private:
  void visitRegion(Region &region) {
    for (Value *instruction : region) {
      forwardOperands(instruction);
      if (instruction->op == Op::If || instruction->op == Op::Select)
        applyKnownCondition(*instruction);
      if (instruction->isTerminator()) {
        tidier.noteTerminator(instruction);
        loads.keepStores();
      } else if (!instruction->isConstruct()) {
        visitInstruction(instruction);
      } else if (!visitConstruct(*instruction->asConstruct())) {
        return;
      }
    }
  }

  void visitInstruction(Value *instruction) {
    Value *simpler = builder.revisit(instruction);
    if (simpler == instruction)
      simpler = builder.options.has(ForwardLoads) ? loads.visit(instruction) : nullptr;
    else if (instruction->effect() == Effect::Write)
      loads.forget();
    if (simpler)
      replace(instruction, simpler);
  }

  bool visitConstruct(Construct &construct) {
    tidier.enter(construct);
    if (construct.op == Op::Loop) {
      loads.forget();
      builder.passLoopBoundary();
      visitRegion(construct.body());
      if (tidier.leaveBody(construct))
        visitRegion(construct.latch());
      builder.passLoopBoundary();
      return tidier.leave(construct);
    }
    Value *condition =
        construct.op == Op::If && builder.options.has(UseKnownConditions) ? construct.operand(0) : nullptr;
    for (Region *region : construct.regions) {
      if (condition)
        knownConditions[condition] = {region, region == &construct.thenRegion()};
      visitRegion(*region);
    }
    // After a guard, its condition is what lets control go on.
    for (Region *arm : construct.regions)
      if (condition && arm->last->target != &construct && !holdsConstructs(*arm))
        knownConditions[condition] = {construct.parent, arm != &construct.thenRegion()};
    return tidier.leave(construct);
  }

  void applyKnownCondition(Value &choice) {
    auto known = knownConditions.find(choice.operand(0));
    if (known != knownConditions.end() && encloses(known->second.first, choice.parent))
      choice.operands[0] = builder.module.boolean(known->second.second);
  }

  FoldingBuilder builder;
  ControlFlowTidier tidier;
  LoadForwarder loads;
  /// A region in the rest of which a condition has a known value.
  llvm::DenseMap<Value *, std::pair<Region *, bool>> knownConditions;
};

} // namespace

void simplify(Module &module, Function &function, FoldOptions options) {
  if (function.isExternal)
    return;
  bool wantsMore = true;
  for (unsigned walk = 0; wantsMore && walk < MaxWalks; ++walk) {
    wantsMore = Simplifier(module, options).run(function);
    removeDeadCode(module, function);
  }
}

void simplify(Module &module, Function &function, llvm::function_ref<bool(Op)> canEmit) {
  simplify(module, function, FoldOptions::of(module, canEmit));
}

} // namespace hlslc::ir
