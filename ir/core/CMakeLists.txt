hlslc_component(ir-core ROOMS ../evaluate ../rootsig ../support DEPENDS LLVMSupport)
