hlslc_component(stored-ir TEST_DEPENDS hlslc-harness hlslc-driver)
set_tests_properties(stored-ir PROPERTIES ENVIRONMENT VK_DRIVER_FILES=${HLSLC_VULKAN_DRIVER})
