// What IDxcValidator checks: the container, its root signature, and each derived part against the module. The
// instructions are checked only as far as reading them does. docs/library.md lists what is left out.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace hlslc::dxil {

struct ValidationFault {
  enum Kind : uint8_t { NotContainer, NoProgram, Module, ProgramVersion, Parts, MissingPart, RootSignature };
  Kind kind;
  std::string message;
};

std::optional<ValidationFault> validateContainer(llvm::StringRef bytes);

/// Only that the container has a root signature, which is valid and binds all that any shader in it uses.
std::optional<ValidationFault> validateRootSignature(llvm::StringRef container);

/// Only what needs no container.
std::optional<ValidationFault> validateModule(llvm::StringRef bitcode);

} // namespace hlslc::dxil
