# What the zip holds. Plugins go in lib/hlslc/plugins, as they do on Linux.

install(TARGETS hlslc hlslc-library hlslc-dxcompiler RUNTIME DESTINATION bin ARCHIVE DESTINATION lib)
# Programs that look for DXC's validator load it under this name.
add_custom_command(OUTPUT bin/dxil.dll DEPENDS hlslc-dxcompiler
                   COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:hlslc-dxcompiler> bin/dxil.dll)
add_custom_target(dxil-dll ALL DEPENDS bin/dxil.dll)
install(PROGRAMS ${PROJECT_BINARY_DIR}/bin/dxil.dll DESTINATION bin)
install(TARGETS hlslc-wgsl-plugin LIBRARY DESTINATION lib/hlslc/plugins)
install(FILES driver/library/hlslc.h DESTINATION include)
install(TARGETS hlslc-glsl LIBRARY DESTINATION lib/hlslc/plugins)
install(FILES backends/api/plugin.h DESTINATION include/hlslc/backends/api)
install(DIRECTORY docs DESTINATION share/doc/hlslc)

set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE NEVER)
set(CMAKE_PREFIX_PATH ${HLSLC_WINDOWS_LIBRARIES}/sources/usr /usr)
include(Notices)
hlslc_install_notice(MinGW-w64 mingw-w64-common/copyright)
hlslc_install_notice(GCC-runtime gcc-mingw-w64-base/copyright)
hlslc_install_notice(GPL-3 common-licenses/GPL-3)
if(missing_notices)
  message(FATAL_ERROR "These must name the libraries' notices: ${missing_notices}")
endif()

set(CPACK_GENERATOR ZIP)
set(CPACK_STRIP_FILES ON)
set(CPACK_SYSTEM_NAME windows-x64)
include(CPack)
