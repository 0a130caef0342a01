#pragma once

#include "backends/api/target.h"

namespace hlslc::wgsl {

const Target &target();

} // namespace hlslc::wgsl
