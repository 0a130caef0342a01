hlslc_component(ir-verify DEPENDS hlslc-ir-core TEST_DEPENDS hlslc-ir-text)
