hlslc_component(parse DEPENDS hlslc-sema)
