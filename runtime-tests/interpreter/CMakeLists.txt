hlslc_component(interpreter ROOMS stages rays DEPENDS hlslc-runner hlslc-dxil-binary)
