hlslc_component(conformance-suite DEPENDS hlslc-harness)

add_executable(hlslc-conformance conformance_main.cpp)
target_link_libraries(hlslc-conformance PRIVATE hlslc-conformance-suite hlslc-random-programs)
install(TARGETS hlslc-conformance)
# The program finds the cases relative to itself, in the build tree too.
install(DIRECTORY ../cases DESTINATION share/hlslc)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/hlslc)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/runtime-tests/cases ${PROJECT_BINARY_DIR}/share/hlslc/cases SYMBOLIC)

if(HLSLC_TESTS)
  add_dependencies(tests hlslc hlslc-llvm hlslc-conformance)
  foreach(target IN LISTS HLSLC_RUNNER_TARGETS)
    add_test(NAME conformance-${target}
             COMMAND hlslc-conformance --compiler $<TARGET_FILE:hlslc> --target ${target} --random 40
                     --spirv-val ${HLSLC_TEST_PREFIX}/bin/spirv-val)
    set_tests_properties(conformance-${target} PROPERTIES ENVIRONMENT VK_DRIVER_FILES=${HLSLC_VULKAN_DRIVER})
  endforeach()
endif()
