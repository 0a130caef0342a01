#pragma once

#include "backends/api/target.h"

namespace hlslc::glsl {

/// `-target glsl`: GLSL for OpenGL 4.5, and ESSL for OpenGL ES 3.0 to 3.2.
const Target &target();

} // namespace hlslc::glsl
