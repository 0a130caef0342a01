#include "driver/shared_work.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::driver {

constexpr size_t MaxCacheBytes = 128 << 20;
constexpr size_t MaxEntryBytes = 128 << 20;

std::unique_ptr<FrontEndCache> SharedWork::borrowCache() {
  if (std::lock_guard lock(mutex); idleCount != 0)
    return std::move(idleCaches[--idleCount]);
  return std::make_unique<FrontEndCache>();
}

void SharedWork::giveBack(std::unique_ptr<FrontEndCache> cache) {
  // Its parts point into each other, so a full one goes whole.
  if (cache->includes.bytes() + cache->declarations.bytes() > MaxCacheBytes)
    return;
  if (std::lock_guard lock(mutex); idleCount != idleCaches.size())
    idleCaches[idleCount++] = std::move(cache);
}

std::shared_ptr<const Compiled> SharedWork::find(const lex::Digest &identity) {
  std::lock_guard lock(mutex);
  const Entry *found =
      llvm::find_if(llvm::ArrayRef(entries), [&](const Entry &entry) { return entry.identity == identity; });
  return found == entries.data() + entries.size() ? nullptr : found->compiled;
}

void SharedWork::keep(Compiled compiled) {
  Entry entry{compiled.identity, compiled.outputs.binary.size() + compiled.outputs.listing.size()};
  for (const ExtraOutput &extra : compiled.outputs.extras)
    entry.bytes += extra.bytes.size();
  for (const Output &output : compiled.reflection)
    entry.bytes += output.bytes.size();
  if (entry.bytes > MaxEntryBytes)
    return;
  entry.compiled = std::make_shared<const Compiled>(std::move(compiled));
  std::lock_guard lock(mutex);
  entryBytes += entry.bytes;
  for (size_t oldest = nextEntry; oldest == nextEntry || entryBytes > MaxEntryBytes; ++oldest)
    entryBytes -= std::exchange(entries[oldest % entries.size()], {}).bytes;
  entries[nextEntry] = std::move(entry);
  nextEntry = (nextEntry + 1) % entries.size();
}

} // namespace hlslc::driver
