// Turns words into Options.
#pragma once

#include "driver/options/options.h"
#include "driver/targets/target_registry.h"

namespace hlslc::driver {

/// Reads the flags, chooses the target, and loads into `targets` the plugins that are needed. With no
/// `defaultTarget`, the registry has one.
llvm::Expected<Options> parseCommandLine(llvm::ArrayRef<std::string> words, TargetRegistry &targets,
                                         llvm::StringRef defaultTarget = {});

/// Applies the back-end flags that a `.hir` file recorded, but for those that `options` gives itself.
llvm::Error applyRecordedFlags(llvm::ArrayRef<std::string> words, const TargetRegistry &targets,
                               Options &options);

/// What debug information records of a command line: the flags that shape the code, with one dash each and
/// their values as DXC takes them. The input, the target, plugins and outputs are left out, but for the name
/// in `-Fd`.
std::vector<std::string> compileArguments(llvm::ArrayRef<std::string> words, const TargetRegistry &targets,
                                          Options &options);

/// Reads the profile, checks the flags against each other, and fills in what follows from them for a source
/// file.
llvm::Error completeForSource(Options &options);

/// The rule set that the flags name for this target; empty if they name none.
llvm::StringRef requestedRuleSet(const Options &options);

} // namespace hlslc::driver
