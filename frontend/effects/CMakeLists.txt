hlslc_component(effects DEPENDS hlslc-ast hlslc-intrinsics)
