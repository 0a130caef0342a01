# Programs here find the test prefix's Vulkan loader first, and the newer C++ library that its driver needs.
set(CMAKE_BUILD_RPATH ${HLSLC_TEST_PREFIX}/lib)

add_subdirectory(runner)
add_subdirectory(vulkan)
add_subdirectory(harness)
add_subdirectory(interpreter)
