hlslc_component(target-api DEPENDS hlslc-ir-passes hlslc-ir-text)
