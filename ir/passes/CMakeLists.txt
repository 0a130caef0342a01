hlslc_component(ir-passes ROOMS analysis legalize optimize rewrite rules
                DEPENDS hlslc-ir-core TEST_DEPENDS hlslc-ir-text hlslc-ir-verify)
