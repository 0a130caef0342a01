// Vulkan has no command that copies a multisampled image to or from a buffer, so a shader does it.
#pragma once

#include "runtime-tests/vulkan/device.h"

namespace hlslc::runtime::vulkan {

enum class CopyDirection : bool { ToImage, ToBuffer };

/// `image` is an array view. `texels` holds the samples in the order of `Resource::bytes`.
void copySamples(Scope &scope, const Resource &resource, VkImageView image, VkBufferView texels,
                 CopyDirection direction);

} // namespace hlslc::runtime::vulkan
