#pragma once

#include "ir/core/annotations.h"
#include "ir/core/value.h"

namespace hlslc::ir {

/// HLSL's SV_ semantics, without the prefix. None is a semantic of the user's own.
HLSLC_NAMED_ENUM(SystemValue, None, VertexID, InstanceID, Position, RenderTargetArrayIndex,
                 ViewportArrayIndex, ClipDistance, CullDistance, OutputControlPointID, DomainLocation,
                 PrimitiveID, GSInstanceID, SampleIndex, IsFrontFace, Coverage, InnerCoverage, Target, Depth,
                 DepthLessEqual, DepthGreaterEqual, StencilRef, DispatchThreadID, GroupID, GroupIndex,
                 GroupThreadID, TessFactor, InsideTessFactor, ViewID, Barycentrics, ShadingRate,
                 CullPrimitive, StartVertexLocation, StartInstanceLocation)

/// As the source says, with no stage's default applied.
HLSLC_NAMED_ENUM(Interpolation, Default, Linear, NoPerspective, Flat)
HLSLC_NAMED_ENUM(Sampling, Center, Centroid, Sample)

/// One leaf of a stage input or output: a scalar, vector or matrix, within any arrays on the way to it.
struct SignatureElement {
  std::string name;     ///< The parameter's or member's.
  std::string semantic; ///< As spelled, without its index; empty if it has none.
  /// One for each row, with the outermost array varying slowest. A matrix has a row for each of its rows if
  /// it is RowMajor, and for each column if not.
  std::vector<uint32_t> semanticIndices;
  bool hasExplicitIndex = false; ///< TEXCOORD0, and not TEXCOORD.
  /// Its index if each member of the struct that has the semantic counts once, even a matrix or an array of
  /// structs. Absent if that is its first row's.
  std::optional<uint32_t> memberIndex;
  SystemValue systemValue = SystemValue::None;
  Interpolation interpolation = Interpolation::Default;
  Sampling sampling = Sampling::Center;
  Orientation orientation = Orientation::ColumnMajor;
  /// Of a matrix in a vertex input: each of the rows above is an attribute of its own, on every target.
  bool hasLocationPerRow = false;
  bool precise = false;
  bool readAtVertices = false;        ///< Set by the optimiser: an Interpolate reads it at a vertex.
  std::optional<uint32_t> location;   ///< vk::location
  std::optional<uint32_t> component;  ///< vk::component
  std::optional<uint32_t> blendIndex; ///< vk::index
  std::string vulkanBuiltin;          ///< vk::builtin
  std::vector<SpirvAnnotation> decorations;
  SourceLoc loc;
};

HLSLC_NAMED_ENUM(InterfaceRole,
                 Plain,         // an ordinary input or output, or one for each vertex if it is arrayed
                 PatchConstant, // a hull shader's output, or a domain shader's input
                 Primitive,     // a mesh shader's outputs for each primitive
                 Indices,       // a mesh shader's vertex indices; it has no elements
                 RayPayload, HitAttributes, CallableData, MeshPayload) // in the Payload space; no elements

/// What an Input, Output or Payload global stands for.
struct InterfaceInfo {
  InterfaceRole role = InterfaceRole::Plain;
  /// The variable's outermost array counts vertices or primitives, and is not part of any element. A hull
  /// shader's outputs are arrayed, and each invocation writes its own control point.
  bool arrayed = false;
  uint32_t stream = 0; ///< Of a geometry shader's output.
  /// One for each leaf of the variable's type, depth first through structs and arrays. The optimiser splits
  /// the variable, so that targets see one element and no struct in each.
  std::vector<SignatureElement> elements;
};

/// A register and its space, or a Vulkan binding and its descriptor set.
struct Binding {
  uint32_t slot = 0;
  uint32_t space = 0;
  bool operator==(const Binding &) const = default;
};

/// How a constant buffer was declared.
HLSLC_NAMED_ENUM(BlockKind,
                 Object,  // ConstantBuffer<T> or TextureBuffer<T>, and every resource that is no block
                 Members, // a cbuffer or tbuffer, whose members are globals in the source
                 Globals, // $Globals
                 PushConstant, ShaderRecord)

/// What a resource's declaration adds to its type.
struct ResourceInfo {
  BlockKind blockKind = BlockKind::Object;
  bool coherent = false; ///< globallycoherent
  bool reorderCoherent = false;
  std::string imageFormat; ///< vk::image_format, in lower case; empty if absent.
  std::optional<uint32_t> inputAttachmentIndex;
  bool combinedImageSampler = false; ///< vk::combinedImageSampler

  // As declared.
  std::optional<uint32_t> registerSlot;
  std::optional<uint32_t> registerSpace;
  std::optional<ResourceClass> registerClass; ///< Where the register's letter is that of another class.
  std::optional<uint32_t> vulkanBinding;
  std::optional<uint32_t> vulkanSet;
  std::optional<uint32_t> vulkanCounterBinding;

  /// The source uses its counter, perhaps in code that was later removed. Set by the optimiser.
  bool hasCounter = false;
  /// An entry point or exported function can reach it. Set by the optimiser; unused ones stay in the module.
  bool used = false;

  // Set by assignBindings; absent for what takes none.
  std::optional<Binding> binding;
  std::optional<Binding> counterBinding;
};

/// Memory that lives outside any function. As a Value it is a ref, whose type gives its space.
struct Global : Value {
  std::string name; ///< Not always unique.
  /// In a library, as DXC would give it: of groupshared memory that is not static, and of most resources.
  std::string mangledName;
  /// A constant, or null. Private and SpecConstant globals may have one.
  Value *initializer = nullptr;
  bool isConstant = false;      ///< A Private global that nothing writes: a table.
  bool isExternal = false;      ///< A library's global that another library may define or use.
  uint32_t specId = 0;          ///< Of a SpecConstant.
#pragma push_macro("interface") // Of windows.h.
#undef interface
  InterfaceInfo interface; ///< Of an Input, Output or Payload global.
#pragma pop_macro("interface")
  ResourceInfo resource; ///< Of a Resource global.

  // Inline SPIR-V. Such a global is kept whole, and belongs to no entry's interface.
  std::optional<uint32_t> spirvStorageClass;
  std::vector<SpirvAnnotation> decorations;

  Space space() const { return type->space; }
  const Type *valueType() const { return type->element; }
  /// Of a Resource global, which holds a handle or arrays of them.
  const ResourceAttributes &attributes() const { return *valueType()->withoutArrays()->resource; }
  /// The descriptors in a Resource global; 0 if it is unbounded.
  uint64_t descriptorCount() const { return valueType()->leafCount; }
};

} // namespace hlslc::ir
