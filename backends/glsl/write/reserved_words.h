#pragma once

#include "backends/api/text/names.h"

namespace hlslc::glsl {

/// Those of every version and of the extensions that the output may use, with the names of its helpers.
const text::ReservedWords &reservedWords();

} // namespace hlslc::glsl
