// The typed numbers of a test case: reading them from text, and comparing them with memory.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <optional>
#include <string>

namespace hlslc::runtime {

enum class NumberKind : uint8_t { Signed, Unsigned, Float };

struct NumberType {
  NumberKind kind = NumberKind::Signed;
  uint32_t bytes = 4;

  /// Reads `int`, `uint`, `float`, `half`, `double`, `byte`, or `int16`, `uint16`, `int64`, `uint64`.
  static std::optional<NumberType> parse(llvm::StringRef name);
  /// A number's bits. Hexadecimal gives the bits themselves, for floats too.
  std::optional<uint64_t> encode(llvm::StringRef number) const;
  std::string describe(uint64_t bits) const;
};

struct ExpectedValue {
  NumberType type;
  size_t offset = 0;
  uint64_t bits = 0;
  /// For floats: the error allowed, relative to the expected value or to 1, whichever is larger.
  double tolerance = 0;
  /// The line of the case that gave it.
  uint32_t line = 0;

  /// Any NaN matches any other, and the two zeros match each other.
  bool matches(uint64_t actual) const;
};

} // namespace hlslc::runtime
