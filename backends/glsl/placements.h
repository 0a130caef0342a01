// What -reflect-json is told. Both need the names and bindings of a module that has been written.
#pragma once

#include "backends/glsl/compilation.h"

namespace hlslc::glsl {

std::vector<ChosenBinding> chosenBindings(const Compilation &compilation);

std::string placementsJson(const Compilation &compilation);

} // namespace hlslc::glsl
