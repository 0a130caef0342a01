// The two ways in which Bazel starts the compiler.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace hlslc::cli {

/// Replaces a last argument `--flagfile=FILE` with the lines of that file, each of which is one word as it
/// stands.
llvm::Error expandFlagFile(std::vector<std::string> &arguments);

/// Takes `--persistent_worker` out of the arguments, and returns whether it was there.
bool takeWorkerFlag(std::vector<std::string> &arguments);

/// Compiles for each request on standard input, with `commonArguments` first, and answers on standard output.
/// Returns whether the input ended between two requests.
bool serveBazel(llvm::ArrayRef<std::string> commonArguments);

} // namespace hlslc::cli
