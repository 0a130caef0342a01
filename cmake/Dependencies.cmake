# Finds the packaged libraries. `scripts/install-deps` installs them on Debian 12.

find_package(LLVM 22.1 CONFIG REQUIRED HINTS /usr/lib/llvm-22/lib/cmake/llvm)
find_package(Threads REQUIRED)
find_path(HLSLC_FMT_INCLUDE_DIR fmt/core.h REQUIRED)

# LLVM is linked statically: loading its shared library takes ten times a whole small compile.
function(hlslc_import_archive target archive)
  find_library(HLSLC_${archive} lib${archive}.a HINTS ${LLVM_LIBRARY_DIR} REQUIRED)
  add_library(${target} STATIC IMPORTED GLOBAL)
  set_target_properties(${target} PROPERTIES IMPORTED_LOCATION ${HLSLC_${archive}})
  target_link_libraries(${target} INTERFACE ${ARGN})
endfunction()

hlslc_import_archive(zlib::static z)
