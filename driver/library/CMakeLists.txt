hlslc_component(c-api DEPENDS hlslc-driver)

# hlslc_shared_library(TARGET FILE_NAME ARCHIVE SYMBOL_PATTERN)
# A shared library that exports only the matching symbols, so that it can share a process with any other LLVM.
# Its C++ runtime is its own too, and so is what that does when memory runs out.
function(hlslc_shared_library target file_name archive symbols)
  file(CONFIGURE OUTPUT exports.map CONTENT "{ global: ${symbols}; local: *; };\n")
  add_library(${target} SHARED)
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:${archive}>)
  target_link_libraries(${target} PRIVATE ${archive})
  target_link_options(${target} PRIVATE LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map
                      -static-libstdc++ -static-libgcc)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${file_name} LINKER_LANGUAGE CXX)
endfunction()

hlslc_shared_library(hlslc-library hlslc hlslc-c-api "hlslc_*")
set_target_properties(hlslc-library PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
add_library(hlslc::library ALIAS hlslc-library)
configure_file(hlslc.h ${PROJECT_BINARY_DIR}/include/hlslc.h COPYONLY)
target_include_directories(hlslc-library INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
