// Random choices that can be taken back one at a time.
//
// Each part of a pipeline throws dice of its own, whose results depend only on the path to that part. So when
// reduction forces one throw to its simplest result, which is always 0, the other parts stay as they were.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <set>
#include <vector>

namespace hlslc::runtime::pipelines {

struct Throws {
  std::set<uint64_t> simplified;
  /// Those that could still be, in the order in which they were made.
  std::vector<uint64_t> open;
};

class Dice {
public:
  Dice(Throws &throws, uint64_t key) : throws(&throws), key(key) {}

  /// Reduction leaves these alone.
  uint64_t bits();
  unsigned below(size_t limit);
  bool oneIn(unsigned count) { return below(count) == count - 1; }
  /// True, but for one time in `count`. False is the simpler.
  bool allButOneIn(unsigned count) { return below(count) != 0; }
  template <class List>
  const auto &pick(const List &list) {
    return list[below(std::size(list))];
  }

  Dice of(llvm::StringRef part) const;
  Dice of(uint64_t part) const;
  /// Dice for each element of a list, from which reduction can drop any until `least` are left.
  std::vector<Dice> list(unsigned least, unsigned most);

private:
  Throws *throws;
  uint64_t key;
  uint64_t thrown = 0;
};

} // namespace hlslc::runtime::pipelines
