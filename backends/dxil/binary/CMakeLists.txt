hlslc_component(dxil-binary DEPENDS hlslc-ir-core LLVMBitstreamReader)
