#pragma once

#include <cfenv>
#include <clocale>

namespace hlslc::driver {

/// Gives this thread the default rounding, denormals and locale. It inherits those of the library's caller,
/// and loading a plugin that was built with fast math changes them.
inline void resetThreadState() {
  std::fesetenv(FE_DFL_ENV);
  static const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
  uselocale(plain);
}

} // namespace hlslc::driver
