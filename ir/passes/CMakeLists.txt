hlslc_component(ir-passes DEPENDS hlslc-ir-core hlslc-ir-verify TEST_DEPENDS hlslc-ir-text)
