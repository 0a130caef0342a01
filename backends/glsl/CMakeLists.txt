hlslc_component(glsl-target ROOMS lower write DEPENDS hlslc::sdk)
hlslc_add_plugin(hlslc-glsl SOURCES plugin_main.cpp)
target_link_libraries(hlslc-glsl PRIVATE hlslc-glsl-target)
# Loading the shared C++ runtime would take longer than a small compile.
target_link_options(hlslc-glsl PRIVATE -static-libstdc++ -static-libgcc)
