hlslc_component(sema ROOMS declarations expressions names templates
                DEPENDS hlslc-ast hlslc-intrinsics hlslc-rootsig hlslc-types)
