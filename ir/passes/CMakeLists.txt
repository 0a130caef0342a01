hlslc_component(ir-passes ROOMS analysis legalize lower optimize optimize/rules rewrite
                DEPENDS hlslc-ir-verify TEST_DEPENDS hlslc-ir-text)
