// The compiler's side of the plugin boundary.
#pragma once

#include "backends/api/target.h"

#include <llvm/Support/Error.h>

#include <memory>

namespace hlslc::driver {

/// Loads a shared library, for the rest of the process, and returns its targets.
llvm::Expected<std::vector<std::unique_ptr<Target>>> loadPlugin(llvm::StringRef path);

} // namespace hlslc::driver
