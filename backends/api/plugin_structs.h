// What both sides of the C boundary do with its structs.
#pragma once

#include "backends/api/plugin.h"
#include "backends/api/target.h"

#include <cstring>
#include <type_traits>

namespace hlslc {

/// A copy of a struct from the other side, where it may be shorter or longer. All zeros for null.
template <class Struct>
Struct readSized(const Struct *foreign) {
  static_assert(std::has_unique_object_representations_v<Struct>,
                "a later field could land in this padding, which `size` already covers");
  Struct copy{};
  if (foreign)
    std::memcpy(&copy, foreign, std::min<size_t>(foreign->size, sizeof copy));
  return copy;
}

hlslc_plugin_capabilities exportCapabilities(Capabilities capabilities);
Capabilities importCapabilities(hlslc_plugin_capabilities capabilities);

} // namespace hlslc
