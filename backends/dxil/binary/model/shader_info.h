// What DXIL's named metadata says, as plain structs. Enumerators have the format's numbers. Strings are not
// owned: keep them in the module, with Module::save(), or anywhere else that outlives the ShaderInfo.
// Fields marked "derived" are filled in from the code by deriveFromCode().
#pragma once

#include "backends/dxil/binary/model/module.h"

#include <array>
#include <compare>
#include <optional>

namespace hlslc::dxil {

struct Version {
  uint32_t major = 0, minor = 0;
  auto operator<=>(const Version &) const = default;
};

/// The version of the validator that containers are written for, unless another is asked for.
constexpr Version DefaultValidatorVersion{1, 10};

/// The shader model of lib_6_x, a library that only a linker takes. Its validator version is 0.0.
constexpr Version LinkingModel{6, 15};

enum class ShaderKind : uint8_t {
  Pixel,
  Vertex,
  Geometry,
  Hull,
  Domain,
  Compute,
  Library,
  RayGeneration,
  Intersection,
  AnyHit,
  ClosestHit,
  Miss,
  Callable,
  Mesh,
  Amplification,
  Node
};

enum class ComponentType : uint8_t {
  Invalid,
  I1,
  I16,
  U16,
  I32,
  U32,
  I64,
  U64,
  F16,
  F32,
  F64,
  SNormF16,
  UNormF16,
  SNormF32,
  UNormF32,
  SNormF64,
  UNormF64,
  PackedS8x32,
  PackedU8x32
};

enum class InterpolationMode : uint8_t {
  Undefined,
  Constant,
  Linear,
  LinearCentroid,
  LinearNoperspective,
  LinearNoperspectiveCentroid,
  LinearSample,
  LinearNoperspectiveSample
};

enum class SemanticKind : uint8_t {
  Arbitrary,
  VertexID,
  InstanceID,
  Position,
  RenderTargetArrayIndex,
  ViewportArrayIndex,
  ClipDistance,
  CullDistance,
  OutputControlPointID,
  DomainLocation,
  PrimitiveID,
  GSInstanceID,
  SampleIndex,
  IsFrontFace,
  Coverage,
  InnerCoverage,
  Target,
  Depth,
  DepthLessEqual,
  DepthGreaterEqual,
  StencilRef,
  DispatchThreadID,
  GroupID,
  GroupIndex,
  GroupThreadID,
  TessFactor,
  InsideTessFactor,
  ViewID,
  Barycentrics,
  ShadingRate,
  CullPrimitive,
  StartVertexLocation,
  StartInstanceLocation
};

/// An element's id, which loadInput and storeOutput name, is its index in its signature.
struct SignatureElement {
  llvm::StringRef name; // Without the index: "TEXCOORD", "SV_Position".
  ComponentType type = ComponentType::F32;
  SemanticKind semantic = SemanticKind::Arbitrary;
  std::vector<uint32_t> semanticIndices; // One for each row.
  InterpolationMode interpolation = InterpolationMode::Undefined;
  uint32_t rows = 1, columns = 1;
  int32_t startRow = -1, startColumn = -1; // -1 if the element is not packed.
  uint32_t stream = 0;
  uint32_t dynamicIndexMask = 0; // derived
  uint32_t usageMask = 0;        // derived

  bool isAllocated() const { return startRow >= 0; }
};
using Signature = std::vector<SignatureElement>;

enum class ResourceClass : uint8_t { Srv, Uav, CBuffer, Sampler };
enum class ResourceKind : uint8_t {
  Invalid,
  Texture1D,
  Texture2D,
  Texture2DMS,
  Texture3D,
  TextureCube,
  Texture1DArray,
  Texture2DArray,
  Texture2DMSArray,
  TextureCubeArray,
  TypedBuffer,
  RawBuffer,
  StructuredBuffer,
  CBuffer,
  Sampler,
  TBuffer,
  AccelerationStructure,
  FeedbackTexture2D,
  FeedbackTexture2DArray
};
enum class SamplerKind : uint8_t { Default, Comparison, Mono };
enum class FeedbackKind : uint8_t { MinMip, MipRegionUsed };

/// A resource's id, which createHandle names, is its index among those of its class.
struct Resource {
  static constexpr uint32_t Unbounded = ~0U, Unassigned = ~0U;
  /// In a library, the global variable (or a cast of it). Elsewhere, undef of a pointer to the resource's
  /// type.
  Value *symbol = nullptr;
  llvm::StringRef name;
  uint32_t space = 0, lowerBound = 0, rangeSize = 1;
  ResourceKind kind = ResourceKind::Invalid;
  ComponentType elementType = ComponentType::Invalid; // Textures, typed buffers and tbuffers
  uint32_t stride = 0;                                // Structured buffers
  uint32_t sampleCount = 0;
  uint32_t size = 0;      // Constant buffers, in bytes
  bool isTBuffer = false; // A constant buffer that is bound as an SRV.
  bool isGloballyCoherent = false, hasCounter = false, isRasterizerOrdered = false;
  bool isReorderCoherent = false;
  bool hasAtomic64Use = false; // derived
  SamplerKind samplerKind = SamplerKind::Default;
  FeedbackKind feedbackKind = FeedbackKind::MinMip;
};

enum class InputPrimitive : uint8_t {
  Undefined,
  Point,
  Line,
  Triangle,
  LineWithAdjacency = 6,
  TriangleWithAdjacency,
  ControlPointPatch1 // ...to 32
};
enum class PrimitiveTopology : uint8_t {
  Undefined,
  PointList,
  LineList,
  LineStrip,
  TriangleList,
  TriangleStrip
};
enum class TessellatorDomain : uint8_t { Undefined, IsoLine, Tri, Quad };
enum class TessellatorPartitioning : uint8_t { Undefined, Integer, Pow2, FractionalOdd, FractionalEven };
enum class TessellatorOutput : uint8_t { Undefined, Point, Line, TriangleCw, TriangleCcw };
enum class MeshTopology : uint8_t { Undefined, Line, Triangle };

struct WaveSize {
  uint32_t min = 0, max = 0, preferred = 0; // No attribute: all 0. A single size: only `min`.
};

enum class NodeLaunch : uint8_t { Invalid, Broadcasting, Coalescing, Thread };

/// Together they say which HLSL object a node's input, output or records are.
namespace NodeFlags {
enum : uint32_t {
  Input = 0x1,
  Output = 0x2,
  Writable = 0x4,
  Empty = 0x8,
  Array = 0x10,
  OfThread = 0x20,
  OfGroup = 0x40,
  OfDispatch = 0x60, // One field.
  KindMask = 0x7F,
  TracksSharing = 0x100,
  GloballyCoherent = 0x200
};
}

struct NodeId {
  llvm::StringRef name; // Empty if there is none.
  uint32_t index = 0;
};

/// A node's input or output.
struct NodePort {
  uint32_t flags = 0;
  uint32_t recordSize = 0, recordAlignment = 0;
  uint32_t gridOffset = 0, gridComponents = 0; // SV_DispatchGrid; no components if the record has none.
  ComponentType gridType = ComponentType::Invalid;
  uint32_t maxRecords = 0;
  NodeId target; // Outputs, with the next three
  std::optional<uint32_t> sharesMaxRecordsWith;
  uint32_t arraySize = 0;
  bool allowsSparseNodes = false;
};

struct NodeInfo {
  NodeLaunch launch = NodeLaunch::Invalid;
  NodeId id, sharesInputOf;
  bool isProgramEntry = false;
  std::optional<uint32_t> localRootIndex;
  std::array<uint32_t, 3> dispatchGrid = {0, 0, 0}, maxDispatchGrid = {0, 0, 0};
  uint32_t maxRecursionDepth = 0;
  std::vector<NodePort> inputs, outputs;
};

struct EntryPoint {
  Function *function = nullptr;
  llvm::StringRef name; // Not mangled.
  ShaderKind kind = ShaderKind::Compute;
  Signature inputs, outputs;
  Signature patchConstants;           // Or a mesh shader's per-primitive outputs.
  std::vector<uint8_t> rootSignature; // Encoded as in RTS0; empty if there is none.

  bool forcesEarlyDepthStencil = false;                      // Pixel
  std::array<uint32_t, 3> threads = {0, 0, 0};               // Compute, mesh, amplification
  WaveSize waveSize;                                         // Compute
  uint32_t maxVertexCount = 0;                               // Geometry, mesh
  InputPrimitive inputPrimitive = InputPrimitive::Undefined; // Geometry, with the next three
  PrimitiveTopology streamTopology = PrimitiveTopology::Undefined;
  uint32_t activeStreamMask = 0, instanceCount = 1;
  TessellatorDomain domain = TessellatorDomain::Undefined; // Hull, domain
  uint32_t inputControlPoints = 0;                         // Hull, domain
  uint32_t outputControlPoints = 0;                        // Hull, with the next four
  Function *patchConstantFunction = nullptr;
  TessellatorPartitioning partitioning = TessellatorPartitioning::Undefined;
  TessellatorOutput tessellatorOutput = TessellatorOutput::Undefined;
  float maxTessFactor = 64;
  uint32_t maxPrimitiveCount = 0;                      // Mesh
  MeshTopology meshTopology = MeshTopology::Undefined; // Mesh
  uint32_t payloadSize = 0;   // Mesh, amplification, hit, miss; a callable shader's parameter
  uint32_t attributeSize = 0; // Hit
  NodeInfo node;              // Node, which also has `threads` and `waveSize`
};

enum class MatrixOrientation : uint8_t { Undefined, RowMajor, ColumnMajor };

/// Reflection of a struct's member or a function's parameter.
struct FieldAnnotation {
  llvm::StringRef name, semantic;
  std::optional<uint32_t> offset;
  ComponentType componentType = ComponentType::Invalid;
  uint32_t matrixRows = 0, matrixColumns = 0;
  MatrixOrientation orientation = MatrixOrientation::Undefined; // Undefined if it is no matrix.
  InterpolationMode interpolation = InterpolationMode::Undefined;
  bool isPrecise = false;
  bool isUsed = false;                    // Members of a constant buffer itself; derived.
  Constant *resourceProperties = nullptr; // A member that is a resource
  uint32_t vectorSize = 0;
  uint32_t bitFieldWidth = 0;
  std::vector<FieldAnnotation> bitFields; // The bitfields that share this member.
};

struct TemplateArgument {
  Type *type = nullptr; // Null for an integer.
  int64_t value = 0;
};

struct StructAnnotation {
  Type *type = nullptr;
  uint32_t size = 0;
  std::vector<FieldAnnotation> fields; // One for each member of `type`.
  std::vector<TemplateArgument> templateArguments;
};

enum class ParameterQualifier : uint8_t { In, Out, InOut }; // Higher numbers are patches, streams and meshes.

struct ParameterAnnotation {
  ParameterQualifier qualifier = ParameterQualifier::In;
  FieldAnnotation field;
  std::vector<uint32_t> semanticIndices;
};

struct FunctionAnnotation {
  Function *function = nullptr;
  ParameterAnnotation result;
  std::vector<ParameterAnnotation> parameters;
};

struct PayloadAnnotation {
  Type *type = nullptr;
  /// For each member: read is 1 and write 2, shifted by 0 (caller), 4 (closest hit), 8 (miss) or 12 (any
  /// hit).
  std::vector<uint32_t> fieldAccess;
};

enum class SubobjectKind : uint8_t {
  StateObjectConfig,
  GlobalRootSignature,
  LocalRootSignature,
  Association = 8,
  ShaderConfig,
  PipelineConfig,
  HitGroup,
  PipelineConfig1
};

struct Subobject {
  SubobjectKind kind = SubobjectKind::StateObjectConfig;
  llvm::StringRef name;
  uint32_t flags = 0;                                // StateObjectConfig, PipelineConfig1
  std::vector<uint8_t> rootSignature;                // Encoded as in RTS0.
  llvm::StringRef associated;                        // Association
  std::vector<llvm::StringRef> exports;              // Association
  uint32_t maxPayloadSize = 0, maxAttributeSize = 0; // ShaderConfig
  uint32_t maxRecursionDepth = 0;                    // PipelineConfig, PipelineConfig1
  bool isProcedural = false;                         // HitGroup, with the next three
  llvm::StringRef anyHit, closestHit, intersection;
};

struct ShaderInfo {
  ShaderKind kind = ShaderKind::Compute; // The profile: a stage, or Library.
  Version shaderModel{6, 0};
  Version validatorVersion = DefaultValidatorVersion;
  bool disableOptimizations = false;        // -Od
  bool allResourcesBound = false;           // -all-resources-bound
  bool resourcesMayAlias = false;           // -res-may-alias
  std::optional<uint32_t> autoBindingSpace; // Libraries

  std::vector<EntryPoint> entryPoints;            // Exactly one, unless this is a library.
  std::array<std::vector<Resource>, 4> resources; // By ResourceClass
  std::vector<StructAnnotation> structAnnotations;
  std::vector<FunctionAnnotation> functionAnnotations;
  std::vector<PayloadAnnotation> payloadAnnotations;
  std::vector<Subobject> subobjects;

  uint64_t shaderFlags = 0;          // derived
  std::vector<uint32_t> viewIdState; // derived

  /// Whether code may compute with vectors.
  bool hasNativeVectors() const { return shaderModel >= Version{6, 9}; }
  bool isLibrary() const { return kind == ShaderKind::Library; }
  /// The x of DXIL 1.x.
  uint32_t dxilMinor() const {
    return shaderModel == LinkingModel ? DefaultValidatorVersion.minor : shaderModel.minor;
  }
  std::vector<Resource> &resourcesOf(ResourceClass which) { return resources[size_t(which)]; }
  const std::vector<Resource> &resourcesOf(ResourceClass which) const { return resources[size_t(which)]; }
};

} // namespace hlslc::dxil
