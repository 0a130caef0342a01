#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <string>

namespace hlslc::runtime {

/// Makes one edit of the kind that a person makes to a `.hir` file: a word changed for another of its kind, a
/// field or a line removed, a line moved. Unlike random bytes, such edits mostly parse, and so reach the
/// verifier and what lies behind it.
std::string damageIr(llvm::StringRef text, uint64_t seed);

} // namespace hlslc::runtime
