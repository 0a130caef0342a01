hlslc_component(dxc-api DEPENDS hlslc-c-api)

# It holds the whole compiler, since programs ship this one file beside themselves.
hlslc_shared_library(hlslc-dxcompiler dxcompiler hlslc-dxc-api "DxcCreateInstance*")
set_target_properties(hlslc-dxcompiler PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/hlslc/dxc)
