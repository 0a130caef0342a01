#include "runtime-tests/pipelines/dice.h"

#include <llvm/Support/xxhash.h>

namespace hlslc::runtime::pipelines {
namespace {

uint64_t mix(uint64_t key, uint64_t salt, uint64_t use) {
  const uint64_t words[] = {key, salt, use};
  return llvm::xxh3_64bits(llvm::StringRef(reinterpret_cast<const char *>(words), sizeof words));
}

} // namespace

uint64_t Dice::bits() { return mix(key, thrown++, 0); }

unsigned Dice::below(size_t limit) {
  const uint64_t result = bits();
  if (result % limit == 0 || throws->simplified.contains(result))
    return 0;
  throws->open.push_back(result);
  return result % limit;
}

Dice Dice::of(llvm::StringRef part) const { return of(llvm::xxh3_64bits(part)); }

Dice Dice::of(uint64_t part) const { return {*throws, mix(key, part, 1)}; }

std::vector<Dice> Dice::list(unsigned least, unsigned most) {
  std::vector<Dice> elements;
  const uint64_t listKey = bits();
  for (unsigned left = least + listKey % (most - least + 1); left > 0; --left) {
    const uint64_t element = mix(listKey, left, 2);
    if (!throws->simplified.contains(element))
      throws->open.push_back(element);
    else if (elements.size() + left > least)
      continue;
    elements.emplace_back(*throws, element);
  }
  return elements;
}

} // namespace hlslc::runtime::pipelines
