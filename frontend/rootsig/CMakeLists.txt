hlslc_component(rootsig DEPENDS hlslc-ir-core TEST_DEPENDS hlslc-ir-text hlslc-dxil-binary)
