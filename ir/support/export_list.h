// The value of -exports: `f` or `new1,new2=f`, with `;` between the items.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace hlslc {

/// The mangled name of an export that no source can name: it gives a library's statics their first values, if
/// they have none yet. It is only for a link, whose shaders call it as they start.
inline constexpr llvm::StringLiteral StaticsInitializerName = "init.library";

/// A function, and one name to export it under.
struct Export {
  llvm::StringRef function; ///< Its name in the source, or its mangled name.
  llvm::StringRef name;
  bool isFound = false;

  bool isMangled() const { return function.contains('?'); }
  bool renames() const { return name != function; }
  /// Users write a mangled name with or without the byte before its `?`.
  bool hasMangledName(llvm::StringRef mangled) const {
    return isMangled() && !mangled.empty() && function.ends_with(mangled.drop_front());
  }
};

/// The result refers to the text of `flags`.
std::vector<Export> parseExports(llvm::ArrayRef<std::string> flags);

/// A mangled name with another identifier at its start.
std::string renameMangled(llvm::StringRef mangled, llvm::StringRef name);

} // namespace hlslc
