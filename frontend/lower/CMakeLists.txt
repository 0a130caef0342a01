hlslc_component(lower ROOMS code declarations differences entry DEPENDS hlslc-effects hlslc-types)
