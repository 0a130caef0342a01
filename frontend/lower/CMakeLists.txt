hlslc_component(lower ROOMS code declarations entry DEPENDS hlslc-effects hlslc-types)
