// Runs SPIR-V on a Vulkan device.
#pragma once

#include "runtime-tests/runner/runner.h"

#include <memory>

namespace hlslc::runtime {

/// Opens the first device that the Vulkan loader offers. It is an error if there is none.
llvm::Expected<std::unique_ptr<Runner>> createVulkanRunner(ValidationLayer layer = ValidationLayer::Off);

} // namespace hlslc::runtime
