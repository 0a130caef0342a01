hlslc_component(ir-link DEPENDS hlslc-ir-text hlslc-ir-verify)
