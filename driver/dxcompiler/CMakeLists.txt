find_path(HLSLC_DIRECTX_INCLUDE_DIR directx/d3d12shader.h REQUIRED)
include_directories(SYSTEM ${HLSLC_DIRECTX_INCLUDE_DIR})
if(NOT WIN32)
  include_directories(SYSTEM ${HLSLC_DIRECTX_INCLUDE_DIR}/wsl/stubs)
endif()

hlslc_component(dxc-api DEPENDS hlslc-c-api)

# It holds the whole compiler, since programs ship this one file beside themselves.
hlslc_shared_library(hlslc-dxcompiler dxcompiler hlslc-dxc-api DxcCreateInstance DxcCreateInstance2)
set_target_properties(hlslc-dxcompiler PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/hlslc/dxc)
