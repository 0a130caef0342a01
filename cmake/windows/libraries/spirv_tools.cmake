set(SPIRV-Headers_SOURCE_DIR ${PROJECT_BINARY_DIR})
foreach(part SPIRV_SKIP_EXECUTABLES SPIRV_SKIP_TESTS SKIP_SPIRV_TOOLS_INSTALL)
  set(${part} ON CACHE BOOL "")
endforeach()
set(SPIRV_WERROR OFF CACHE BOOL "")
add_subdirectory(${sources}/spirv-tools spirv-tools EXCLUDE_FROM_ALL)

# Only validation, listings and -Oconfig use it, so it is not worth the quarter of an hour that optimising it takes.
set_target_properties(SPIRV-Tools-static SPIRV-Tools-opt PROPERTIES EXCLUDE_FROM_ALL OFF)
target_precompile_headers(SPIRV-Tools-static PRIVATE ${sources}/spirv-tools/source/pch_source.h)
target_precompile_headers(SPIRV-Tools-opt PRIVATE ${sources}/spirv-tools/source/opt/pch_source_opt.h)
