hlslc_component(lsp ROOMS features project DEPENDS hlslc-driver hlslc-index)
