hlslc_component(ir-passes DEPENDS hlslc-ir-core TEST_DEPENDS hlslc-ir-text hlslc-ir-verify)
