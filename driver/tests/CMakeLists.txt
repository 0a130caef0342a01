# Tests of the built program and of the installed package, as their users meet them.

add_dependencies(tests hlslc hlslc-library hlslc-dxcompiler hlslc-conformance hlslc-wgsl-plugin hlslc-glsl man-page)
if(TARGET hlslc-llvm)
  add_dependencies(tests hlslc-llvm)
endif()

foreach(script failures memory windows_files batch rebuilds permutations job_order cmake_shaders
               language_server plugins runners package subproject builtin_plugins wgsl debug_builds start_up)
  add_test(NAME driver-${script} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh)
  set_property(TEST driver-${script} PROPERTY ENVIRONMENT
               HLSLC_BUILD=${PROJECT_BINARY_DIR} CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER})
endforeach()

add_test(NAME driver-flags-page
         COMMAND sh -c "'$<TARGET_FILE:hlslc>' -help-as markdown | diff '${PROJECT_SOURCE_DIR}/docs/flags.md' -")

# The tests above build these against the installed tree. This target only gives the linter their compile commands.
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*/*.c ${PROJECT_SOURCE_DIR}/examples/*/*.cpp)
add_library(example-objects OBJECT EXCLUDE_FROM_ALL echo_plugin.c starved_host.c ${examples})
target_include_directories(example-objects PRIVATE ../library)
