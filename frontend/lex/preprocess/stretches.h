// What compiles share of their preprocessing. A stretch is the text between two directives that reach outside
// their file, such as `#include` and `#pragma`. What comes of it depends only on the macros that it asks
// about, so it is noted once, and played back wherever those are the same.
#pragma once

#include "frontend/lex/preprocess/macro.h"
#include "frontend/lex/preprocess/source_map.h"

namespace hlslc::lex {

/// An `#if` that has not ended.
struct Conditional {
  Loc loc;
  bool hasElse = false;
  bool wasTaken = false;

  bool operator==(const Conditional &) const = default;
};

/// How far the reading of a file has come, but for the lexer's place.
struct Progress {
  /// A file that is one `#ifndef` need not be read again while its macro is defined.
  enum class Guard : uint8_t { Expected, Open, Closed, None };

  llvm::SmallVector<Conditional, 4> conditionals;
  Guard guard = Guard::Expected;
  Word *guardMacro = nullptr;

  bool operator==(const Progress &) const = default;
};

struct Stretch {
  struct Need {
    const Word *word;
    const Macro *macro;
    /// Any definition would do as well as `macro`.
    bool isOnlyTested;
  };

  /// Whether reading it now would give what it holds.
  bool fits(const Progress &progress, PackMatrix packing, bool expandsPastedArguments) const;

  Progress before, after;
  PackMatrix packMatrix;
  bool expandsPasted;
  Loc end;
  std::vector<Need> needs;
  /// In order. A null macro is an `#undef`.
  std::vector<std::pair<Word *, Macro *>> definitions;
  std::vector<Token> tokens;
  Digest digest;
  uint64_t meterBytes = 0;
};

/// A stretch as it is being read. Each has two new numbers: `Word::noted` is the first once the stretch
/// depends on whether the word is a macro, and the second once it depends on the definition, or has made
/// that.
class Recording {
public:
  Recording(Stretch start, uint32_t number) : stretch(std::move(start)), number(number) {}

  void need(Word &word, bool isOnlyTested = false) {
    if (const uint32_t level = number + (!isOnlyTested || !word.macro); word.noted < level) {
      word.noted = level;
      stretch.needs.push_back({&word, word.macro, isOnlyTested});
    }
  }
  void define(Word &word, Macro *macro) {
    word.noted = number + 1;
    stretch.definitions.emplace_back(&word, macro);
  }

  Stretch stretch;
  /// It has done something that cannot be played back.
  bool isSpoilt = false;

private:
  uint32_t number;
};

/// All that a compile's tokens point to. With an IncludeCache, it lasts from one compile to the next.
struct TokenStore {
  const Stretch *find(Loc start, const Progress &progress, PackMatrix packing, bool expandsPasted) const;
  void keep(Loc start, Stretch stretch);
  /// Forgets what holds for one compile alone.
  void restart();
  size_t bytes() const {
    return arena.getBytesAllocated() + words.bytes() + map.bytes() + stretchBytes + lastRecording;
  }

  llvm::BumpPtrAllocator arena;
  WordTable words;
  SourceMap map;
  /// By `Macro::Builtin`.
  std::array<Macro, size_t(Macro::Builtin::Constant) + 1> builtins;
  /// By where they start.
  llvm::DenseMap<uint32_t, std::vector<Stretch>> stretches;
  /// The words that this compile has given a macro or a binding.
  std::vector<Word *> boundWords;
  uint32_t lastRecording = 0;
  size_t stretchBytes = 0;
};

} // namespace hlslc::lex
