#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

namespace hlslc::ir {

struct ReuseKey {
  /// Multiplying by it spreads a number over the high bits.
  static constexpr uint64_t Mixer = 0x9E3779B97F4A7C15;

  uint32_t place; ///< Close for instructions that are close, as the sum of their operands' ids is.
  uint32_t hash;
};

/// Finds the earlier instruction that equals a new one. A large table would miss the cache on every search,
/// so a key is first looked for at its place. Only where that is crowded does its hash decide.
template <class T>
class ReuseTable {
public:
  /// The slot of the item that `isEqual` accepts, or a null one that the caller must fill. It lasts until the
  /// next call.
  template <class IsEqual>
  T *&find(ReuseKey key, IsEqual isEqual) {
    if (count * 2 >= slots.size())
      grow();
    Slot &slot = search(key, [&](const Slot &old) { return old.key.hash == key.hash && isEqual(*old.item); });
    if (!slot.item) {
      slot.key = key;
      ++count;
    }
    return slot.item;
  }

  /// Before the first search, it saves growing.
  void expect(size_t items) { slots.resize(std::bit_ceil(2 * items + 1)); }

private:
  static constexpr uint32_t NearbySlots = 4;

  struct Slot {
    T *item = nullptr;
    ReuseKey key{};
  };

  template <class Matches>
  Slot &search(ReuseKey key, Matches matches) {
    for (uint32_t step = 0;; ++step) {
      // An odd stride reaches every slot, and soon leaves a crowded stretch.
      uint32_t index = step < NearbySlots ? key.place + step : key.hash + step * (key.hash >> 11 | 1);
      if (Slot &slot = slots[index & (slots.size() - 1)]; !slot.item || matches(slot))
        return slot;
    }
  }

  void grow() {
    std::vector<Slot> old = std::exchange(slots, std::vector<Slot>(std::max<size_t>(64, slots.size() * 4)));
    for (const Slot &slot : old)
      if (slot.item)
        search(slot.key, [](const Slot &) { return false; }) = slot;
  }

  std::vector<Slot> slots;
  size_t count = 0;
};

} // namespace hlslc::ir
