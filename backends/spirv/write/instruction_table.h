#pragma once

#include "backends/spirv/words.h"
#include "ir/support/reuse_table.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/Allocator.h>

#include <bit>

namespace hlslc::spirv {

/// An item for each distinct instruction, which its words identify.
template <class T>
class InstructionTable {
public:
  /// A new item is value-initialised. It lasts as long as the table.
  T &at(Words head, Words operands) {
    llvm::SmallVector<uint32_t, 16> words(head);
    words.append(operands.begin(), operands.end());
    Entry *&entry = entries.find(keyOf(words), [&](const Entry &old) { return old.words == Words(words); });
    if (!entry)
      entry = new (arena) Entry{Words(words).copy(arena), T()};
    return entry->item;
  }

private:
  struct Entry {
    Words words;
    T item;
  };

  /// Ids rise through a module, so the sum of an instruction's words is close to that of its neighbours.
  static ir::ReuseKey keyOf(Words words) {
    uint32_t sum = 0;
    uint64_t hash = 0;
    for (uint32_t word : words) {
      sum += word;
      hash = (std::rotl(hash, 32) ^ word) * ir::ReuseKey::Mixer;
    }
    return {sum, static_cast<uint32_t>(hash >> 32)};
  }

  llvm::BumpPtrAllocator arena;
  ir::ReuseTable<Entry> entries;
};

} // namespace hlslc::spirv
