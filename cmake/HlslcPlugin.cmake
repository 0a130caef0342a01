# hlslc_add_plugin(NAME SOURCES file...)
# Builds NAME.so, a loadable plugin, with the SDK. It exports its entry and nothing else, so its copies of the SDK
# and of LLVM never meet those of the program that loads it.
function(hlslc_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES")
  add_library(${name} MODULE ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE hlslc::sdk)
  target_link_options(${name} PRIVATE LINKER:--exclude-libs,ALL LINKER:--gc-sections LINKER:--no-undefined)
  set_target_properties(${name} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  if(HLSLC_PLUGIN_OUTPUT_DIRECTORY)
    set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${HLSLC_PLUGIN_OUTPUT_DIRECTORY})
  endif()
endfunction()
