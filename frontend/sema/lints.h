// Warnings for code that is legal, but is seldom what was meant.
#pragma once

#include "frontend/lex/diagnostics.h"
#include "frontend/sema/symbols.h"

namespace hlslc::sema {

class Reporter;
class Sema;

class Lints {
public:
  explicit Lints(Sema &sema);

  /// For a built-in binary operator, with its operands' tokens and its own, and how each operand was written.
  void checkPrecedence(ArrayRef<Token> tokens, const Token &op, Written lhs, Written rhs);
  /// Of a `?:`.
  void checkChoice(const Expr *condition, Written written, const Token &question);
  /// Of an `if` or a loop.
  void checkCondition(const Expr *value, Written condition);
  /// For a whole expression that changes a variable within itself.
  void checkSequencing(const Expr *expr);
  /// For the expression of a statement.
  void checkUnusedValue(const Expr *expr);
  void checkEnumerators(const SwitchStmt &stmt);
  /// `semicolon` is all the body of `keyword`, and follows its `)`.
  void checkEmptyBody(const Token &keyword, const Token &semicolon);
  /// The `else` belongs to an `if` that is the body of another.
  void warnOfDanglingElse(Loc loc);

private:
  /// A template's text is read for each instance, but has one mistake. Returns whether this is the first
  /// time.
  bool warnOnce(const lex::Warning &warning, lex::Range range, const Twine &message);
  void warnOfPrecedence(const lex::Warning &warning, Loc loc, ArrayRef<Token> tokens, const Token &outer,
                        Written side);

  lex::Source &source;
  const Mode &mode;
  Reporter &report;

  llvm::DenseSet<uint32_t> warnedInTemplates;
};

} // namespace hlslc::sema
