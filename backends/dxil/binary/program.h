// From a module to a container and back: all that a compiler or an interpreter needs.
#pragma once

#include "backends/dxil/binary/model/shader_info.h"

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

/// Fills in the fields of `info` that are marked "derived", as the validator computes them.
void deriveFromCode(const Module &module, ShaderInfo &info);

struct Sources;

/// Where debug information goes. By default, a module's stays in the container.
struct DebugOptions {
  bool embedsModule = true;     // An ILDB part, if the module has debug information.
  bool namesPdb = false;        // An ILDN part even if it has none.
  llvm::StringRef pdbName;      // If empty, the shader hash gives one.
  bool hashesSources = false;   // The hash changes with `sources`, and not only with the code.
  bool sourcesInModule = false; // The PDB has them in its module, and no SRCI part.
  bool pdbInPrivate = false;    // The PDB is the container's PRIV part too.
  /// A PDB needs them. They replace the module's own.
  const Sources *sources = nullptr;
};

struct Pdb {
  std::string name, bytes;
};

struct ContainerOptions {
  bool stripReflection = false;         // No STAT part.
  bool stripRootSignature = false;      // No RTS0 part.
  bool keepReflectionInProgram = false; // Names and annotations stay in the DXIL part too.
  DebugOptions debug;
};

/// Derives every part of a container and signs it. Replaces the module's dx.* named metadata, moves any debug
/// information into a part of its own, and removes the declarations and variables that nothing uses. A `pdb`
/// holds that debug information, or if there is none the reflection.
std::string buildContainer(Module &module, ShaderInfo &info, const ContainerOptions &options = {},
                           Pdb *pdb = nullptr);

/// Which copy of the code to read from a container that has debug information.
enum class ProgramSource : bool { Executable, PreferDebug };

/// Reads a container or a PDB, putting back what its other parts hold, or a bare module.
llvm::Expected<Program> readProgram(llvm::StringRef bytes, ProgramSource source = ProgramSource::Executable);

/// The listing of a container or of a bare module.
llvm::Expected<std::string> disassemble(llvm::StringRef bytes);

/// The contents of an RTS0 part.
std::vector<uint8_t> encodeRootSignature(const ir::RootSignature &signature);
llvm::Expected<ir::RootSignature> decodeRootSignature(llvm::ArrayRef<uint8_t> bytes);

} // namespace hlslc::dxil
