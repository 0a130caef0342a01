# Run before each build of shaders whose outputs are not all known to CMake. The file INDEX names what -list-outputs
# wrote for each. Where a file in such a list is missing, this touches the stamp that the shader depends on.
cmake_policy(VERSION 3.25)

file(READ "${INDEX}" lists)
foreach(list IN LISTS lists)
  if(NOT EXISTS "${list}" OR NOT EXISTS "${list}.lost")
    file(WRITE "${list}.lost" "")
    continue()
  endif()
  file(STRINGS "${list}" files ENCODING UTF-8)
  foreach(file IN LISTS files)
    cmake_path(ABSOLUTE_PATH file)
    if(NOT EXISTS "${file}")
      file(TOUCH "${list}.lost")
    endif()
  endforeach()
endforeach()
