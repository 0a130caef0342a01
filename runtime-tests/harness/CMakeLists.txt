hlslc_component(harness DEPENDS hlslc-interpreter hlslc-vulkan-runner ${CMAKE_DL_LIBS})
