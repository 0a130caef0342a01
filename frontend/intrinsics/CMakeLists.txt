hlslc_component(intrinsics DEPENDS hlslc-ast)
