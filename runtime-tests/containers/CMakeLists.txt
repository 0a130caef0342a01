hlslc_component(containers TEST_DEPENDS hlslc-driver hlslc-interpreter hlslc-harness hlslc-random-programs)
