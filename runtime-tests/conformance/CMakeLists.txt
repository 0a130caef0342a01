hlslc_component(conformance-suite DEPENDS hlslc-harness)

add_executable(hlslc-conformance conformance_main.cpp)
target_link_libraries(hlslc-conformance PRIVATE hlslc-conformance-suite)
install(TARGETS hlslc-conformance)

if(HLSLC_TESTS)
  add_dependencies(tests hlslc hlslc-llvm hlslc-conformance)
  foreach(target IN LISTS HLSLC_RUNNER_TARGETS)
    add_test(NAME conformance-${target}
             COMMAND hlslc-conformance --compiler $<TARGET_FILE:hlslc> --target ${target} --random 40
                     --spirv-val ${HLSLC_TEST_PREFIX}/bin/spirv-val)
    set_tests_properties(conformance-${target} PROPERTIES ENVIRONMENT VK_DRIVER_FILES=${HLSLC_VULKAN_DRIVER})
  endforeach()
endif()
