hlslc_component(containers TEST_DEPENDS hlslc-driver)
