#pragma once

namespace hlslc::driver {

/// Gives this thread the default rounding, denormals and locale. It inherits those of the library's caller,
/// and loading a plugin that was built with fast math changes them.
void resetThreadState();

} // namespace hlslc::driver
