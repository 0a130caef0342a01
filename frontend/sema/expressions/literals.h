// Literals, and the literal types that they have until context fixes them.
#pragma once

#include "frontend/sema/symbols.h"

namespace hlslc::sema {

class Nodes;
class Reporter;
class Sema;

class Literals {
public:
  explicit Literals(Sema &sema);

  /// Gives a type to a value that nothing receives.
  const Expr *discard(const Expr *expr);
  const Expr *makeNumber(const Token &token);
  const Expr *makeCharacter(const Token &token);
  const Expr *makeString(ArrayRef<Token> pieces);
  /// An expression of literal type, computed as `kind`.
  const Expr *retypeLiteral(const Expr *expr, ScalarKind kind);
  /// Gives an expression of literal type the kind that it has when nothing else decides.
  const Expr *settleLiteral(const Expr *expr);

private:
  const Expr *makeFloatLiteral(StringRef text, Loc loc);
  const Expr *makeIntegerLiteral(StringRef text, Loc loc);

  Context &context;
  const lex::LanguageOptions &options;
  Reporter &report;
  Nodes &nodes;

  /// The lowest and highest constant below each operator on literal integers.
  llvm::DenseMap<const Expr *, std::pair<int64_t, int64_t>> literalRanges;
};

} // namespace hlslc::sema
