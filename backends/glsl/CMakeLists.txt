hlslc_component(glsl-target ROOMS lower write DEPENDS hlslc::sdk)
hlslc_add_plugin(hlslc-glsl SOURCES plugin_main.cpp)
target_link_libraries(hlslc-glsl PRIVATE hlslc-glsl-target)
hlslc_load_quickly(hlslc-glsl)
