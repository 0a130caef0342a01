hlslc_component(lex DEPENDS clang::Lex hlslc-ir-core)
