hlslc_component(reflect DEPENDS hlslc-ir-core)
