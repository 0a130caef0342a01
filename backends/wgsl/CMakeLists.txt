hlslc_component(wgsl ROOMS lower write DEPENDS hlslc::sdk)
hlslc_add_plugin(hlslc-wgsl-plugin SOURCES plugin_main.cpp)
target_link_libraries(hlslc-wgsl-plugin PRIVATE hlslc-wgsl)
# Loading the shared C++ runtime would take longer than a small compile.
target_link_options(hlslc-wgsl-plugin PRIVATE -static-libstdc++ -static-libgcc)
set_target_properties(hlslc-wgsl-plugin PROPERTIES OUTPUT_NAME hlslc-wgsl)
