#include "frontend/lex/preprocess/stretches.h"

#include <llvm/ADT/STLExtras.h>

#include <span>

namespace hlslc::lex {

/// Of one place, so that a search stays quicker than reading.
constexpr size_t MaxStretches = 32;

bool Stretch::fits(const Progress &progress, PackMatrix packing, bool expandsPastedArguments) const {
  return packMatrix == packing && expandsPasted == expandsPastedArguments && before == progress &&
         llvm::all_of(needs, [](const Need &need) {
           return need.word->macro == need.macro || (need.isOnlyTested && need.macro && need.word->macro);
         });
}

const Stretch *TokenStore::find(Loc start, const Progress &progress, PackMatrix packing,
                                bool expandsPasted) const {
  if (const auto found = stretches.find(start.raw); found != stretches.end())
    for (const Stretch &stretch : found->second)
      if (stretch.fits(progress, packing, expandsPasted))
        return &stretch;
  return nullptr;
}

void TokenStore::keep(Loc start, Stretch stretch) {
  auto bytesOf = [](const Stretch &each) {
    return sizeof(each) + std::span(each.tokens).size_bytes() + std::span(each.needs).size_bytes() +
           std::span(each.definitions).size_bytes();
  };
  std::vector<Stretch> &known = stretches[start.raw];
  if (known.size() == MaxStretches) {
    stretchBytes -= bytesOf(known.front());
    known.erase(known.begin());
  }
  // Permutations differ in a few macros that are defined, and a search should meet those first.
  std::ranges::partition(stretch.needs,
                         [](const Stretch::Need &need) { return need.macro || need.isOnlyTested; });
  stretchBytes += bytesOf(known.emplace_back(std::move(stretch)));
}

void TokenStore::restart() {
  map.restart();
  for (Word *word : boundWords) {
    word->macro = nullptr;
    word->binding = nullptr;
  }
  boundWords.clear();
}

IncludeCache::IncludeCache() : store(std::make_unique<TokenStore>()) {}

IncludeCache::~IncludeCache() = default;

size_t IncludeCache::bytes() const { return store->bytes(); }

} // namespace hlslc::lex
