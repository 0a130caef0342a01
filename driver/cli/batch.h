#pragma once

#include "driver/compile.h"

namespace hlslc::cli {

/// Runs each line of the batch file, and prints messages, progress and a summary. Returns whether all
/// succeeded.
bool runBatch(const driver::BatchRequest &request);

} // namespace hlslc::cli
