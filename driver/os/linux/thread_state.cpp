#include "driver/os/thread_state.h"

#include <cfenv>
#include <clocale>
#include <fpu_control.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

namespace hlslc::driver {

/// Asks the processor, since the program loads the library that has `fesetenv` only when it must.
static bool hasDefaultFloats() {
#ifdef __SSE__
  if ((_mm_getcsr() & ~_MM_EXCEPT_MASK) != _MM_MASK_MASK)
    return false;
#endif
  fpu_control_t control = 0;
  _FPU_GETCW(control);
  return control == _FPU_DEFAULT;
}

void resetThreadState() {
  if (!hasDefaultFloats())
    std::fesetenv(FE_DFL_ENV);
  static const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
  uselocale(plain);
}

} // namespace hlslc::driver
