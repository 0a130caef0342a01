hlslc_component(random-links DEPENDS hlslc-random-programs TEST_DEPENDS hlslc-driver)
