#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringMap.h>

#include <string>

namespace hlslc::text {

/// The words that a language keeps for itself. One object can serve every compile.
class ReservedWords {
public:
  /// Each is a list with spaces between, which must outlive the object. `builtins` may still name a struct's
  /// member. No name may start with one of `prefixes`.
  ReservedWords(llvm::StringRef keywords, llvm::StringRef builtins, llvm::StringRef prefixes = {});

  bool isKeyword(llvm::StringRef word) const { return keywords.contains(word); }
  bool isBuiltin(llvm::StringRef word) const { return builtins.contains(word); }
  bool hasReservedPrefix(llvm::StringRef word) const;

private:
  llvm::DenseSet<llvm::StringRef> keywords, builtins;
  llvm::SmallVector<llvm::StringRef, 4> prefixes;
};

/// One scope of names: a module, a function within it, or the members of a struct.
class Names {
public:
  explicit Names(const ReservedWords &reserved) : reserved(reserved) {}
  /// A scope whose names hide none of those that `outer` has.
  static Names within(const Names &outer);
  static Names ofMembers(const ReservedWords &reserved);

  /// The nearest name to `wish` that is free, and now is not. It is ASCII, starts with a letter or one
  /// underscore, and never has two underscores in a row. Any text may be wished for.
  std::string claim(llvm::StringRef wish);
  /// Whether this scope itself has the name.
  bool has(llvm::StringRef name) const { return lastSuffixes.contains(name); }

private:
  bool isTaken(llvm::StringRef name) const;

  const ReservedWords &reserved;
  const Names *outer = nullptr;
  bool holdsMembers = false;
  llvm::StringMap<unsigned> lastSuffixes; ///< Has every name that is taken.
};

} // namespace hlslc::text
