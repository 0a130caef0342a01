// Every warning's name. A test holds the list in docs/diagnostics.md to this table.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace hlslc::lex {

/// Whether DXC gives a warning too, by default. Where it does not, `-WX` alone leaves ours a warning.
enum class InDxc : uint8_t {
  Always,
  /// The code that gives it says which case this is, with `Warning::isOurOwn`.
  Sometimes,
  Never,
};

struct WarningInfo {
  llvm::StringRef name;
  /// A wider name that flags and pragmas may use for it too.
  llvm::StringRef group;
  InDxc inDxc;
  /// In Markdown.
  llvm::StringRef summary;
};

llvm::ArrayRef<WarningInfo> warningTable();
/// Null for a name that hlslc never gives.
const WarningInfo *findWarning(llvm::StringRef name);
/// Whether a flag may use the name: it is ours, or one of DXC's.
bool isWarningName(llvm::StringRef name);

} // namespace hlslc::lex
