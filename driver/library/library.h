// What libdxcompiler needs of libhlslc beyond its C interface.
#pragma once

#include "driver/library/hlslc.h"

namespace hlslc::library {

/// hlslc_compile, for arguments that are no command line: a word that starts with @ is not a response file.
hlslc_result *compileWithoutResponseFiles(const hlslc_request &request);

} // namespace hlslc::library
