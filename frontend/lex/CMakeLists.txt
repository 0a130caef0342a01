hlslc_component(lex ROOMS preprocess DEPENDS hlslc-ir-core)

# headers/NAME.hlsli is built into the compiler as <NAME>.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/headers headers/*.hlsli)
set(table "")
foreach(header IN LISTS headers)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS headers/${header})
  file(READ headers/${header} text)
  cmake_path(REMOVE_EXTENSION header LAST_ONLY)
  string(APPEND table "{\"${header}\", R\"hlsl(${text})hlsl\"},\n")
endforeach()
file(CONFIGURE OUTPUT standard_headers.inc CONTENT "@table@" @ONLY)
target_include_directories(hlslc-lex PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
