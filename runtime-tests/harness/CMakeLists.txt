hlslc_component(harness DEPENDS hlslc-runner)
