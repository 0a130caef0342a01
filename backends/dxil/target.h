#pragma once

#include "backends/api/target.h"

namespace hlslc::dxil {

/// The back end for Direct3D 12: a signed DXIL container.
const Target &target();

} // namespace hlslc::dxil
