// Whether control can leave a statement by its end.
#pragma once

#include "frontend/sema/symbols.h"

namespace hlslc::sema {

bool canComplete(const Stmt *stmt);

/// Of a short scalar expression that is constant, or whose `&&` or `||` a constant decides.
std::optional<bool> settledValue(const Expr *condition);
/// The same for one of any length. A loop's missing condition is 1.
std::optional<int64_t> knownValue(const Expr *condition);

} // namespace hlslc::sema
