hlslc_component(ir-core DEPENDS LLVMSupport)
