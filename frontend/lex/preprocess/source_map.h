// What a Loc means. Each reading of a text has a range of numbers, one for each byte, and so has each
// expansion of a macro, for the bytes of its definition. A token of an argument keeps its number, with a
// flag.
#pragma once

#include "frontend/lex/source.h"

#include <llvm/Support/Allocator.h>

#include <deque>
#include <map>

namespace hlslc::lex {

struct Reading;

struct Text {
  /// A zero byte follows them.
  llvm::StringRef bytes;
  /// Of the bytes, if compiles share the map.
  Digest digest{};
  /// One for each time that a compile has read it. The next compile uses them again.
  llvm::SmallVector<Reading *, 1> readings;
  unsigned timesRead = 0;

  /// Counts from 0.
  unsigned lineOf(unsigned offset) const;
  llvm::ArrayRef<uint32_t> lineStarts() const;

  mutable std::vector<uint32_t> knownLineStarts;
  /// The next line that is asked for is most often this, or the one after it.
  mutable unsigned lastLine = 0;
};

/// `#line`: the line after the one with `offset` has this name and number.
struct LineNote {
  unsigned offset;
  unsigned line;
  llvm::StringRef file;
};

struct Reading {
  Text *text;
  Loc start;
  llvm::StringRef path;
  /// The compiler's own macros, and the command line's, are in no file.
  bool isFile = false;
  Loc includedAt;
  /// Counts the readings of this compile.
  unsigned order = 0;
  std::vector<LineNote> notes;
};

struct Expansion {
  /// The first of its numbers.
  uint32_t start;
  /// What that one stands for in the definition. Invalid for a token that `#`, `##` or `__LINE__` made.
  Loc spelling;
  /// The first and last token of the use.
  Loc first, last;
  const Identifier *macro;
  /// Where `first` and `last` lead in a file. Invalid until they are asked for, which few are.
  Loc outermostFirst, outermostLast;
};

/// A byte of a reading.
struct FilePlace {
  const Reading *reading;
  unsigned offset;

  const char *data() const { return reading->text->bytes.data() + offset; }
};

class SourceMap {
public:
  static constexpr uint32_t InBody = 1U << 31, InArgument = 1U << 30, MaxNumber = InArgument - 1;

  static bool isInBody(Loc loc) { return (loc.raw & InBody) != 0; }

  /// Forgets what holds for one compile alone.
  void restart();
  /// `bytes` must outlive the map.
  Text &borrow(llvm::StringRef bytes) { return borrowed.emplace_back(Text{bytes}); }
  /// Equal bytes give one text.
  Text &intern(llvm::StringRef bytes, const Digest &digest);
  /// Null if the numbers have run out.
  Reading *read(Text &text, llvm::StringRef path, Loc includedAt);
  /// The first of `length` numbers; invalid if they have run out.
  Loc expand(const Identifier *macro, Loc spelling, uint32_t length, Loc first, Loc last) {
    if (length > MaxNumber - nextInBody)
      return {};
    expansions.push_back({nextInBody, spelling, first, last, macro});
    return {std::exchange(nextInBody, nextInBody + length) | InBody};
  }

  const Expansion &expansionOf(Loc loc) const { return find(loc); }
  /// Where the user sees `loc`: the start, or else the end, of the outermost macro whose body it is from.
  FilePlace useOf(Loc loc) const;
  FilePlace endOfUseOf(Loc loc) const;
  /// Nothing for a token that the preprocessor made.
  std::optional<FilePlace> spellingOf(Loc loc) const;
  Position positionOf(FilePlace place) const;
  bool isBefore(Loc first, Loc second) const;

  /// The memory that it holds, and a share for the numbers that it has used.
  size_t bytes() const { return 2 * size_t(nextInFile) + nextInBody + expansions.size() * sizeof(Expansion); }

private:
  FilePlace placeOf(Loc inFile) const;
  Expansion &find(Loc inBody) const;
  Loc outermost(Loc loc, Loc Expansion::*outer, Loc Expansion::*known) const;

  std::deque<Text> borrowed;
  std::map<Digest, Text> interned;
  llvm::BumpPtrAllocator internedBytes;
  std::deque<Reading> readings;
  mutable std::deque<Expansion> expansions;
  /// The texts that this compile has read, once for each reading.
  std::vector<Text *> readTexts;
  /// The next location is most often near the last.
  mutable const Reading *lastFound = nullptr;
  mutable Expansion *lastExpansion = nullptr;
  mutable uint32_t lastExpansionLength = 0;
  uint32_t nextInFile = 1, nextInBody = 0;
};

} // namespace hlslc::lex
