// Where each value of a function is written. The three parts of buildStatements share it.
#pragma once

#include "backends/api/text/statements.h"
#include "ir/core/value_map.h"

namespace hlslc::text {

enum class Placing : uint8_t {
  Statement, ///< Where it stands.
  Inline,    ///< Within its one user.
  Repeated,  ///< Within each of its users.
};

struct FunctionPlan {
  /// Where an expression is evaluated.
  struct Site {
    const ir::Region *region = nullptr;
    uint32_t epoch = 0;         ///< Counts the effects and the constructs before it.
    bool isConditional = false; ///< Within an operand that the language may skip.
  };
  struct Entry {
    uint32_t position = 0; ///< In `instructions`.
    uint32_t end = 0;      ///< The position of a construct's last terminator.
    uint32_t epoch = 0;
    uint32_t uses = 0;
    uint32_t length = 0; ///< Of its expression, roughly in words.
    Placing placing = Placing::Statement;
    bool needsName = false;
    const ir::Value *user = nullptr; ///< With `site`, of its first use.
    Site site;
    Variable *variable = nullptr; ///< Of a merge.
  };

  std::vector<ir::Value *> instructions; ///< In order, a construct before its regions.
  ir::ValueMap<Entry> entries;
  /// The variables to declare just before each construct.
  llvm::DenseMap<const ir::Value *, llvm::SmallVector<const Variable *, 2>> declarations;

  /// Visits the merges that are read in evaluating `value` where it is used.
  void forEachMergeRead(ir::Value *value, llvm::function_ref<void(ir::Value *)> visit);
};

/// A construct's result, or a loop's parameter.
inline bool isMerge(const ir::Value *value) {
  return value->is(ir::Op::Result) || (value->is(ir::Op::Param) && value->parent->owner);
}

inline ir::Construct *constructOf(const ir::Value *merge) {
  return merge->is(ir::Op::Result) ? merge->target : merge->parent->owner;
}

/// Numbers the instructions, and decides which are written within others.
void planExpressions(FunctionPlan &plan, Translation &translation, ir::Function &function);
/// Then gives each merge a variable, and each variable a place to be declared.
void planVariables(FunctionPlan &plan, std::deque<Variable> &variables);

} // namespace hlslc::text
