# The parts of LLVM and SPIRV-Tools that the compiler links, which no package has for Windows.
# scripts/build-windows has put their sources in the build folder. The results are its `include` and `lib`.
cmake_minimum_required(VERSION 3.25)
set(CMAKE_BUILD_TYPE Release)
project(windows-libraries C CXX)

set(sources ${PROJECT_BINARY_DIR}/sources)
set(include ${PROJECT_BINARY_DIR}/include)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_C_FLAGS_RELEASE -DNDEBUG)
set(CMAKE_CXX_FLAGS_RELEASE -DNDEBUG)
add_compile_options(-w -ffunction-sections -fdata-sections -fno-exceptions $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)

# These are only headers. They are copied, as their neighbours in /usr/include are for Linux.
file(COPY /usr/include/fmt /usr/include/spirv /usr/include/directx /usr/include/doctest
          ${sources}/spirv-tools/include/spirv-tools
          ${sources}/usr/include/llvm-19/llvm ${sources}/usr/include/llvm-c-19/llvm-c
     DESTINATION ${include} PATTERN llvm-config.h EXCLUDE PATTERN config.h EXCLUDE)

include(llvm.cmake)
include(spirv_tools.cmake)

add_custom_command(OUTPUT lib/libsystem-math.a DEPENDS system_math.def
                   COMMAND x86_64-w64-mingw32-dlltool -d ${PROJECT_SOURCE_DIR}/system_math.def -l lib/libsystem-math.a)
add_custom_target(system-math ALL DEPENDS lib/libsystem-math.a)
