#pragma once

#include "ir/core/types.h"

#include <llvm/ADT/StringRef.h>

#include <string>

namespace hlslc::dxil {

/// A type's name as Direct3D's reflection has it from DXC: `Box<uint2>` is `Box<vector<unsigned int, 2> >`.
std::string reflectedName(llvm::StringRef name);

/// As DXC has it: "struct.Light", "class.Box<vector<float, 2> >".
std::string structName(const ir::Type *type);

} // namespace hlslc::dxil
