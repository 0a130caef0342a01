hlslc_component(dxil-binary ROOMS bitcode container facts listing model pdb reflection
                DEPENDS zlib::static hlslc-ir-core LLVMBitstreamReader LLVMDebugInfoMSF)
