#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

namespace hlslc::driver {

/// With its dot.
llvm::StringRef sharedLibraryExtension();

/// Loads the library at `path` for good, and never one from a search. Gives null if it does not export
/// `name`.
llvm::Expected<void *> loadSymbol(llvm::StringRef path, const char *name);

/// The program or shared library that holds this code; empty if that is not known.
std::string ownFile();

} // namespace hlslc::driver
