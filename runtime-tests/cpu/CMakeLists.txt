# A C program that uses the cpu target as its manual says.
add_custom_command(OUTPUT sums.o DEPENDS hlslc hlslc-llvm sums.hlsl
                   COMMAND hlslc -target cpu -T cs_6_0 -Zi -cpu-symbol sums -cpu-wave-size 32
                           ${CMAKE_CURRENT_SOURCE_DIR}/sums.hlsl -Fo sums.o)
add_executable(test-cpu-interface EXCLUDE_FROM_ALL interface_test.c sums.o)
target_link_libraries(test-cpu-interface PRIVATE m)
set_target_properties(test-cpu-interface PROPERTIES C_STANDARD 99 LINKER_LANGUAGE C
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_dependencies(tests test-cpu-interface)
add_test(NAME cpu-interface COMMAND test-cpu-interface)
