hlslc_component(runner DEPENDS hlslc-ir-core)
