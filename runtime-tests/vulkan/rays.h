// Acceleration structures and ray tracing pipelines.
#pragma once

#include "runtime-tests/vulkan/device_resources.h"

namespace hlslc::runtime::vulkan {

VkAccelerationStructureKHR buildScene(Scope &scope, llvm::ArrayRef<Instance> scene);

/// `stages` stand in the order of the job's shaders.
void traceRays(Scope &scope, Job &job, DeviceResources &resources, VkPipelineLayout layout,
               llvm::ArrayRef<VkPipelineShaderStageCreateInfo> stages);

} // namespace hlslc::runtime::vulkan
