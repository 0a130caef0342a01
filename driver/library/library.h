// What libdxcompiler needs of libhlslc beyond its C interface.
#pragma once

#include "driver/compile.h"
#include "driver/library/hlslc.h"

namespace hlslc::library {

/// hlslc_compile, as DXC's library behaves: a word that starts with @ is not a response file, for instance.
/// It needs `driver::runWithinMemory` around it.
driver::Result compileAsDxc(const hlslc_request &request, bool embedsDebugInfo, driver::SharedWork *shared);

} // namespace hlslc::library
