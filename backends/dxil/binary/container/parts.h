// The parts of a container that describe its module. The validator derives them again and compares the bytes.
#pragma once

#include "backends/dxil/binary/facts/view_id.h"

#include <llvm/Support/Error.h>

#include <string>

namespace hlslc::dxil {

/// ISG1, OSG1 or PSG1.
std::string signaturePart(const Module &module, const ShaderInfo &info, SignatureAccess::Which which);

/// An element's name: for a system value, its one spelling.
llvm::StringRef semanticName(const SignatureElement &element);

/// Direct3D's number for the type of a signature's element.
uint32_t registerComponentType(ComponentType type, Version validator);

/// D3D_NAME, for one row of an element.
uint32_t systemValueNumber(SemanticKind semantic, TessellatorDomain domain, uint32_t row);

/// D3D_MIN_PRECISION.
uint32_t minPrecision(ComponentType type);

/// Whether this is a pixel shader that runs once for each sample.
bool runsPerSample(const EntryPoint &entry);

/// PSV0: what the runtime needs in order to check a pipeline.
std::string pipelineStatePart(const Module &module, const ShaderInfo &info);
llvm::Expected<std::vector<DependencyTable>> readDependencies(llvm::StringRef pipelineState,
                                                              const ShaderInfo &info);

/// RDAT: a library's resources, functions and subobjects.
std::string runtimeDataPart(const Module &module, const ShaderInfo &info);
/// The subobjects' strings point into `runtimeData`.
llvm::Expected<std::vector<Subobject>> readSubobjects(llvm::StringRef runtimeData);

struct LibraryFunction {
  llvm::StringRef symbol;
  ShaderKind kind;
  uint64_t features;
  std::vector<uint32_t> resources; // Positions in the order of `PartOrder`.
};
llvm::Expected<std::vector<LibraryFunction>> readLibraryFunctions(llvm::StringRef runtimeData);

/// The instruction counts that Direct3D's reflection reads from STAT, as !dx.counters.
Metadata *instructionCounters(Module &module);

/// A DXIL, ILDB or STAT part's first word, which RDAT also uses for a function's lowest target.
inline uint32_t encodeTarget(ShaderKind kind, Version shaderModel) {
  return uint32_t(kind) << 16 | shaderModel.major << 4 | shaderModel.minor;
}

} // namespace hlslc::dxil
