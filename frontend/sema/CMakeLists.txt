hlslc_component(sema ROOMS declarations expressions names templates
                DEPENDS hlslc-ast hlslc-effects hlslc-intrinsics hlslc-rootsig hlslc-types)
