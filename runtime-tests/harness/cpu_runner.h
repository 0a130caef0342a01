// Runs the cpu target's object files, linked by the system's C compiler as a user's would be.
#pragma once

#include <memory>

#include "runtime-tests/runner/runner.h"

namespace hlslc::runtime {

std::unique_ptr<Runner> createCpuRunner();

} // namespace hlslc::runtime
