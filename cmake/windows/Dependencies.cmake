# Gives the libraries that cmake/windows/libraries has built the names that the packaged ones have.

set(HLSLC_WINDOWS_LIBRARIES "" CACHE PATH "The build folder of cmake/windows/libraries")
if(NOT HLSLC_WINDOWS_LIBRARIES)
  message(FATAL_ERROR "Build for Windows with scripts/build-windows, on Debian 12")
endif()
set(libraries ${HLSLC_WINDOWS_LIBRARIES}/lib)

# Other folders look there for SPIRV-Tools and for headers, and nowhere else.
set(CMAKE_FIND_ROOT_PATH ${HLSLC_WINDOWS_LIBRARIES})
set(CMAKE_PREFIX_PATH /)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(LLVM_INCLUDE_DIRS ${PROJECT_BINARY_DIR}/newer-llvm ${HLSLC_WINDOWS_LIBRARIES}/include)
set(LLVM_VERSION_MAJOR 19)

# The one method of later versions that the compiler uses everywhere.
file(READ ${HLSLC_WINDOWS_LIBRARIES}/include/llvm/ADT/ArrayRef.h header)
string(REPLACE "const T &front() const {"
               "const T &consume_front() { --Length; return *Data++; } const T &front() const {" header "${header}")
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/newer-llvm/llvm/ADT/ArrayRef.h CONTENT "@header@" @ONLY)

foreach(target LLVMSupport LLVMBitstreamReader LLVMDebugInfoMSF zlib::static Threads::Threads)
  add_library(${target} INTERFACE IMPORTED GLOBAL)
endforeach()
target_link_libraries(LLVMSupport INTERFACE ${libraries}/libllvm-parts.a ${libraries}/libsystem-math.a ntdll psapi ws2_32)
target_link_libraries(LLVMBitstreamReader INTERFACE LLVMSupport)
target_link_libraries(LLVMDebugInfoMSF INTERFACE LLVMSupport)
target_link_libraries(zlib::static INTERFACE -l:libz.a)
