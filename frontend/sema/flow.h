// Whether control can leave a statement by its end.
#pragma once

#include "frontend/sema/symbols.h"

namespace hlslc::sema {

bool canComplete(const Stmt *stmt);

} // namespace hlslc::sema
