hlslc_component(cli DEPENDS hlslc-driver hlslc-lsp)

# Start-up is most of a small compile. With the C++ runtime linked in and a fixed address, the loader has only
# the C library to map and nothing to relocate.
add_executable(hlslc hlslc_main.cpp)
add_executable(hlslc::hlslc ALIAS hlslc)
target_link_libraries(hlslc PRIVATE hlslc-cli)
target_link_options(hlslc PRIVATE $<$<PLATFORM_ID:Linux>:-no-pie> -static-libstdc++ -static-libgcc)
if(HLSLC_LLD AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # The libraries' initialisers then lie together, on few pages.
  target_link_options(hlslc PRIVATE LINKER:-z,keep-text-section-prefix)
endif()
if(HLSLC_LTO_FLAGS)
  # Unless Clang is told that the linker is LLD, it links the objects' machine code.
  target_link_options(hlslc PRIVATE ${HLSLC_LTO_FLAGS} -fuse-ld=lld LINKER:--thinlto-cache-dir=${PROJECT_BINARY_DIR}/lto-cache)
endif()
