#include "backends/api/plugin_sdk.h"
#include "backends/glsl/target.h"

HLSLC_PLUGIN(hlslc::glsl::target())
