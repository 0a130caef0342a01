#pragma once

#include "ir/core/named_enum.h"

namespace hlslc::ir {

enum class Op : uint8_t {
#define OP(Name, ...) Name,
#include "ir/core/ops.def"
#undef OP
};

/// What a pass may do with an op. Up to Volatile, an op whose result is unused is removed.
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

struct OpInfo {
  llvm::StringLiteral name;
  llvm::StringLiteral signature; ///< See ops.def.
  Effect effect;

  char resultLetter() const { return signature[signature[0] == '=']; }
  llvm::StringRef operandLetters() const { return signature.substr(signature[0] == '=' ? 3 : 2); }
};

inline constexpr OpInfo OpTable[] = {
#define OP(Name, text, signature, effect) {text, signature, Effect::effect},
#include "ir/core/ops.def"
#undef OP
};
constexpr unsigned OpCount = std::size(OpTable);

constexpr const OpInfo &opInfo(Op op) { return OpTable[static_cast<unsigned>(op)]; }

/// Whether a signature letter stands for the operating type itself.
constexpr bool isOperatingLetter(char letter) {
  return letter == 'F' || letter == 'I' || letter == 'N' || letter == 'B' || letter == 'A';
}
/// Whether each component of the result comes from the same component of the operating-type operands alone.
bool isComponentwise(Op op);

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

} // namespace hlslc::ir
