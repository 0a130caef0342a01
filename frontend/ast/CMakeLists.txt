hlslc_component(ast DEPENDS hlslc-lex hlslc-ir-core)
