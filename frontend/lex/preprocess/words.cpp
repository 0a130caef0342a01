#include "frontend/lex/preprocess/words.h"

#include <llvm/ADT/StringExtras.h>

#include <numeric>

namespace hlslc::lex {

constexpr llvm::StringLiteral ReservedWords =
    "asm catch char const_cast delete dynamic_cast explicit friend goto long mutable new private protected "
    "public reinterpret_cast short static_cast throw try typeid union virtual";

WordTable::WordTable() {
  for (llvm::StringRef word : llvm::split(ReservedWords, ' '))
    get(word).kind = Tok::Reserved;
#define HLSLC_DECLARE_KEYWORD(name, text) get(text).kind = Tok::Kw##name;
  HLSLC_KEYWORDS(HLSLC_DECLARE_KEYWORD)
  for (llvm::StringRef word : {"Technique", "technique10", "technique11"})
    get(word).kind = Tok::KwTechnique;
}

Word &WordTable::get(llvm::StringRef name) {
  return get(name, std::accumulate(name.begin(), name.end(), 0U, addToHash));
}

Word &WordTable::add(llvm::StringRef name, uint32_t hash) {
  // The letters follow the record, so that one look at memory compares both.
  auto *word = new (arena.Allocate(sizeof(Word) + name.size() + 1, alignof(Word))) Word;
  char *letters = reinterpret_cast<char *>(word + 1);
  *llvm::copy(name, letters) = 0;
  word->name = {letters, name.size()};
  word->hash = hash;
  set.insert(word);
  return *list.emplace_back(word);
}

} // namespace hlslc::lex
