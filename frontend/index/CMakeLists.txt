hlslc_component(index DEPENDS hlslc-parse)
