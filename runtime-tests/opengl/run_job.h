#pragma once

#include "runtime-tests/opengl/driver.h"

namespace hlslc::runtime::opengl {

/// Binds what the shaders' reflection describes, and dispatches or draws. An error that starts with
/// LackPrefix names what the driver does not have.
llvm::Error runJob(Driver &driver, Job &job);

} // namespace hlslc::runtime::opengl
