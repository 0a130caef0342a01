#pragma once

#include <cstdint>
#include <type_traits>

namespace hlslc {

/// For the tables that intern a few words, where `llvm::hash_combine` would take longer than the search. It
/// takes numbers, enumerators, pointers and arrays of pointers.
class QuickHash {
public:
  template <class... Parts>
  static uint64_t of(const Parts &...parts) {
    QuickHash hash;
    (hash.add(parts), ...);
    return hash.state;
  }

private:
  template <class T>
  void add(const T &part) {
    if constexpr (std::is_pointer_v<T>) {
      add(reinterpret_cast<uintptr_t>(part));
    } else if constexpr (std::is_scalar_v<T>) {
      state = (state ^ static_cast<uint64_t>(part)) * 0x9E3779B97F4A7C15;
      state ^= state >> 32;
    } else {
      for (const auto &item : part)
        add(item);
    }
  }

  uint64_t state = 1;
};

} // namespace hlslc
