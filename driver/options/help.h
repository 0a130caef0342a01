// Text made from the flag table and the targets' descriptions.
#pragma once

#include "driver/targets/target_registry.h"

namespace hlslc::driver {

/// `format` is empty for the terminal, "markdown" or "man". It covers the built-in targets.
std::string helpText(const TargetRegistry &targets, llvm::StringRef format);
std::string targetList(const TargetRegistry &targets);
/// One name a line.
std::string passList(const TargetRegistry &targets);

} // namespace hlslc::driver
