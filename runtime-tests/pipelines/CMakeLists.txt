hlslc_component(random-pipelines DEPENDS hlslc-ir-core TEST_DEPENDS hlslc-harness)
