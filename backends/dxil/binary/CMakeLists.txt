hlslc_component(dxil-binary ROOMS bitcode container facts listing model reflection DEPENDS hlslc-ir-core LLVMBitstreamReader)
