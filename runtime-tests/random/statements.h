// Random statements and functions.
#pragma once

#include "runtime-tests/random/expressions.h"

#include <optional>

namespace hlslc::runtime::random {

class Statements {
public:
  explicit Statements(Context &context) : context(context), expressions(context) {}

  /// Makes a variable, and does not yet bring it into scope.
  Variable variable(const Type *type, const char *prefix);
  Statement *line(std::string text, std::function<Flow(State &)> run = nullptr);
  /// `prefix`, then `variable = value;`. The variable comes into scope after it.
  Statement *define(const std::string &prefix, const Variable &variable, const Expression &value);
  /// Mixes some of a value's scalars, or all of them, into the hash that the thread writes out.
  Statement *observe(const Variable &variable, bool whole);
  /// Threads pass a value through groupshared memory, between barriers. All must reach it.
  Statement *exchange();
  /// Adds a function to the context, and gives its definition.
  Statement *function();
  /// Statements whose variables stay in scope.
  Block sequence(unsigned count, unsigned depth);

  std::deque<Statement> all;
  /// The size of each variable, by slot.
  std::vector<size_t> sizes;

private:
  /// A place to assign to.
  struct Place {
    Variable variable;
    Access access;

    std::string text() const { return variable.text + access.text; }
    void store(State &state, const Value &value) const;
  };

  std::optional<Variable> pickWritable();
  Block block(unsigned depth);
  Statement *any(unsigned depth);
  Statement *declaration();
  Statement *assignment();
  Statement *atomic(const Place &place);
  Statement *callStatement();
  Statement *waveOperation();
  Statement *jump();
  Statement *returnStatement();
  Statement *branch(unsigned depth);
  Statement *loop(unsigned depth);
  Statement *switchStatement(unsigned depth);

  Context &context;
  Expressions expressions;
  /// Null in `main`.
  const Function *current = nullptr;
  bool mayBreak = false, mayContinue = false;
  /// HLSL does not say which lanes are active together in an arm that is fallen into.
  bool inSwitch = false;
};

} // namespace hlslc::runtime::random
