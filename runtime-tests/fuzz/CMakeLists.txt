hlslc_component(damage DEPENDS hlslc-ir-core TEST_DEPENDS hlslc-driver)
