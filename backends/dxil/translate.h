#pragma once

#include "backends/dxil/binary/model/shader_info.h"
#include "backends/dxil/translation.h"
#include "ir/passes/pass.h"

namespace hlslc::dxil {

struct InterfaceOptions {
  bool packsTightly = false;
  bool keepsPayloadQualifiers = false;
};

/// Lowers the module, prints it into `output` and adds its shaders, resources and subobjects to `info`, which
/// borrows strings from both modules. Returns false after an error.
bool translate(const Translation &translation, const ir::PassControl &control, InterfaceOptions options,
               Module &output, ShaderInfo &info);

} // namespace hlslc::dxil
