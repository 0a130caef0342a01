// Lets the lexer read most tokens with no branch that depends on them. It cuts 64 bytes at once into pieces,
// which are most often tokens, and looks each up among those that it has already read the long way.
#pragma once

#include "frontend/lex/token.h"

#include <array>
#include <bit>
#include <cstring>

namespace hlslc::lex {

/// Bit i of each mask is about byte i. A piece is a word, a number, a bracket, or a run of other punctuation;
/// it takes in any byte after it that could make its token longer, but for the sign of an exponent.
struct Pieces {
  static constexpr size_t Bytes = 64;

  /// No token may have begun before `text`.
  static Pieces at(const char *text);

  unsigned firstStart() const { return std::countr_zero(starts); }
  unsigned firstEnd() const { return std::countr_zero(ends); }
  void dropFirst() {
    starts &= starts - 1;
    ends &= ends - 1;
  }

  uint64_t starts;
  /// The byte after each piece. The last may have none.
  uint64_t ends;
  /// Of `starts`.
  uint64_t startsLine;
  /// Bytes whose token may have a message or reach past its piece: `\`, `#`, quotes, and those outside ASCII.
  uint64_t unusual;
};

/// The token of each piece that was read lately, unless it is the name of a macro.
class KnownPieces {
public:
  static constexpr size_t MaxBytes = 16;

  /// A piece with spaces after it, less sixteen spaces. No piece gives zero.
  struct Key {
    /// It reads MaxBytes from `piece`.
    Key(const char *piece, size_t length) {
      static constexpr auto Ones = [] {
        std::array<unsigned char, 2 * MaxBytes> bytes{};
        std::fill_n(bytes.begin(), MaxBytes, 0xFF);
        return bytes;
      }();
      constexpr uint64_t Spaces = 0x2020202020202020;
      const unsigned char *mask = Ones.data() + MaxBytes - length;
      low = (load(piece) ^ Spaces) & load(mask);
      high = (load(piece + 8) ^ Spaces) & load(mask + 8);
    }
    Key() = default;

    bool operator==(const Key &other) const { return ((low ^ other.low) | (high ^ other.high)) == 0; }

    uint64_t low = 0, high = 0;
  };

  /// Its place and spacing are those of the first that was read.
  const Token *find(const Key &key) {
    const Entry &entry = entryFor(key);
    return entry.key == key ? &entry.token : nullptr;
  }
  void keep(const Key &key, const Token &token) { entryFor(key) = {key, token}; }
  /// For a word that becomes a macro.
  void forget(llvm::StringRef word);

private:
  static constexpr unsigned IndexBits = 11;

  struct alignas(32) Entry {
    Key key;
    Token token;
  };

  Entry &entryFor(const Key &key) {
    return entries[(key.low * 0x9E3779B97F4A7C15 + key.high * 0xC2B2AE3D27D4EB4F) >> (64 - IndexBits)];
  }
  static uint64_t load(const void *bytes) {
    uint64_t word;
    std::memcpy(&word, bytes, sizeof(word));
    return word;
  }

  std::array<Entry, 1 << IndexBits> entries;
};

} // namespace hlslc::lex
