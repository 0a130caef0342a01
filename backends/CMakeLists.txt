add_subdirectory(api)
add_subdirectory(dxil)
add_subdirectory(spirv)
add_subdirectory(llvm)
