hlslc_component(sema DEPENDS hlslc-ast hlslc-intrinsics hlslc-rootsig hlslc-types)
