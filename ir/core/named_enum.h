#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <optional>

/// Declares an enum whose enumerators can be printed and parsed. The names are part of the IR's text form:
/// add to them freely, but never rename one.
#define HLSLC_NAMED_ENUM(Name, ...)                                                                          \
  enum class Name : uint8_t { __VA_ARGS__ };                                                                 \
  constexpr llvm::StringLiteral enumeratorList(Name) { return #__VA_ARGS__; }

namespace hlslc::ir {

/// Item `index` of a comma-separated list; empty when the list is shorter.
llvm::StringRef listItem(llvm::StringRef list, unsigned index);
std::optional<unsigned> listPosition(llvm::StringRef list, llvm::StringRef item);

template <class Enum>
llvm::StringRef enumName(Enum value) {
  return listItem(enumeratorList(value), static_cast<unsigned>(value));
}

template <class Enum>
std::optional<Enum> parseEnum(llvm::StringRef name) {
  if (auto position = listPosition(enumeratorList(Enum{}), name))
    return static_cast<Enum>(*position);
  return std::nullopt;
}

} // namespace hlslc::ir
