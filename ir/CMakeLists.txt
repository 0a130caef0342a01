add_subdirectory(core)
add_subdirectory(text)
add_subdirectory(verify)
add_subdirectory(passes)
