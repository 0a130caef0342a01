hlslc_component(dxil-binary ROOMS bitcode container facts listing model DEPENDS hlslc-ir-core LLVMBitstreamReader)
