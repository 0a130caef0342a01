#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace hlslc::dxil {

/// A type's name as Direct3D's reflection has it from DXC: `Box<uint2>` is `Box<vector<unsigned int, 2> >`.
std::string reflectedName(llvm::StringRef name);

} // namespace hlslc::dxil
