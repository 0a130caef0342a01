#pragma once

#include "ir/core/module.h"

namespace hlslc::ir {

struct NamedValue {
  Value *value;
  std::string name;
  Value *from; ///< The instruction whose records say so.
};

/// What the source called a function's values: each has the name of the first variable, or member of a
/// struct, that it is the whole of. It is empty for a module with no debug records.
std::vector<NamedValue> findSourceNames(const Module &module, const Function &function);

} // namespace hlslc::ir
