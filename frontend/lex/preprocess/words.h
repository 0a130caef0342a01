// The one record of each word: for the parser an Identifier, and for the preprocessor the name of a macro.
#pragma once

#include "frontend/lex/token.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/Support/Allocator.h>

#include <vector>

namespace hlslc::lex {

struct Macro;

struct Word : Identifier {
  Macro *macro = nullptr;
  uint32_t hash = 0;
  /// See `Recording`.
  uint32_t noted = 0;
};

inline Word &wordOf(const Token &token) { return static_cast<Word &>(*token.ident); }

class WordTable {
public:
  /// A word's hash is this of each of its bytes in turn, so that the lexer has it when it finds the word's
  /// end.
  static uint32_t addToHash(uint32_t hash, char byte) { return hash * 33 + static_cast<unsigned char>(byte); }

  /// It starts with the keywords.
  WordTable();

  Word &get(llvm::StringRef name, uint32_t hash) {
    const auto found = set.find_as(Key{name, hash});
    return found != set.end() ? **found : add(name, hash);
  }
  Word &get(llvm::StringRef name);
  llvm::ArrayRef<Word *> all() const { return list; }
  size_t bytes() const { return arena.getBytesAllocated(); }

private:
  struct Key {
    llvm::StringRef name;
    uint32_t hash;
  };
  struct Hashing : llvm::DenseMapInfo<Word *> {
    static unsigned spread(uint32_t hash) { return hash * 0x9E3779B97F4A7C15 >> 32; }
    static unsigned getHashValue(const Word *word) { return spread(word->hash); }
    static unsigned getHashValue(const Key &key) { return spread(key.hash); }
    static bool isEqual(const Word *a, const Word *b) { return a == b; }
    static bool isEqual(const Key &key, const Word *word) {
      return word != getEmptyKey() && word != getTombstoneKey() && word->hash == key.hash &&
             word->name == key.name;
    }
  };

  Word &add(llvm::StringRef name, uint32_t hash);

  llvm::BumpPtrAllocatorImpl<llvm::MallocAllocator, 32 << 10> arena;
  llvm::DenseSet<Word *, Hashing> set{384};
  std::vector<Word *> list;
};

} // namespace hlslc::lex
