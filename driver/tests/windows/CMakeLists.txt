# Tests of the zip under Wine. scripts/test-large runs them.

add_library(echo MODULE EXCLUDE_FROM_ALL ../echo_plugin.c)
set_target_properties(echo PROPERTIES PREFIX "")

# The SDK's headers, and a target that uses them, after the macros of windows.h.
set(example ${PROJECT_SOURCE_DIR}/examples/c-target)
hlslc_add_plugin(c-target SOURCES ${example}/c_target.cpp)
target_compile_options(c-target PRIVATE -O0 "SHELL:-include windows.h")

add_executable(client EXCLUDE_FROM_ALL client.c)
target_link_libraries(client PRIVATE hlslc::library ole32)
target_include_directories(client SYSTEM PRIVATE ${HLSLC_DIRECTX_INCLUDE_DIR})

set_target_properties(echo c-target client PROPERTIES EXCLUDE_FROM_ALL TRUE
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_custom_target(windows-tests DEPENDS echo c-target client test-dxc-api)

foreach(script same_bytes paths interrupt libraries language_server)
  add_test(NAME windows-${script} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh)
  set_tests_properties(windows-${script} PROPERTIES ENVIRONMENT HLSLC_WINDOWS_BUILD=${PROJECT_BINARY_DIR} TIMEOUT 600)
endforeach()
