hlslc_component(interpreter DEPENDS hlslc-runner hlslc-dxil-binary)
