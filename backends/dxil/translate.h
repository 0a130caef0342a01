#pragma once

#include "backends/dxil/binary/model/shader_info.h"
#include "backends/dxil/context.h"

namespace hlslc::dxil {

/// Lowers the context's module, prints it into `output` and adds its shaders, resources and subobjects to
/// `info`, which borrows strings from both modules. Returns false after an error.
bool translate(const Context &context, Module &output, ShaderInfo &info);

} // namespace hlslc::dxil
