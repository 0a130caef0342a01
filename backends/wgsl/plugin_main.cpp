#include "backends/api/plugin_sdk.h"
#include "backends/wgsl/target.h"

HLSLC_PLUGIN(hlslc::wgsl::target())
