add_subdirectory(reflect)

hlslc_component(driver ROOMS options os pipeline targets
                DEPENDS hlslc-parse hlslc-lower hlslc-rootsig hlslc-reflect hlslc-layout hlslc-ir-verify
                        hlslc-dxil hlslc-spirv Threads::Threads ${CMAKE_DL_LIBS})
set_source_files_properties(compile.cpp PROPERTIES COMPILE_DEFINITIONS HLSLC_VERSION="${PROJECT_VERSION}")

add_subdirectory(cli)
add_subdirectory(library)
add_subdirectory(dxcompiler)

if(HLSLC_TESTS)
  add_subdirectory(tests)
endif()
