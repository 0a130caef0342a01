hlslc_component(layout DEPENDS hlslc-ir-core)
