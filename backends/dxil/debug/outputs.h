// Puts the debug information where the flags ask for it.
#pragma once

#include "backends/api/target.h"
#include "backends/dxil/binary/program.h"

namespace hlslc::dxil {

/// The name of a file in the PDB and in locations, which debuggers match with each other.
std::string debugFileName(const ir::Module &module, size_t index);

/// The container for `output`, which was made from `module`, and its PDB if that is wanted.
TargetOutputs containerAndPdb(const ir::Module &module, const TargetRequest &request, Module &output,
                              ShaderInfo &info, ContainerOptions options);

} // namespace hlslc::dxil
