hlslc_component(types DEPENDS hlslc-ast hlslc-intrinsics hlslc-layout)
