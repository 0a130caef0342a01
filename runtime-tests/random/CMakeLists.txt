hlslc_component(random-programs DEPENDS hlslc-ir-core TEST_DEPENDS hlslc-harness)
