hlslc_component(lower DEPENDS hlslc-types)
