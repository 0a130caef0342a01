hlslc_component(benchmarks DEPENDS hlslc-vulkan-runner hlslc-ir-core hlslc-lsp)

add_executable(hlslc-benchmark benchmark_main.cpp)
target_link_libraries(hlslc-benchmark PRIVATE hlslc-benchmarks)
target_compile_definitions(hlslc-benchmark PRIVATE HLSLC_BENCHMARK_SHADERS="${CMAKE_CURRENT_SOURCE_DIR}/shaders")
add_dependencies(hlslc-benchmark hlslc)

if(HLSLC_TESTS)
  add_dependencies(tests hlslc-benchmark)
  # Against itself, the figures that do not depend on time are known.
  add_test(NAME benchmark COMMAND hlslc-benchmark compile --other $<TARGET_FILE:hlslc> --runs 1)
  set_tests_properties(benchmark PROPERTIES PASS_REGULAR_EXPRESSION "code size[^\n]* 1\\.000"
                                            FAIL_REGULAR_EXPRESSION "error|left out")
  add_test(NAME benchmark-edit COMMAND hlslc-benchmark edit --other $<TARGET_FILE:hlslc> --runs 1 --every 4)
endif()
