#include "ir/passes/passes.h"

#include <fmt/core.h>

namespace hlslc::ir {
namespace {

/// Depth first, with a stack of its own, as a chain of calls can be of any length.
class CallGraphWalk {
public:
  explicit CallGraphWalk(PassContext &context) : context(context), states(context.module.functionCount()) {}

  void visit(Function &root) {
    enter(root);
    while (!open.empty()) {
      auto &[function, calls] = open.back();
      if (calls.empty()) {
        states[function->id] = State::Done;
        order.push_back(function);
        open.pop_back();
        continue;
      }
      const Value *call = calls.pop_back_val();
      if (states[call->callee->id] == State::Open)
        context.diagnostics.error(
            call->loc,
            fmt::format("'{}' is recursive, and a shader has no stack for that; write it as a loop",
                        call->callee->name));
      enter(*call->callee);
    }
  }

  std::vector<Function *> order;

private:
  enum class State : uint8_t { Unseen, Open, Done };

  void enter(Function &function) {
    if (states[function.id] != State::Unseen)
      return;
    states[function.id] = State::Open;
    Values &calls = open.emplace_back(&function, Values()).second;
    forEachInstruction(function.body, [&](Value *instruction) {
      context.hasPrecise |= isPrecise(*instruction);
      context.hasAggregateVariables |=
          instruction->op == Op::Var && instruction->type->element->isAggregate();
      if (instruction->op == Op::Call)
        calls.push_back(instruction);
    });
    std::reverse(calls.begin(), calls.end());
  }

  PassContext &context;
  std::vector<State> states;
  /// Each function with the calls that are yet to be followed, last first.
  std::vector<std::pair<Function *, Values>> open;
};

} // namespace

std::vector<Function *> rootsOf(const Module &module) {
  std::vector<Function *> roots;
  for (const EntryPoint &entry : module.entryPoints)
    for (Function *function : {entry.function, entry.patchConstantFunction})
      if (function)
        roots.push_back(function);
  llvm::copy_if(module.functions, std::back_inserter(roots),
                [](Function *function) { return function->isExported; });
  return roots;
}

void orderFunctions(PassContext &context) {
  CallGraphWalk walk(context);
  for (Function *root : rootsOf(context.module))
    walk.visit(*root);
  context.module.functions = std::move(walk.order);
  context.folding.awaitsPrecise |= context.hasPrecise;
  context.isOrdered = true;
}

} // namespace hlslc::ir
