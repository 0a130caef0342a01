#include "ir/support/meter.h"

#include <fmt/core.h>
#include <llvm/Support/MemAlloc.h>

#include <cassert>
#include <cstdlib>
#include <utility>

namespace hlslc {

Meter::~Meter() {
  for (Link *link = slabs.next; link != &slabs;)
    std::free(std::exchange(link, link->next));
}

std::string Meter::tooLarge(llvm::StringRef work) {
  return fmt::format("{} takes the compile past its limit of {} MiB", work.str(), MaxBytes >> 20);
}

std::string Meter::tooDeep(llvm::StringRef things) {
  return fmt::format("{} are nested deeper than the limit of {} levels", things.str(), MaxDepth);
}

void *Meter::Slabs::Allocate(size_t bytes, size_t alignment) {
  assert(alignment <= sizeof(Link));
  meter->spend(bytes);
  Link &ring = meter->slabs;
  Link *link = new (llvm::safe_malloc(sizeof(Link) + bytes)) Link{&ring, ring.next};
  ring.next = link->next->previous = link;
  return link + 1;
}

void Meter::Slabs::Deallocate(const void *slab, size_t, size_t) {
  Link *link = static_cast<Link *>(const_cast<void *>(slab)) - 1;
  link->previous->next = link->next;
  link->next->previous = link->previous;
  std::free(link);
}

} // namespace hlslc
