set(HLSLC_TEST_PREFIX ${PROJECT_SOURCE_DIR}/.deps CACHE PATH "Prefix with lavapipe, its loader and spirv-val")
if(EXISTS ${HLSLC_TEST_PREFIX}/lib/libVkLayer_khronos_validation.so)
  # Programs here find its Vulkan loader first, and the newer C++ library that its driver needs.
  set(CMAKE_BUILD_RPATH ${HLSLC_TEST_PREFIX}/lib)
else()
  # The distribution's own may be too old for some cases.
  set(HLSLC_TEST_PREFIX /usr)
  set(may_skip --may-skip)
endif()
set(HLSLC_VULKAN_DRIVER ${HLSLC_TEST_PREFIX}/share/vulkan/icd.d/lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json)
set(HLSLC_RUNNER_TARGETS dxil spirv cpu)

add_subdirectory(runner)
add_subdirectory(vulkan)
add_subdirectory(harness)
add_subdirectory(interpreter)
add_subdirectory(random)
add_subdirectory(pipelines)
add_subdirectory(fuzz)
add_subdirectory(conformance)
add_subdirectory(benchmark)

if(NOT HLSLC_TESTS)
  return()
endif()

add_subdirectory(containers)
add_subdirectory(cpu)
add_subdirectory(layout)
add_subdirectory(passes)

add_executable(runtime-tests EXCLUDE_FROM_ALL runtime_tests_main.cpp)
target_link_libraries(runtime-tests PRIVATE hlslc-harness hlslc-random-programs hlslc-random-pipelines hlslc-damage
                      hlslc-driver)
target_compile_definitions(runtime-tests PRIVATE HLSLC_CASES="${CMAKE_CURRENT_SOURCE_DIR}/cases"
                           HLSLC_TEST_PREFIX="${HLSLC_TEST_PREFIX}" HLSLC_VULKAN_DRIVER="${HLSLC_VULKAN_DRIVER}")
add_dependencies(tests runtime-tests hlslc-llvm)
foreach(target IN LISTS HLSLC_RUNNER_TARGETS)
  add_test(NAME cases-${target} COMMAND runtime-tests --target ${target} ${may_skip})
  add_test(NAME random-${target} COMMAND runtime-tests --target ${target} --random 100 ${may_skip})
  add_test(NAME damaged-ir-${target} COMMAND runtime-tests --target ${target} --damage 20)
endforeach()
add_test(NAME pipelines-dxil COMMAND runtime-tests --target dxil --pipelines 200)
add_test(NAME cases-llvm COMMAND runtime-tests --target llvm)
