#include "ir/core/value_map.h"
#include "ir/passes/analysis/regions.h"
#include "ir/passes/passes.h"

namespace hlslc::ir {
namespace {

/// Assumes that no merge has a value yet, and lets values flow until nothing changes. Each merge changes at
/// most twice.
class ConstantPropagation {
public:
  void run(Function &function) {
    forEachInstruction(function.body, [&](Value *instruction) {
      if (instruction->op == Op::Select)
        for (Value *choice : instruction->operands.drop_front())
          connect(choice, instruction);
      forEachPassedValue(instruction, [&](Value *passed, Value *receiver) { connect(passed, receiver); });
    });
    while (!changed.empty()) {
      Value *merge = changed.pop_back_val();
      State state = states[merge];
      for (uint32_t link = state.lastLink; link != 0; link = links[link - 1].previous)
        receive(links[link - 1].to, state.constant);
    }
    llvm::erase_if(merges, [&](Value *merge) { return !states[merge].constant; });
    for (Value *merge : merges) {
      merge->replacement = states[merge].constant;
      if (merge->isInstruction())
        merge->parent->remove(merge);
    }
    if (!merges.empty())
      forEachInstruction(function.body, forwardOperands);
  }

private:
  struct State {
    bool hasValue = false;
    Value *constant = nullptr; ///< Null once it varies.
    uint32_t lastLink = 0;     ///< From 1: the merges that it feeds.
  };
  struct Link {
    Value *to;
    uint32_t previous;
  };

  static bool isMerge(const Value *value) {
    return value->op == Op::Result || value->op == Op::Select ||
           (value->op == Op::Param && value->parent->owner);
  }

  void connect(Value *value, Value *merge) {
    if (isMerge(value)) {
      links.push_back({merge, states[value].lastLink});
      states[value].lastLink = links.size();
    } else if (value->op != Op::Undef) {
      receive(merge, value->isConstant() ? value : nullptr);
    }
  }

  void receive(Value *merge, Value *constant) {
    State &state = states[merge];
    if (state.hasValue && (state.constant == constant || !state.constant))
      return;
    if (!state.hasValue && constant)
      merges.push_back(merge);
    state.constant = state.hasValue ? nullptr : constant;
    state.hasValue = true;
    changed.push_back(merge);
  }

  ValueMap<State> states;
  std::vector<Link> links;
  Values changed;
  /// Those that have been constant.
  Values merges;
};

} // namespace

void propagateConstants(PassContext &, Function &function) { ConstantPropagation().run(function); }

} // namespace hlslc::ir
