#include "backends/api/text/names.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlslc::text {
namespace {

/// Some drivers refuse longer ones.
constexpr size_t MaxNameLength = 200;

/// Each run of other characters becomes one underscore, and none is left at the end.
std::string plainName(llvm::StringRef wish) {
  std::string name = wish.starts_with("_") ? "_" : "";
  bool isApart = false;
  for (char letter : wish.take_front(MaxNameLength)) {
    if (!llvm::isAlnum(letter)) {
      isApart = !name.empty() && name.back() != '_';
      continue;
    }
    if (std::exchange(isApart, false))
      name += '_';
    name += letter;
  }
  return name.empty() || name == "_" ? "unnamed" : llvm::isDigit(name[0]) ? "_" + name : name;
}

llvm::DenseSet<llvm::StringRef> wordsOf(llvm::StringRef list) {
  llvm::SmallVector<llvm::StringRef, 0> words;
  list.split(words, ' ', -1, false);
  llvm::DenseSet<llvm::StringRef> set(words.size());
  set.insert(words.begin(), words.end());
  return set;
}

} // namespace

ReservedWords::ReservedWords(llvm::StringRef keywordList, llvm::StringRef builtinList,
                             llvm::StringRef prefixList)
    : keywords(wordsOf(keywordList)), builtins(wordsOf(builtinList)) {
  prefixList.split(prefixes, ' ', -1, false);
}

bool ReservedWords::hasReservedPrefix(llvm::StringRef word) const {
  return llvm::any_of(prefixes, [&](llvm::StringRef prefix) { return word.starts_with(prefix); });
}

Names Names::within(const Names &outer) {
  Names names(outer.reserved);
  names.outer = &outer;
  return names;
}

Names Names::ofMembers(const ReservedWords &reserved) {
  Names names(reserved);
  names.holdsMembers = true;
  return names;
}

bool Names::isTaken(llvm::StringRef name) const {
  if (lastSuffixes.contains(name))
    return true;
  return outer ? outer->isTaken(name)
               : reserved.isKeyword(name) || (!holdsMembers && reserved.isBuiltin(name));
}

std::string Names::claim(llvm::StringRef wish) {
  std::string stem = plainName(wish);
  if (reserved.hasReservedPrefix(stem + "_"))
    stem = "x" + stem;
  std::string name = stem;
  unsigned suffix = lastSuffixes.lookup(stem);
  while (isTaken(name))
    name = stem + "_" + std::to_string(++suffix);
  lastSuffixes.try_emplace(name, 0);
  lastSuffixes[stem] = suffix;
  return name;
}

} // namespace hlslc::text
