// The runners that the project has, by target.
#pragma once

#include "runtime-tests/runner/runner.h"

#include <llvm/ADT/ArrayRef.h>

#include <memory>

namespace hlslc::runtime {

llvm::ArrayRef<llvm::StringLiteral> runnerTargets();

bool hasProfile(llvm::StringRef target, llvm::StringRef profile);

llvm::Expected<std::unique_ptr<Runner>> createRunner(llvm::StringRef target,
                                                     ValidationLayer layer = ValidationLayer::Off);

/// Why the target's runner cannot be opened, or nothing. It tries in a child, so this process can still fork.
std::string probeRunner(llvm::StringRef target, ValidationLayer layer = ValidationLayer::Off);

} // namespace hlslc::runtime
