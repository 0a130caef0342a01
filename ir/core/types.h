#pragma once

#include "ir/core/named_enum.h"

#include <llvm/ADT/ArrayRef.h>

#include <string>
#include <vector>

namespace hlslc::ir {

struct Layout;
struct Type;
struct Value;

/// The Min kinds hold 32 bits, of which a target may keep as few as 16.
HLSLC_NAMED_ENUM(ScalarKind, Bool, I16, U16, I32, U32, I64, U64, MinI16, MinU16, F16, F32, F64, MinF16)
constexpr unsigned ScalarKindCount = 13;

constexpr bool isFloat(ScalarKind kind) { return kind >= ScalarKind::F16; }
constexpr bool isInteger(ScalarKind kind) { return kind != ScalarKind::Bool && !isFloat(kind); }
constexpr bool isSigned(ScalarKind kind) {
  using enum ScalarKind;
  return kind == I16 || kind == I32 || kind == I64 || kind == MinI16;
}
constexpr bool isMinPrecision(ScalarKind kind) {
  using enum ScalarKind;
  return kind == MinI16 || kind == MinU16 || kind == MinF16;
}
/// The bits in a value: 1 for Bool, 32 for the Min kinds. Its bytes in a buffer are a matter for its Layout.
constexpr unsigned bitWidth(ScalarKind kind) {
  using enum ScalarKind;
  if (kind == Bool)
    return 1;
  if (kind == I16 || kind == U16 || kind == F16)
    return 16;
  return kind == I64 || kind == U64 || kind == F64 ? 64 : 32;
}
constexpr ScalarKind unsignedKind(unsigned bits) {
  return bits == 16 ? ScalarKind::U16 : bits == 64 ? ScalarKind::U64 : ScalarKind::U32;
}

/// Where the memory behind a ref lives.
HLSLC_NAMED_ENUM(Space,
                 Function,     // a Var. A ref parameter has this space, and accepts a ref of any space.
                 Private,      // a static global: one copy for each thread
                 Workgroup,    // groupshared
                 Input,        // read-only stage inputs
                 Output,       // stage outputs; they can be read back
                 Payload,      // an entry's ray payload, hit attributes, callable data or mesh payload
                 Resource,     // a bound resource, or an array of them: loading one gives its handle
                 SpecConstant, // read-only; a scalar that is set when the pipeline is made
                 ReadOnlyBuffer,
                 Buffer,         // a writable buffer
                 Texel,          // one texel, for atomics alone
                 Device,         // reached through a 64-bit address
                 ReadOnlyRecord, // a work graph node's input
                 Record)         // a record that a node may write

constexpr bool isReadOnly(Space space) {
  using enum Space;
  return space == Input || space == Resource || space == SpecConstant || space == ReadOnlyBuffer ||
         space == ReadOnlyRecord;
}
constexpr bool isNodeRecord(Space space) { return space == Space::ReadOnlyRecord || space == Space::Record; }

/// Direct3D's register classes: t, u, b and s.
HLSLC_NAMED_ENUM(ResourceClass, SRV, UAV, CBV, Sampler)

HLSLC_NAMED_ENUM(Dimension,
                 None,       // samplers
                 Block,      // one struct: a constant buffer (CBV) or a tbuffer (SRV)
                 Structured, // an array of records
                 Raw,        // addressed by byte
                 Buffer,     // typed texels
                 Texture1D, Texture2D, Texture3D, TextureCube, Subpass, AccelerationStructure)

HLSLC_NAMED_ENUM(Feedback, None, MinMip, MipRegionUsed)
HLSLC_NAMED_ENUM(Normalization, None, UNorm, SNorm)

/// All that a resource's type says. What a declaration adds (format, coherence) is in ResourceInfo, so that
/// one function can take resources that differ only in that.
struct ResourceAttributes {
  ResourceClass resourceClass = ResourceClass::SRV;
  Dimension dimension = Dimension::None;
  Feedback feedback = Feedback::None;
  Normalization normalization = Normalization::None;
  bool arrayed = false;
  bool multisampled = false;
  bool rasterizerOrdered = false;
  bool appendConsume = false;   ///< An append or consume buffer: it always has a counter.
  bool comparison = false;      ///< A comparison sampler.
  bool combinedSampler = false; ///< A texture with a sampler of its own; ops on it take no sampler.
  uint32_t sampleCount = 0;     ///< As declared; 0 when it was not.
  /// Block: the struct. Structured: one record. Texels: a scalar or a vector. Otherwise null.
  const Type *contained = nullptr;
  /// Block: the struct's layout. Structured: an array layout, whose stride is the record's. Otherwise null.
  const Layout *layout = nullptr;

  bool isWritable() const { return resourceClass == ResourceClass::UAV; }
  bool hasTexels() const { return dimension >= Dimension::Buffer && dimension <= Dimension::Subpass; }
  /// The components that address a texel, without the array layer; 3 for a cube.
  unsigned spatialDimensions() const;
  bool operator==(const ResourceAttributes &) const = default;
};

/// A decoration or an execution mode that the source spells in inline SPIR-V.
struct SpirvAnnotation {
  uint32_t kind = 0;
  std::vector<uint32_t> literals;
  std::vector<Value *> ids; ///< Constants, or SpecConstant globals.
  std::vector<std::string> strings;
};

/// One operand of an inline SPIR-V type: a type, or a constant that is written as an id or as a literal.
struct SpirvTypeOperand {
  const Type *type = nullptr;
  Value *constant = nullptr;
  bool isLiteral = false;
  bool operator==(const SpirvTypeOperand &) const = default;
};

/// A named run of bits within a member. The front end shifts and masks; this is kept for reflection.
struct BitField {
  std::string name;
  ScalarKind kind = ScalarKind::U32;
  uint32_t offset = 0;
  uint32_t width = 0;
};

/// In HLSL's terms: under RowMajor, the components of one row are adjacent.
HLSLC_NAMED_ENUM(Orientation, ColumnMajor, RowMajor)

/// Bits of StructMember::payloadReads and payloadWrites.
enum PayloadStage : uint8_t { PayloadCaller = 1, PayloadClosestHit = 2, PayloadMiss = 4, PayloadAnyHit = 8 };

/// What the source says of a number, or of those in an array, and its IR type does not. It changes no value,
/// but other compilers name their types after it.
struct Spelling {
  bool isVectorOfOne = false; ///< float1, which is a scalar here.
  std::string matrixScalar;   ///< As in min10float2x2, if that has no ScalarKind of its own.
  bool operator==(const Spelling &) const = default;
};

struct StructMember {
  std::string name;
  const Type *type = nullptr;
  bool isBase = false;             ///< A base class.
  std::vector<BitField> bitFields; ///< Not empty: the member is the integer that holds these.
  std::string semantic;
  Normalization normalization = Normalization::None;
  /// Of the matrices in it, where no Layout applies: in a payload.
  Orientation orientation = Orientation::ColumnMajor;
  Spelling spelling;
  uint8_t payloadReads = 0;
  uint8_t payloadWrites = 0;
  std::vector<SpirvAnnotation> decorations;
};

struct StructInfo {
  std::string name; ///< Qualified, as in the source. Two structs may share one.
  std::vector<StructMember> members;
  bool isRayPayload = false;  ///< [raypayload]: its members carry access qualifiers.
  bool isClass = false;       ///< The source says `class`.
  bool tracksSharing = false; ///< [NodeTrackRWInputSharing]: as a record, it counts the groups that finish.
};

/// A vector with more components than a row of a matrix can have is *long*.
constexpr unsigned MaxShortWidth = 4, MaxVectorWidth = 1024;

/// The objects of a work graph node: its input, its outputs, and the records that it allocates on those.
HLSLC_NAMED_ENUM(NodeKind, DispatchInput, RWDispatchInput, GroupInput, RWGroupInput, ThreadInput,
                 RWThreadInput, EmptyInput, Output, OutputArray, EmptyOutput, EmptyOutputArray, ThreadRecords,
                 GroupRecords)

HLSLC_NAMED_ENUM(TypeKind, Void, Scalar,
                 Vector,    // 2 to MaxVectorWidth scalars; HLSL's float1 is a scalar
                 Matrix,    // 1 to 4 rows, each a scalar or a vector. A value has no orientation.
                 Array,     // count 0 is unbounded, which only arrays of resources may be
                 Struct,    // never interned: each Module::structType is a type of its own
                 Resource,  // a handle
                 RayQuery,  // a handle to a query's state; count holds its constant ray flags
                 HitObject, // what a ray found: a value with no parts
                 Node, // a work graph node's object. Unless it is empty, element and layout are its record's.
                 Ref,  // never stored, selected, merged or returned
                 Spirv) // an inline SPIR-V type; count holds its opcode

/// Types are made by their Module and compared by address.
struct Type {
  TypeKind kind = TypeKind::Void;
  ScalarKind scalar = ScalarKind::Bool; ///< Of a scalar, vector or matrix.
  Space space = Space::Function;        ///< Of a ref.
  bool allowsMicromaps = false;         ///< Of a ray query: RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS.
  uint32_t count = 0; ///< A vector's components, a matrix's rows, an array's elements, a struct's members.
  uint32_t id = 0;    ///< Dense within the module, for side tables. Output must not depend on it.
  const Type *element = nullptr;  ///< A vector's scalar, a matrix's row, an array's element, a ref's pointee.
  const Layout *layout = nullptr; ///< Of a ref into a buffer or device memory: where its pointee's bytes are.
  const StructInfo *structure = nullptr;
  const ResourceAttributes *resource = nullptr;
  llvm::ArrayRef<SpirvTypeOperand> spirvOperands;
  uint64_t leafCount = 0; ///< The scalars and handles within a value of this type; it saturates.
  bool hasHandles = false;
  bool hasLongVectors = false;  ///< Within it, or within what a ref or a handle names.
  bool hasOpaqueValues = false; ///< It is or holds a hit object or a node's object, which have no bytes.

  bool isVoid() const { return kind == TypeKind::Void; }
  bool isScalar() const { return kind == TypeKind::Scalar; }
  bool isVector() const { return kind == TypeKind::Vector; }
  bool isLongVector() const { return hasLongVectors && isVector(); }
  bool isMatrix() const { return kind == TypeKind::Matrix; }
  bool isArray() const { return kind == TypeKind::Array; }
  bool isStruct() const { return kind == TypeKind::Struct; }
  bool isResource() const { return kind == TypeKind::Resource; }
  bool isRef() const { return kind == TypeKind::Ref; }
  bool isNode() const { return kind == TypeKind::Node; }
  bool isAggregate() const { return isArray() || isStruct(); }
  /// A scalar, a vector or a matrix.
  bool isNumeric() const { return kind >= TypeKind::Scalar && kind <= TypeKind::Matrix; }
  bool isComposite() const { return kind >= TypeKind::Vector && kind <= TypeKind::Struct; }
  bool isFloat() const { return isNumeric() && ir::isFloat(scalar); }
  bool isInteger() const { return isNumeric() && ir::isInteger(scalar); }
  bool isSigned() const { return isNumeric() && ir::isSigned(scalar); }
  bool isBool() const { return isNumeric() && scalar == ScalarKind::Bool; }
  /// A matrix of floats with at least two rows and columns. Passes treat any other as an array of rows.
  bool isProperMatrix() const { return isMatrix() && isFloat() && count > 1 && element->isVector(); }

  /// The components of a vector, or 1.
  unsigned width() const { return isVector() ? count : 1; }
  unsigned rows() const { return count; }
  unsigned columns() const { return element->width(); }
  NodeKind nodeKind() const { return static_cast<NodeKind>(count); }
  llvm::ArrayRef<StructMember> members() const { return structure->members; }
  /// The type of component, row, element or member `index` of a composite.
  const Type *part(unsigned index) const { return isStruct() ? structure->members[index].type : element; }
  const Type *withoutArrays() const { return isArray() ? element->withoutArrays() : this; }
};

/// Whether a value of this type, or what it refers to, is or holds a resource.
bool holdsResource(const Type *type);

/// The type as HLSL would spell it, for messages.
std::string describe(const Type *type);

} // namespace hlslc::ir
