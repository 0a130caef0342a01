find_library(HLSLC_VULKAN_LOADER vulkan REQUIRED)
hlslc_component(vulkan-runner DEPENDS hlslc-runner ${HLSLC_VULKAN_LOADER})
