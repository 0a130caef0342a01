hlslc_component(buffers TEST_DEPENDS hlslc-harness hlslc-driver)
target_compile_definitions(test-buffers PRIVATE HLSLC_DOCS="${PROJECT_SOURCE_DIR}/docs"
                           HLSLC_CXX="${CMAKE_CXX_COMPILER}")
set_tests_properties(buffers PROPERTIES ENVIRONMENT VK_DRIVER_FILES=${HLSLC_VULKAN_DRIVER})
add_dependencies(test-buffers hlslc-llvm)
