// The text of an expression, for messages.
#pragma once

#include "frontend/ast/expr.h"
#include "frontend/lex/diagnostics.h"

namespace hlslc::ast {

/// From the start of `first` to the end of `last`, which may be one expression.
lex::Range rangeOf(const lex::Source &source, const Expr *first, Loc caret, const Expr *last);

} // namespace hlslc::ast
