# What `cmake --install` and CPack put where. The compiler finds its plugins relative to itself, in
# lib/hlslc/plugins, so the folders are fixed and the tree can be moved.

include(CMakePackageConfigHelpers)
set(package_dir lib/cmake/hlslc)

set_target_properties(hlslc-library PROPERTIES EXPORT_NAME library)
install(TARGETS hlslc hlslc-library EXPORT hlslcTargets RUNTIME DESTINATION bin LIBRARY DESTINATION lib
        INCLUDES DESTINATION include)
install(FILES driver/library/hlslc.h DESTINATION include)
install(TARGETS hlslc-dxcompiler LIBRARY DESTINATION lib/hlslc/dxc)
install(TARGETS hlslc-glsl LIBRARY DESTINATION lib/hlslc/plugins)
# Beside the library, and not in bin, where it would clash with DXC's own package.
if(NOT WIN32)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/hlslc/dxc)
  file(CREATE_LINK ../../../bin/hlslc ${PROJECT_BINARY_DIR}/lib/hlslc/dxc/dxc SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/lib/hlslc/dxc/dxc DESTINATION lib/hlslc/dxc)
endif()
install(TARGETS hlslc-wgsl-plugin LIBRARY DESTINATION lib/hlslc/plugins)
if(TARGET hlslc-llvm)
  install(TARGETS hlslc-llvm LIBRARY DESTINATION lib/hlslc/plugins)
endif()

# The plugin SDK. Its headers are a promise, so only those that a target may use are listed.
set_target_properties(hlslc-target-api PROPERTIES EXPORT_NAME sdk)
target_compile_features(hlslc-target-api INTERFACE cxx_std_20)
install(TARGETS hlslc-target-api hlslc-ir-core hlslc-ir-passes hlslc-ir-text hlslc-ir-verify EXPORT hlslcSdkTargets
        ARCHIVE DESTINATION lib/hlslc/sdk INCLUDES DESTINATION include/hlslc)
install(FILES backends/api/plugin.h backends/api/plugin_sdk.h backends/api/target.h
        DESTINATION include/hlslc/backends/api)
install(DIRECTORY backends/api/text DESTINATION include/hlslc/backends/api
        FILES_MATCHING PATTERN "*.h" PATTERN "function_plan.h" EXCLUDE PATTERN "buffer_forms.h" EXCLUDE)
install(DIRECTORY ir/core ir/evaluate ir/rootsig ir/support DESTINATION include/hlslc/ir
        FILES_MATCHING PATTERN "*.h" PATTERN "*.def")
install(FILES ir/passes/assign_bindings.h ir/passes/flatten_records.h ir/passes/lowerings.h ir/passes/optimize.h
              ir/passes/pass.h DESTINATION include/hlslc/ir/passes)
install(FILES ir/passes/rewrite/folding_builder.h ir/passes/rewrite/match.h DESTINATION include/hlslc/ir/passes/rewrite)
install(DIRECTORY ir/passes/analysis ir/passes/lower DESTINATION include/hlslc/ir/passes FILES_MATCHING PATTERN "*.h")
install(FILES ir/text/text.h DESTINATION include/hlslc/ir/text)
install(FILES ir/verify/contract.h ir/verify/verify.h DESTINATION include/hlslc/ir/verify)

install(EXPORT hlslcTargets NAMESPACE hlslc:: DESTINATION ${package_dir})
install(EXPORT hlslcSdkTargets NAMESPACE hlslc:: DESTINATION ${package_dir})
configure_file(cmake/hlslcConfig.cmake.in hlslcConfig.cmake @ONLY)
write_basic_package_version_file(hlslcConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/hlslcConfig.cmake ${PROJECT_BINARY_DIR}/hlslcConfigVersion.cmake
              cmake/HlslcPlugin.cmake cmake/HlslcShaders.cmake cmake/HlslcFindLostOutputs.cmake
        DESTINATION ${package_dir})

# A repository for Bazel.
if(NOT WIN32)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bazel/bin ${PROJECT_BINARY_DIR}/bazel/lib/hlslc)
  file(CREATE_LINK ../../../../bin/hlslc ${PROJECT_BINARY_DIR}/bazel/bin/hlslc SYMBOLIC)
  file(CREATE_LINK ../../../../../lib/hlslc/plugins ${PROJECT_BINARY_DIR}/bazel/lib/hlslc/plugins SYMBOLIC)
  install(DIRECTORY driver/bazel ${PROJECT_BINARY_DIR}/bazel DESTINATION share/hlslc)
endif()

add_custom_command(OUTPUT hlslc.1 COMMAND hlslc -help-as man > hlslc.1 DEPENDS hlslc)
add_custom_target(man-page ALL DEPENDS hlslc.1)
install(FILES ${PROJECT_BINARY_DIR}/hlslc.1 DESTINATION share/man/man1)
install(DIRECTORY docs examples DESTINATION share/doc/hlslc USE_SOURCE_PERMISSIONS)

include(Notices)
if(missing_notices)
  message(WARNING "No packages can be made until these name the libraries' notices: ${missing_notices}")
  return()
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The hlslc developers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "llvm-${LLVM_VERSION_MAJOR}-dev, libfmt-dev")
include(CPack)
