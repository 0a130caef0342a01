hlslc_component(ir-text DEPENDS hlslc-ir-core)
