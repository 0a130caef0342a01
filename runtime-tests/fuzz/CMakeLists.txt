hlslc_component(damage DEPENDS hlslc-ir-core)
