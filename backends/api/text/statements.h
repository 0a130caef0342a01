// A function as the statements that a person would write. Expressions stay IR values.
#pragma once

#include "backends/api/text/lowerings.h"

#include <deque>

namespace hlslc::text {

/// A variable that stands for results of constructs and parameters of loops whose lives do not overlap.
struct Variable {
  const ir::Type *type = nullptr;
  llvm::SmallVector<ir::Value *, 2> values;
};

struct Statement;
using Statements = std::vector<Statement>;

struct Statement {
  enum class Kind : uint8_t {
    Let,     ///< Names `value`, which never changes; or declares it, if it is a Var.
    Declare, ///< Declares `variable`, with `value` if there is one.
    Assign,  ///< Sets `variable` to `value`.
    Effect,  ///< Runs `value`, which has no result or an unused one.
    If,      ///< On `value`; bodies: then, else.
    Switch,  ///< On `value`; a body for each region of `construct`. None falls through.
    /// Runs while `value` holds, or for ever if it is null. Bodies: what `for` would start with (at most one
    /// Declare), the body, and the step. Without `hasContinuing`, the step holds only Assigns.
    Loop,
    Once, ///< One body, which `break` leaves.
    Break,
    Continue,
    Return, ///< With `value` if there is one.
  };

  Kind kind;
  ir::Value *value = nullptr;
  const Variable *variable = nullptr;
  bool isNegated = false; ///< The condition of an If or a Loop is the opposite of `value`.
  const ir::Construct *construct = nullptr;
  std::vector<Statements> bodies;
};

/// Whether the last is a Break, a Continue or a Return.
bool endsWithJump(const Statements &statements);

struct FunctionBody {
  Statements statements;
  std::deque<Variable> variables;
  /// The values that are written as a name, with their Variable, or null for those of a Let. Any other
  /// instruction is written where it is used.
  llvm::DenseMap<const ir::Value *, const Variable *> named;
};

/// Rebuilds expressions from single uses, and gives merges their variables. No read moves past a write, and
/// nothing that depends on the active lanes moves into another region or into an operand of `?:`, `&&` or
/// `||`. The function must have been through shapeControlFlow, with the same language.
FunctionBody buildStatements(Translation &translation, ir::Function &function, LoopLanguage language = {});

} // namespace hlslc::text
