#pragma once

#include "backends/api/text/names.h"

namespace hlslc::wgsl {

const text::ReservedWords &reservedWords();

} // namespace hlslc::wgsl
