#pragma once

namespace hlslc::runtime {

/// What a target or its driver does not have, so that random programs are made without it.
struct Lacks {
  bool types16 = false;
  bool types64 = false;
  /// With quad operations.
  bool waves = false;
  bool resourceArrays = false;
};

} // namespace hlslc::runtime
