find_library(HLSLC_VULKAN_LOADER vulkan REQUIRED)
find_library(HLSLC_SPIRV_TOOLS libSPIRV-Tools.a REQUIRED)
hlslc_component(vulkan-runner DEPENDS hlslc-runner ${HLSLC_VULKAN_LOADER} ${HLSLC_SPIRV_TOOLS})
