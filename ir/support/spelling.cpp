#include "ir/support/spelling.h"

#include <algorithm>

namespace hlslc {

/// Whether swapping two neighbours in `a` gives `b`.
static bool isTransposed(llvm::StringRef a, llvm::StringRef b) {
  if (a.size() != b.size())
    return false;
  size_t at = std::mismatch(a.begin(), a.end(), b.begin()).first - a.begin();
  return at + 1 < a.size() && a[at] == b[at + 1] && a[at + 1] == b[at] &&
         a.substr(at + 2) == b.substr(at + 2);
}

unsigned Speller::distanceTo(llvm::StringRef name) const {
  // A third of a name may be wrong, and no more than a few letters of a long one.
  constexpr size_t MaxEdits = 4;
  unsigned allowed = std::min(written.size() / 3, MaxEdits);
  if (name == written)
    return Far;
  if (name.equals_insensitive(written))
    return 0;
  if (allowed == 0)
    return Far;
  unsigned edits = isTransposed(written, name) ? 1 : written.edit_distance_insensitive(name, true, allowed);
  return edits <= allowed ? edits : Far;
}

std::string Speller::suggestion() const { return nearest.empty() ? "" : "; did you mean '" + nearest + "'?"; }

} // namespace hlslc
