hlslc_component(debugging-checks DEPENDS hlslc-harness hlslc-random-programs)
