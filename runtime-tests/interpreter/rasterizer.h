#pragma once

#include "runtime-tests/interpreter/machine.h"

namespace hlslc::runtime::interpreter {

/// Draws the job's triangles, with the fixed state that the Vulkan runner uses. The stages are linked by
/// packed register and component, as Direct3D links them. Vertices must be in front of the eye, as nothing is
/// clipped.
void drawTriangles(Machine &vertexShader, Machine &pixelShader);

} // namespace hlslc::runtime::interpreter
