hlslc_component(opengl DEPENDS hlslc-runner EGL OpenGL)

add_executable(opengl-runner EXCLUDE_FROM_ALL opengl_runner_main.cpp)
target_link_libraries(opengl-runner PRIVATE hlslc-opengl)
# Its driver is the distribution's, and must not meet the libraries of the Vulkan prefix.
set_target_properties(opengl-runner PROPERTIES BUILD_RPATH "")
add_dependencies(tests opengl-runner)
