#include "driver/os/thread_state.h"

#include <cfenv>
#include <xmmintrin.h>

namespace hlslc::driver {

/// The locale that a program built by Visual C++ sets belongs to another C library than ours.
void resetThreadState() {
  std::fesetenv(FE_DFL_ENV);
  _mm_setcsr(_MM_MASK_MASK);
}

} // namespace hlslc::driver
