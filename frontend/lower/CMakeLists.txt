hlslc_component(lower DEPENDS hlslc-ast hlslc-intrinsics hlslc-layout)
