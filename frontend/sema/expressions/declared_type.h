// The type that `decltype` gives. The AST keeps no references and few consts, so they are worked out here.
#pragma once

#include "frontend/sema/symbols.h"

namespace hlslc::sema {

/// `expr` has no literal type.
const Type *declaredType(Context &context, const Expr *expr, Written written);

} // namespace hlslc::sema
