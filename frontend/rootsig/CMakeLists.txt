hlslc_component(rootsig DEPENDS hlslc-ir-core)
