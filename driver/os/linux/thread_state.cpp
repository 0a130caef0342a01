#include "driver/os/thread_state.h"

#include <cfenv>
#include <clocale>

namespace hlslc::driver {

void resetThreadState() {
  std::fesetenv(FE_DFL_ENV);
  static const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
  uselocale(plain);
}

} // namespace hlslc::driver
