add_subdirectory(binary)
hlslc_component(dxil DEPENDS hlslc-target-api hlslc-dxil-binary)
