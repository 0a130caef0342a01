#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace hlslc::dxil {

/// -reflect-json, for a container: as much of docs/reflection.md as it holds.
llvm::Expected<std::string> containerJson(llvm::StringRef container);

} // namespace hlslc::dxil
