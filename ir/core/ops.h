#pragma once

#include "ir/core/named_enum.h"

#include <array>

namespace hlslc::ir {

/// Never compared by order: ask the op table.
enum class Op : uint8_t {
#define OP(Name, ...) Name,
#include "ir/core/ops.def"
#undef OP
};

/// What a pass may do with an op. One whose result is unused is removed, unless `hasSideEffect`.
HLSLC_NAMED_ENUM(Effect,
                 Pure,       // a function of its operands: it may be merged, hoisted and speculated
                 Address,    // the same, but never speculated, as it may touch a descriptor
                 Derivative, // may be merged with an equal one that has already run, and is never moved
                 Read,       // reads what operand 0 names; merged only if nothing can have written that
                 Wave,       // depends on which lanes are active: never merged or moved
                 Variable,   // gives new memory
                 Volatile,   // reads hidden state: never merged or moved
                 Write,      // has an effect: never merged, moved or removed
                 Structure, Terminator)

constexpr bool isControl(Effect effect) {
  return effect == Effect::Structure || effect == Effect::Terminator;
}
constexpr bool hasSideEffect(Effect effect) { return effect == Effect::Write || isControl(effect); }
/// Whether the result follows from the operands alone, wherever the op stands.
constexpr bool isStateless(Effect effect) { return effect == Effect::Pure || effect == Effect::Address; }

/// Ops that passes and targets treat together. A new op joins every set that names its family.
HLSLC_NAMED_ENUM(OpFamily,
                 Constant, // constants, and what stands for no value
                 Global,
                 Received, // parameters and results
                 Control,  // constructs
                 Terminator, Call, Debug, Composite, Memory, Atomic, Barrier, Handle, ResourceRef,
                 Buffer,  // a buffer's size and counter
                 Sample,  // filtered reads, whose operand 3 is an offset
                 Texture, // all else on textures and typed buffers
                 Residency, Arithmetic, Bitwise, BitScan, Comparison, FloatClass, Choice, Conversion,
                 Marker, // gives its operand
                 Rounding, Root, Transcendental,
                 Algebra, // mixes the components of vectors, matrices or packed words
                 Derivative, Pixel, Query, Wave, Quad,
                 Primitive, // the output of geometry and mesh shaders
                 Dispatch, Ray, RayQuery, HitObject,
                 Node, // of a work graph
                 Vulkan, Target)

// The meanings of Value::imm.

/// Flatten and Branch are for If and Switch, ForceCase and Call for Switch, Unroll and DontUnroll for Loop.
HLSLC_NAMED_ENUM(ControlHint, None, Flatten, Branch, ForceCase, Call, Unroll, DontUnroll)
HLSLC_NAMED_ENUM(AtomicOp, Add, And, Or, Xor, Min, Max, Exchange)
HLSLC_NAMED_ENUM(WaveOp, Sum, Product, Min, Max, And, Or, Xor)
HLSLC_NAMED_ENUM(QuadDirection, AcrossX, AcrossY, Diagonal)
HLSLC_NAMED_ENUM(DerivativePrecision, Default, Coarse, Fine)
HLSLC_NAMED_ENUM(PackMode, Truncate, ClampUnsigned, ClampSigned)
/// The argument is `none`, a uint32 sample, an int2 in sixteenths of a pixel, or a uint32 vertex.
HLSLC_NAMED_ENUM(InterpolateAt, Centroid, Sample, Snapped, Vertex)

enum BarrierFlag : uint32_t {
  BarrierSyncGroup = 1,           ///< Waits for the whole thread group.
  BarrierWorkgroupMemory = 2,     ///< Orders groupshared memory.
  BarrierDeviceMemory = 4,        ///< Orders writable resources, for the whole device.
  BarrierDeviceMemoryInGroup = 8, ///< The same, for the thread group alone.
  BarrierNodeInput = 16,          ///< Orders a node's input records, for the thread group.
  BarrierNodeInputOnDevice = 32,  ///< The same, for all the groups that share them.
  BarrierNodeOutput = 64,         ///< Orders its output records, for the thread group.
  BarrierReorder = 128,           ///< Orders writable resources, for this thread wherever it is moved to.
};

/// Values that are fixed for one run of a shader. Each has the type of the HLSL intrinsic of its name; the
/// two transforms are float3x4.
HLSLC_NAMED_ENUM(Query, WaveLaneIndex, WaveLaneCount, RenderTargetSampleCount, DispatchRaysIndex,
                 DispatchRaysDimensions, WorldRayOrigin, WorldRayDirection, ObjectRayOrigin,
                 ObjectRayDirection, RayTMin, RayFlags, InstanceIndex, InstanceID, GeometryIndex,
                 PrimitiveIndex, HitKind, ObjectToWorld, WorldToObject)

/// What a ray query can be asked. Status is COMMITTED_STATUS or CANDIDATE_TYPE; the transforms are float3x4.
HLSLC_NAMED_ENUM(RayProperty, Status, RayT, InstanceIndex, InstanceID, HitGroupOffset, GeometryIndex,
                 PrimitiveIndex, ObjectRayOrigin, ObjectRayDirection, ObjectToWorld, WorldToObject,
                 Barycentrics, FrontFace, ProceduralNonOpaque, RayFlags, RayTMin, WorldRayOrigin,
                 WorldRayDirection)

/// What a hit object can be asked. The types are as for RayProperty, and the first three are bools.
HLSLC_NAMED_ENUM(HitProperty, IsMiss, IsHit, IsNop, RayFlags, RayTMin, RayTCurrent, WorldRayOrigin,
                 WorldRayDirection, ObjectRayOrigin, ObjectRayDirection, ObjectToWorld, WorldToObject,
                 GeometryIndex, InstanceIndex, InstanceID, PrimitiveIndex, HitKind, ShaderTableIndex)

struct OpInfo {
  llvm::StringLiteral name;
  llvm::StringLiteral signature; ///< See ops.def.
  Effect effect;
  OpFamily family;
  bool commutes = false;
  bool isSlow = false;
  uint8_t steps = 1;
  /// The enumerators that Value::imm may hold, as a list for listItem; empty if it is a plain number.
  llvm::StringLiteral immediates = "";

  char resultLetter() const { return signature[signature[0] == '=']; }
  llvm::StringRef operandLetters() const { return signature.substr(signature[0] == '=' ? 3 : 2); }
};

inline constexpr OpInfo OpTable[] = {
#define COMMUTES .commutes = true
#define SLOW .isSlow = true
#define STEPS(count) .steps = count
#define IMM(Enum) .immediates = enumeratorList(Enum{})
#define OP(Name, text, letters, kind, group, ...)                                                            \
  {.name = text, .signature = letters, .effect = Effect::kind, .family = OpFamily::group, __VA_ARGS__},
#include "ir/core/ops.def"
#undef OP
#undef IMM
#undef STEPS
#undef SLOW
#undef COMMUTES
};
constexpr unsigned OpCount = std::size(OpTable);

constexpr const OpInfo &opInfo(Op op) { return OpTable[static_cast<unsigned>(op)]; }

/// The two columns that every walk reads, in a table that stays in the cache.
inline constexpr auto OpKinds = [] {
  std::array<std::pair<OpFamily, Effect>, OpCount> kinds;
  for (unsigned op = 0; op < OpCount; ++op)
    kinds[op] = {OpTable[op].family, OpTable[op].effect};
  return kinds;
}();

constexpr OpFamily familyOf(Op op) { return OpKinds[static_cast<unsigned>(op)].first; }
constexpr Effect effectOf(Op op) { return OpKinds[static_cast<unsigned>(op)].second; }

/// Whether a signature letter stands for the operating type itself.
constexpr bool isOperatingLetter(char letter) {
  return letter == 'F' || letter == 'I' || letter == 'N' || letter == 'B' || letter == 'A';
}
/// Whether each component of the result comes from the same component of the operating-type operands alone.
bool isComponentwise(Op op);

} // namespace hlslc::ir
