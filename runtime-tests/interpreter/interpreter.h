// Runs DXIL without a driver.
#pragma once

#include "runtime-tests/runner/runner.h"

#include <memory>

namespace hlslc::runtime {

/// Runs every stage, linked as Direct3D links them. It knows DXIL from its
/// specification and shares nothing with the lowering. A run fails if an undefined value reaches a branch, an
/// address or a resource, or if the code breaks a rule that a driver relies on.
std::unique_ptr<Runner> createDxilInterpreter();

} // namespace hlslc::runtime
