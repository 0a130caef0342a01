// The runners that the project has, by target.
#pragma once

#include <memory>

#include <llvm/ADT/ArrayRef.h>

#include "runtime-tests/runner/runner.h"

namespace hlslc::runtime {

llvm::ArrayRef<llvm::StringLiteral> runnerTargets();

bool hasProfile(llvm::StringRef target, llvm::StringRef profile);

llvm::Expected<std::unique_ptr<Runner>> createRunner(llvm::StringRef target);

} // namespace hlslc::runtime
