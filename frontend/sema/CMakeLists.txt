hlslc_component(sema ROOMS checks declarations expressions names templates
                DEPENDS hlslc-ast hlslc-effects hlslc-intrinsics hlslc-rootsig hlslc-types)
