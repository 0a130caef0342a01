add_subdirectory(binary)
hlslc_component(dxil ROOMS debug interface lower write DEPENDS hlslc-target-api hlslc-dxil-binary)
