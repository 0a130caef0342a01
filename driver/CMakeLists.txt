add_subdirectory(reflect)

string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
hlslc_component(driver ROOMS options os os/${system} pipeline targets
                DEPENDS hlslc-parse hlslc-lower hlslc-rootsig hlslc-reflect hlslc-layout hlslc-ir-link
                        hlslc-dxil hlslc-spirv Threads::Threads ${CMAKE_DL_LIBS})
set_source_files_properties(compile.cpp PROPERTIES COMPILE_DEFINITIONS HLSLC_VERSION="${PROJECT_VERSION}")
set_source_files_properties(diagnostics_test.cpp PROPERTIES COMPILE_DEFINITIONS HLSLC_DOCS="${PROJECT_SOURCE_DIR}/docs")

add_subdirectory(lsp)
add_subdirectory(cli)
add_subdirectory(library)
add_subdirectory(dxcompiler)

if(HLSLC_TESTS AND WIN32)
  add_subdirectory(tests/windows)
elseif(HLSLC_TESTS)
  add_subdirectory(tests)
endif()
