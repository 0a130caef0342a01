hlslc_component(target-api ROOMS text DEPENDS hlslc-ir-passes hlslc-ir-text hlslc-ir-verify)
add_library(hlslc::sdk ALIAS hlslc-target-api)

include(HlslcPlugin)
# The compiler looks here, as it does in an installed tree.
set(HLSLC_PLUGIN_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/hlslc/plugins PARENT_SCOPE)
