// The optional features that code uses, and the shader models and stages it can run in. The validator
// computes the same and demands equal results, so this follows it even where it is odd.
#pragma once

#include "backends/dxil/binary/model/shader_info.h"

namespace hlslc::dxil {

namespace ShaderFlags {
enum : uint64_t {
  DisableOptimizations = 1ULL << 0,
  DisableMathRefactoring = 1ULL << 1,
  Doubles = 1ULL << 2,
  ForceEarlyDepthStencil = 1ULL << 3,
  RawAndStructuredBuffers = 1ULL << 4,
  LowPrecision = 1ULL << 5,
  DoubleExtensions = 1ULL << 6,
  Msad = 1ULL << 7,
  AllResourcesBound = 1ULL << 8,
  ViewportAndTargetIndex = 1ULL << 9,
  InnerCoverage = 1ULL << 10,
  StencilRef = 1ULL << 11,
  TiledResources = 1ULL << 12,
  TypedUavLoadFormats = 1ULL << 13,
  ManyUavs = 1ULL << 15,
  UavsAtEveryStage = 1ULL << 16,
  RasterizerOrderedViews = 1ULL << 18,
  WaveOps = 1ULL << 19,
  Int64Ops = 1ULL << 20,
  ViewId = 1ULL << 21,
  Barycentrics = 1ULL << 22,
  Native16Bit = 1ULL << 23,
  ShadingRate = 1ULL << 24,
  RaytracingTier11 = 1ULL << 25,
  SamplerFeedback = 1ULL << 26,
  Atomic64OnTypedResource = 1ULL << 27,
  Atomic64OnGroupShared = 1ULL << 28,
  DerivativesInMeshStages = 1ULL << 29,
  ResourceHeapIndexing = 1ULL << 30,
  SamplerHeapIndexing = 1ULL << 31,
  Atomic64OnHeapResource = 1ULL << 32,
  ResourcesMayNotAlias = 1ULL << 33,
  AdvancedTextureOps = 1ULL << 34,
  WriteableMsaaTextures = 1ULL << 35,
  SampleCmpGradientOrBias = 1ULL << 37,
  ExtendedCommandInfo = 1ULL << 38,
  // These two are kept for a function, and not for the module.
  UsesDerivatives = 1ULL << 39,
  RequiresGroup = 1ULL << 40,
};
} // namespace ShaderFlags

/// What a function and those it calls need.
struct Requirements {
  uint64_t flags = 0;
  uint32_t stages = 0xFFFF; // A bit for each ShaderKind.
  uint32_t minorShaderModel = 0;
};

/// By definition.
using FunctionRequirements = llvm::DenseMap<const Function *, Requirements>;

FunctionRequirements functionRequirements(const Module &module, const ShaderInfo &info);

/// The size of the groupshared variables that a function and its callees name.
uint32_t groupSharedBytes(const Module &module, const Function &function);

uint64_t moduleFlags(const Module &module, const ShaderInfo &info);

/// The flags as Direct3D's feature bits, which SFI0 and RDAT hold.
uint64_t featureBits(uint64_t flags);

/// What a listing calls each optional feature that the flags ask for.
std::vector<llvm::StringRef> featureNames(uint64_t flags);

} // namespace hlslc::dxil
