hlslc_component(debugging-checks DEPENDS hlslc-harness hlslc-random-programs)

# scripts/large/debuggers builds these. This target only gives the linter their compile commands.
add_library(debugger-hosts OBJECT EXCLUDE_FROM_ALL capture.c types_host.c)
target_include_directories(debugger-hosts PRIVATE ${PROJECT_SOURCE_DIR}/backends/llvm)
target_compile_definitions(debugger-hosts PRIVATE _GNU_SOURCE)
