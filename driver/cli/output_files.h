// Writes a run's outputs so that each file is either whole or as it was.
#pragma once

#include "driver/compile.h"

namespace hlslc::cli {

enum class Writing : uint8_t {
  Always,
  /// Folders are made, and a file that already has the right bytes keeps its time.
  ForBatch,
};

/// Writes every output that has a file name, or, if one of them cannot be written, none. On failure it marks
/// `result` as failed and adds the reason to its messages. Returns what is meant for standard output.
std::string writeOutputFiles(driver::Result &result, Writing writing = Writing::Always);

/// Returns false after it has printed an error.
bool writeStandardOutput(llvm::StringRef bytes);

void writeStandardError(llvm::StringRef text);
bool standardErrorTakesColor();

/// Says so, and exits with status 1.
[[noreturn]] void exitOutOfMemory();

} // namespace hlslc::cli
