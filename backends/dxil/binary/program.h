// From a module to a container and back: all that a compiler or an interpreter needs.
#pragma once

#include "backends/dxil/binary/shader_info.h"

#include <llvm/Support/Error.h>

#include <memory>
#include <string>

namespace hlslc::ir {
struct RootSignature;
}

namespace hlslc::dxil {

struct Program {
  std::unique_ptr<Module> module;
  ShaderInfo info;
};

/// Fills in the fields of `info` that are marked "derived", as the validator computes them, and removes the
/// function declarations that nothing calls.
void deriveFromCode(Module &module, ShaderInfo &info);

struct ContainerOptions {
  bool stripReflection = false;    // No STAT part.
  bool stripRootSignature = false; // No RTS0 part.
};

/// Derives every part of a container and signs it. Replaces the module's dx.* named metadata.
std::string buildContainer(Module &module, const ShaderInfo &info, const ContainerOptions &options = {});

/// Reads a container, putting back what its other parts hold, or a bare module.
llvm::Expected<Program> readProgram(llvm::StringRef bytes);

/// The listing of a container or of a bare module.
llvm::Expected<std::string> disassemble(llvm::StringRef bytes);

/// The contents of an RTS0 part.
std::vector<uint8_t> encodeRootSignature(const ir::RootSignature &signature);
llvm::Expected<ir::RootSignature> decodeRootSignature(llvm::ArrayRef<uint8_t> bytes);

} // namespace hlslc::dxil
