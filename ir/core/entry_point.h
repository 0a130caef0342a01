#pragma once

#include "ir/core/root_signature.h"
#include "ir/core/value.h"
#include "ir/core/work_graphs.h"

#include <array>

namespace hlslc::ir {

/// In DXIL's order.
HLSLC_NAMED_ENUM(Stage, Pixel, Vertex, Geometry, Hull, Domain, Compute, Library, RayGeneration, Intersection,
                 AnyHit, ClosestHit, Miss, Callable, Mesh, Amplification, Node)

constexpr bool isRayStage(Stage stage) { return stage >= Stage::RayGeneration && stage <= Stage::Callable; }
constexpr bool hasThreadGroup(Stage stage) {
  return stage == Stage::Compute || stage == Stage::Mesh || stage == Stage::Amplification ||
         stage == Stage::Node;
}

HLSLC_NAMED_ENUM(Primitive, None, Point, Line, Triangle, LineAdjacency, TriangleAdjacency)
HLSLC_NAMED_ENUM(TessDomain, None, Isoline, Triangle, Quad)
HLSLC_NAMED_ENUM(TessPartitioning, None, Integer, Pow2, FractionalOdd, FractionalEven)
HLSLC_NAMED_ENUM(TessOutput, None, Point, Line, TriangleCW, TriangleCCW)
/// The promise of a vk::depth_unchanged or vk::stencil_ref_* attribute.
HLSLC_NAMED_ENUM(ValuePromise, None, Unchanged, GreaterEqual, LessEqual)

/// A shader. Its functions take no parameters and return nothing: they reach the stage's inputs and outputs
/// through the interface globals. Only its stage's fields are set.
struct EntryPoint {
  std::string name;
  std::string mangledName; ///< In a library, as DXC would give it.
  Stage stage = Stage::Compute;
  Function *function = nullptr;
  SourceLoc loc;
  /// Its Input, Output and Payload globals, used or not. Inputs are in declaration order, and so are outputs,
  /// with the return value first.
#pragma push_macro("interface") // Of windows.h.
#undef interface
  std::vector<Global *> interface;
#pragma pop_macro("interface")
  std::optional<uint32_t> rootSignature; ///< Index into Module::rootSignatures.

  std::array<uint32_t, 3> threadGroupSize = {0, 0, 0};
  uint32_t waveSizeMin = 0; ///< The three arguments of [WaveSize]; 0 where absent.
  uint32_t waveSizeMax = 0;
  uint32_t waveSizePreferred = 0;
  bool waveOpsIncludeHelperLanes = false;

  // Pixel.
  bool earlyDepthStencil = false;
  bool postDepthCoverage = false;
  bool earlyAndLateTests = false;
  bool depthUnchanged = false;
  ValuePromise stencilFront = ValuePromise::None;
  ValuePromise stencilBack = ValuePromise::None;

  // Geometry and mesh.
  Primitive inputPrimitive = Primitive::None;
  Primitive outputPrimitive = Primitive::None;
  uint32_t maxVertices = 0;
  uint32_t maxPrimitives = 0;
  uint32_t instances = 1;
  uint32_t streamCount = 0;

  // Hull and domain.
  /// Runs once for each patch, after `function` has run for every control point.
  Function *patchConstantFunction = nullptr;
  TessDomain domain = TessDomain::None;
  TessPartitioning partitioning = TessPartitioning::None;
  TessOutput tessOutput = TessOutput::None;
  uint32_t inputControlPoints = 0;
  uint32_t outputControlPoints = 0;
  float maxTessFactor = 64;

  NodeInfo node;

  std::vector<SpirvAnnotation> spirvExecutionModes;

  /// Whether its threads can share memory and wait for each other. A thread-launch node's are on their own.
  bool hasVisibleGroup() const {
    return hasThreadGroup(stage) && (stage != Stage::Node || node.launch != NodeLaunch::Thread);
  }
};

HLSLC_NAMED_ENUM(SubobjectKind, StateObjectConfig, GlobalRootSignature, LocalRootSignature,
                 SubobjectToExportsAssociation, RaytracingShaderConfig, RaytracingPipelineConfig,
                 RaytracingPipelineConfig1, TriangleHitGroup, ProceduralPrimitiveHitGroup)

/// A part of a ray-tracing state object that a library declares. Only its kind's fields are set.
struct Subobject {
  std::string name;
  SubobjectKind kind = SubobjectKind::StateObjectConfig;
  SourceLoc loc;
  uint32_t flags = 0;                    ///< Of a StateObjectConfig or a RaytracingPipelineConfig1.
  std::optional<uint32_t> rootSignature; ///< Index into Module::rootSignatures.
  std::string rootSignatureText;         ///< As written.
  std::string associatedSubobject;
  std::vector<std::string> exports;
  uint32_t maxPayloadSize = 0;
  uint32_t maxAttributeSize = 0;
  uint32_t maxRecursionDepth = 0;
  std::string anyHit;
  std::string closestHit;
  std::string intersection;
};

} // namespace hlslc::ir
