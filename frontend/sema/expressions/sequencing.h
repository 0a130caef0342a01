// Finds expressions whose value would depend on the order of their operands, which C++ leaves open.
#pragma once

#include "frontend/sema/symbols.h"

namespace hlslc::sema {

/// A scalar variable that one operand changes while another reads or changes it, as in `a[i] = i++`; or null.
const VarRefExpr *findUnsequencedChange(const Expr *expr);

} // namespace hlslc::sema
