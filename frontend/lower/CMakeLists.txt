hlslc_component(lower DEPENDS hlslc-effects hlslc-types)
