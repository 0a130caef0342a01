// Draws once into a job's render targets.
#pragma once

#include "runtime-tests/vulkan/device_resources.h"

namespace hlslc::runtime::vulkan {

/// The viewport covers the targets with Direct3D's orientation: y = 1 is the top row, and clockwise triangles
/// face the front. Nothing is culled or blended. With a depth target, a fragment passes if it is nearer.
void draw(Scope &scope, Job &job, DeviceResources &resources, VkPipelineLayout layout,
          llvm::ArrayRef<VkPipelineShaderStageCreateInfo> stages);

} // namespace hlslc::runtime::vulkan
