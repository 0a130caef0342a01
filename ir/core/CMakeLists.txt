hlslc_component(ir-core ROOMS ../rootsig ../support DEPENDS LLVMSupport)
