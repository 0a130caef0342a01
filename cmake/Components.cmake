# Compiler settings, and the function that makes one library from one folder.

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
else()
  # The parent's settings are for its own code. Whatever they are, it wants a quick compiler that folds exactly.
  add_compile_options(-O2 -DNDEBUG -w -fno-fast-math -ffp-contract=off)
  set(CMAKE_UNITY_BUILD OFF)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Wno-unused-parameter -fno-exceptions
                    $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti> -ffunction-sections -fdata-sections
                    $<$<BOOL:${HLSLC_WERROR}>:-Werror>)
add_link_options(LINKER:--gc-sections LINKER:--as-needed)
include_directories(${PROJECT_SOURCE_DIR})
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS})

if(HLSLC_PROFILE)
  # A small compile runs most of its instructions once, and waits for each to be fetched. So only the hottest code is
  # inlined freely, and the rest is made small. That costs large compiles about 3%.
  # Only loops that go away whole are unrolled.
  set(HLSLC_TUNING -profile-summary-cutoff-hot=900000 -profile-summary-cutoff-cold=990000 -inline-threshold=75
                   -inlinehint-threshold=125 -locally-hot-callsite-threshold=125 -hot-callsite-threshold=325
                   -unroll-runtime=false -unroll-allow-partial=false -unroll-allow-peeling=false -force-vector-interleave=1)
  list(TRANSFORM HLSLC_TUNING PREPEND -mllvm= OUTPUT_VARIABLE tuning)
  # A function that has changed since is compiled as it would be with no profile.
  set(flags -fprofile-use=${HLSLC_PROFILE} -Wno-backend-plugin ${tuning} -mllvm=-pgo-cold-func-opt=optsize)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${flags}>")
endif()

if(HLSLC_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=undefined -O1
                      -gline-tables-only -UNDEBUG)
  add_link_options(-fsanitize=address,undefined)
  add_custom_target(fuzzers)
endif()

find_program(HLSLC_LLD ld.lld-22)
if(HLSLC_LLD AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_link_options($<$<LINK_LANGUAGE:CXX>:--ld-path=${HLSLC_LLD}>)
  if(HLSLC_PROFILE)
    # Only the program is optimised at link time. The objects keep machine code too, for all else that links them.
    set(HLSLC_LTO_FLAGS -flto=thin -ffat-lto-objects)
  endif()
endif()

if(HLSLC_TESTS)
  enable_testing()
  add_custom_target(tests)
  file(CONFIGURE OUTPUT doctest_main.cpp CONTENT "#include <doctest/doctest.h>\n")
  add_library(hlslc-test-main STATIC EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/doctest_main.cpp)
  target_compile_definitions(hlslc-test-main PRIVATE DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
                             PUBLIC DOCTEST_CONFIG_NO_EXCEPTIONS_BUT_WITH_ALL_ASSERTS
                                    DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
endif()

# Configure with -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON to see whether each file includes what it uses.
file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
add_library(hlslc-precompiled OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/precompiled.cpp)
target_precompile_headers(hlslc-precompiled PRIVATE ${CMAKE_CURRENT_LIST_DIR}/precompiled.h)

# For the program and its own plugins. Loading the shared C++ runtime would take longer than a small compile.
function(hlslc_load_quickly target)
  target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/ir/support/linux/math_on_demand.cpp)
    target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
    if(HLSLC_LLD AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
      # Initialisers then lie together, on few pages, and so does hot code.
      target_link_options(${target} PRIVATE LINKER:-z,keep-text-section-prefix)
    endif()
  endif()
endfunction()

# Without HLSLC_FUZZ a fuzzer is only compiled, with the tests, so that it cannot fall behind.
function(hlslc_fuzzer target source)
  if(HLSLC_FUZZ)
    add_executable(${target} EXCLUDE_FROM_ALL ${source})
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers ${target})
  elseif(HLSLC_TESTS)
    add_library(${target} OBJECT EXCLUDE_FROM_ALL ${source})
    add_dependencies(tests ${target})
  else()
    return()
  endif()
  target_link_libraries(${target} PRIVATE ${ARGN})
endfunction()

# hlslc_component(NAME [ROOMS folder...] [DEPENDS lib...] [TEST_DEPENDS lib...])
# The sources of the folder and its rooms become the library hlslc-NAME, and the *_test.cpp files the program test-NAME.
# Each X_fuzzer.cpp becomes the program fuzz-NAME-X. Files named *_main.cpp are left to the folder.
function(hlslc_component name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "ROOMS;DEPENDS;TEST_DEPENDS")
  list(TRANSFORM arg_ROOMS APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp ${arg_ROOMS})
  set(tests ${sources})
  set(fuzzers ${sources})
  list(FILTER tests INCLUDE REGEX "_test\\.cpp$")
  list(FILTER fuzzers INCLUDE REGEX "_fuzzer\\.cpp$")
  list(FILTER sources EXCLUDE REGEX "_(test|main|fuzzer)\\.cpp$")
  if(sources)
    add_library(hlslc-${name} STATIC EXCLUDE_FROM_ALL ${sources})
    target_link_libraries(hlslc-${name} PUBLIC ${arg_DEPENDS})
    target_precompile_headers(hlslc-${name} REUSE_FROM hlslc-precompiled)
    target_compile_options(hlslc-${name} PRIVATE ${HLSLC_LTO_FLAGS})
  else()
    add_library(hlslc-${name} INTERFACE)
    target_link_libraries(hlslc-${name} INTERFACE ${arg_DEPENDS})
  endif()
  foreach(source IN LISTS fuzzers)
    string(REGEX REPLACE ".*/(.*)_fuzzer\\.cpp" "fuzz-${name}-\\1" fuzzer ${source})
    hlslc_fuzzer(${fuzzer} ${source} hlslc-${name} ${arg_TEST_DEPENDS})
  endforeach()
  if(HLSLC_TESTS AND tests)
    add_executable(test-${name} EXCLUDE_FROM_ALL ${tests})
    target_link_libraries(test-${name} PRIVATE hlslc-${name} hlslc-test-main ${arg_TEST_DEPENDS})
    # Test code is not worth the optimiser's time.
    target_compile_options(test-${name} PRIVATE -O0)
    set_target_properties(test-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    add_dependencies(tests test-${name})
    add_test(NAME ${name} COMMAND test-${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  endif()
endfunction()
