# Builds the compiler's own DXIL and SPIR-V targets as a plugin, against the installed SDK alone.
cmake_minimum_required(VERSION 3.25)
project(builtin-plugins CXX)

set(HLSLC_SOURCE_DIR ${PROJECT_SOURCE_DIR}/../.. CACHE PATH "A checkout of hlslc")
find_package(hlslc REQUIRED COMPONENTS sdk)
find_library(SPIRV_TOOLS libSPIRV-Tools.a REQUIRED)
find_library(SPIRV_OPTIMIZER libSPIRV-Tools-opt.a REQUIRED)

# Only these two folders are copied, so any other header has to come from the SDK.
file(COPY ${HLSLC_SOURCE_DIR}/backends/dxil ${HLSLC_SOURCE_DIR}/backends/spirv DESTINATION copy/backends)
file(GLOB_RECURSE sources ${PROJECT_BINARY_DIR}/copy/*.cpp)
list(FILTER sources EXCLUDE REGEX "_(test|main|fuzzer)\\.cpp$")

hlslc_add_plugin(builtin-plugins SOURCES plugin.cpp ${sources})
target_include_directories(builtin-plugins PRIVATE ${PROJECT_BINARY_DIR}/copy)
target_link_libraries(builtin-plugins PRIVATE LLVMBitstreamReader LLVMDebugInfoMSF ZLIB::ZLIB ${SPIRV_OPTIMIZER} ${SPIRV_TOOLS})
target_precompile_headers(builtin-plugins PRIVATE <ir/passes/lowerings.h> <fmt/core.h> <llvm/ADT/DenseMap.h>
                          <llvm/ADT/StringExtras.h> <llvm/Support/Error.h>)
