#pragma once

#include "driver/compile.h"

namespace hlslc::cli {

/// `-lsp`: serves an editor on standard input and output, until it says `exit` or closes the pipe. Returns
/// whether it had shut the server down first.
bool runLanguageServer(const driver::BatchRequest &request);

} // namespace hlslc::cli
