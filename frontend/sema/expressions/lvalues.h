// Which expressions name storage, and whether it can be written.
#pragma once

#include "frontend/sema/reporter.h"

namespace hlslc::sema {

/// The expression that `expr` is a part of, or null.
const Expr *wholeOf(const Expr *expr);
/// The variable that `expr` is a part of, if it is one.
const VarDecl *rootVariable(const Expr *expr);
bool hasDuplicates(ArrayRef<uint16_t> indices);
bool isMeshOutput(const VarDecl &param);

/// Why the expression cannot be assigned to; empty if it can.
std::string whyNotModifiable(const lex::LanguageOptions &options, const Expr *expr);
/// Reports that reason. Otherwise it makes an lvalue of an assignment that is changed again.
bool requireModifiable(Reporter &report, const lex::LanguageOptions &options, const Expr *expr, Loc loc);

} // namespace hlslc::sema
