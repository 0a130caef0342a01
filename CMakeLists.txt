cmake_minimum_required(VERSION 3.25)

# Clang builds the project in about half of GCC's time, so it is the default where it is installed.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR AND NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  find_program(HLSLC_CLANG clang++-22)
  if(HLSLC_CLANG)
    set(CMAKE_CXX_COMPILER ${HLSLC_CLANG})
  endif()
endif()

project(hlslc VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "An HLSL compiler for DXIL, SPIR-V and plugin targets")

include(CMakeDependentOption)
cmake_dependent_option(HLSLC_TESTS "Define the test targets (built by the `tests` target)" ON PROJECT_IS_TOP_LEVEL OFF)
option(HLSLC_FUZZ "Build with ASan, UBSan and libFuzzer (the `fuzzers` target)" OFF)
set(HLSLC_PROFILE "" CACHE FILEPATH "A profile from scripts/train, by which Clang optimises the build")
option(HLSLC_WERROR "Treat compiler warnings as errors" OFF)

list(PREPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
if(WIN32)
  include(windows/Dependencies)
else()
  include(Dependencies)
endif()
include(Components)

add_subdirectory(ir)
add_subdirectory(layout)
add_subdirectory(frontend)
add_subdirectory(backends)
add_subdirectory(driver)
include(HlslcShaders)

# A project that holds this one builds only what it uses, and gets none of our tests, installed files or packages.
if(NOT PROJECT_IS_TOP_LEVEL)
  set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL TRUE)
  return()
endif()

if(WIN32)
  include(windows/Package)
  return()
endif()

add_subdirectory(runtime-tests)

if(HLSLC_TESTS)
  set(check_layers -P ${PROJECT_SOURCE_DIR}/cmake/CheckLayers.cmake)
  add_test(NAME layers COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} ${check_layers})
  file(WRITE ${PROJECT_BINARY_DIR}/bad-layers/backends/spirv/types.cpp "#include \"layout/rules.h\"\n")
  add_test(NAME layers-catch-a-fault COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_BINARY_DIR}/bad-layers ${check_layers})
  set_tests_properties(layers-catch-a-fault PROPERTIES PASS_REGULAR_EXPRESSION "forbidden include in")
endif()

include(Install)
