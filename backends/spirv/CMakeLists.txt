hlslc_component(spirv DEPENDS hlslc-target-api)
