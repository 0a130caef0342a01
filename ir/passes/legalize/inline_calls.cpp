#include "ir/passes/rewrite/cloner.h"

#include <fmt/core.h>

namespace hlslc::ir {
namespace {

class CallGraphWalk {
public:
  CallGraphWalk(PassContext &context, llvm::function_ref<void(Value *)> inspect)
      : context(context), inspect(inspect), states(context.module.functionCount()) {}

  void visit(Function &function) {
    if (states[function.id] != State::Unseen)
      return;
    states[function.id] = State::Open;
    forEachInstruction(function.body, [&](Value *instruction) {
      inspect(instruction);
      if (instruction->op != Op::Call)
        return;
      if (states[instruction->callee->id] == State::Open)
        context.diagnostics.error(
            instruction->loc,
            fmt::format("recursive functions are not allowed: '{}' calls itself", instruction->callee->name));
      visit(*instruction->callee);
    });
    states[function.id] = State::Done;
    order.push_back(&function);
  }

  std::vector<Function *> order;

private:
  enum class State : uint8_t { Unseen, Open, Done };
  PassContext &context;
  llvm::function_ref<void(Value *)> inspect;
  std::vector<State> states;
};

} // namespace

std::vector<Function *> orderFunctions(PassContext &context, llvm::ArrayRef<Function *> roots,
                                       llvm::function_ref<void(Value *)> inspect) {
  CallGraphWalk walk(context, inspect);
  for (Function *root : roots)
    walk.visit(*root);
  return std::move(walk.order);
}

void inlineCalls(PassContext &context, Function &function) {
  Region original = function.body;
  function.body.first = function.body.last = nullptr;
  Cloner cloner(context);
  cloner.builder.appendTo(function.body);
  cloner.cloneInstructions(original);
}

} // namespace hlslc::ir
