// A table with a hash index of its rows' names, made while hlslc is compiled. Sema asks about every name that
// a shader declares, so a miss must be cheap, and start-up must build nothing.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <array>
#include <string_view>

namespace hlslc::intrinsics {

struct HashedName {
  constexpr explicit HashedName(std::string_view text) : text(text) {
    uint32_t fnv = 2166136261U;
    for (char c : text)
      fnv = (fnv ^ uint8_t(c)) * 16777619U;
    hash = uint8_t(fnv >> 16);
  }

  llvm::StringRef text;
  uint8_t hash = 0;
};

template <typename Row>
class NamedRows {
public:
  template <size_t Count>
  consteval NamedRows(const Row (&all)[Count]) : rows(all) {
    static_assert(Count <= SlotCount / 2, "split the table, or probes grow long");
    for (size_t i = 0; i < Count; ++i) {
      uint8_t slot = HashedName(all[i].name).hash;
      while (slots[slot])
        ++slot;
      slots[slot] = uint8_t(i + 1);
    }
  }

  /// The first row that has the name and that `accepts` takes, or null.
  const Row *find(HashedName name, auto accepts) const {
    for (uint8_t slot = name.hash; slots[slot]; ++slot)
      if (const Row &row = rows[slots[slot] - 1]; row.name == name.text && accepts(row))
        return &row;
    return nullptr;
  }
  const Row *find(HashedName name) const {
    return find(name, [](const Row &) { return true; });
  }

  llvm::ArrayRef<Row> rows;

private:
  /// One for each value of a byte, so that a probe wraps around by itself.
  static constexpr size_t SlotCount = 256;
  /// A row's index plus one; 0 where there is none.
  std::array<uint8_t, SlotCount> slots{};
};

} // namespace hlslc::intrinsics
