#include "backends/api/plugin_sdk.h"
#include "backends/llvm/targets.h"

HLSLC_PLUGIN(hlslc::native::llvmTarget(), hlslc::native::cpuTarget())
