// The forms of code that DXIL lacks, by which the steps find their work and the verifier sees it done.
#pragma once

#include "ir/core/address.h"
#include "ir/core/op_set.h"

namespace hlslc::dxil {

inline constexpr ir::OpSet VulkanOps = ir::OpSet::of({ir::OpFamily::Vulkan}) | ir::OpSet{ir::Op::DeviceRef};
inline constexpr ir::OpSet TextureOps = ir::OpSet::of(
    {ir::OpFamily::Buffer, ir::OpFamily::Sample, ir::OpFamily::Texture, ir::OpFamily::Residency});
inline constexpr ir::OpSet WaveOps = ir::OpSet::of({ir::OpFamily::Wave, ir::OpFamily::Quad});
inline constexpr ir::OpSet RayOps =
    ir::OpSet::of({ir::OpFamily::Ray, ir::OpFamily::RayQuery, ir::OpFamily::HitObject});
/// NodeNoRecords stays, and is printed as a constant.
inline constexpr ir::OpSet NodeOps = ir::OpSet::of({ir::OpFamily::Node}) - ir::OpSet{ir::Op::NodeNoRecords};
inline constexpr ir::OpSet StageOps =
    ir::OpSet::of({ir::OpFamily::Barrier, ir::OpFamily::Derivative, ir::OpFamily::Query,
                   ir::OpFamily::Primitive, ir::OpFamily::Dispatch}) |
    ir::OpSet{ir::Op::Discard, ir::Op::IsHelperLane};

/// Math that DXIL has, but with other operands or another result.
inline constexpr ir::OpSet ReshapedMathOps = {
    ir::Op::Dot,        ir::Op::Dot2Add,     ir::Op::Dot4Add,      ir::Op::Pack8, ir::Op::Unpack8,
    ir::Op::MakeDouble, ir::Op::SplitDouble, ir::Op::FirstBitHigh, ir::Op::Any,   ir::Op::All};

/// Whether a computing op is one of LLVM's instructions, and not a call.
inline bool isPlainInstruction(ir::Op op) {
  using enum ir::Op;
  constexpr ir::OpSet Plain = ir::OpSet::of({ir::OpFamily::Bitwise, ir::OpFamily::Comparison}) |
                              ir::OpSet{Add, Sub, Mul, Div, Rem, Neg, Select, Convert, Bitcast};
  return Plain.contains(op);
}

/// Whether it is a ref to a variable, groupshared memory or a payload.
inline bool isMemory(const ir::Value *value) {
  using enum ir::Space;
  return value->type && value->type->isRef() &&
         llvm::is_contained({Function, Private, Workgroup, Payload}, value->type->space);
}

/// Whether it is a load, a store or an atomic.
inline bool isAccess(const ir::Value *instruction) {
  return instruction->is(ir::Op::Load) || instruction->is(ir::Op::Store) ||
         instruction->family() == ir::OpFamily::Atomic;
}

inline bool accessesStageVariable(const ir::Value *instruction) {
  return llvm::is_contained({ir::Op::Load, ir::Op::Store, ir::Op::Interpolate}, instruction->op) &&
         llvm::is_contained({ir::Space::Input, ir::Space::Output}, instruction->operand(0)->type->space);
}

inline bool readsConstantBuffer(const ir::Value *instruction) {
  return instruction->is(ir::Op::Load) && ir::rootOf(instruction->operand(0))->is(ir::Op::BlockRef);
}

inline bool isResourceAtomic(const ir::Value *instruction) {
  return instruction->family() == ir::OpFamily::Atomic &&
         ir::rootOf(instruction->operand(0))->family() == ir::OpFamily::ResourceRef;
}

/// Whether it loads from, or stores to, a structured or byte address buffer.
inline bool accessesRawBuffer(const ir::Value *instruction) {
  return (instruction->is(ir::Op::Load) || instruction->is(ir::Op::Store)) &&
         llvm::is_contained({ir::Op::RecordRef, ir::Op::RawRef}, ir::rootOf(instruction->operand(0))->op);
}

/// Whether it takes a part of a composite whose parts are known.
inline bool extractsKnownPart(const ir::Value *instruction) {
  return instruction->is(ir::Op::Extract) &&
         (instruction->operand(0)->is(ir::Op::Construct) || instruction->operand(0)->isLiteral());
}

/// Whether it has a constant operand that the validator refuses, or one that DXIL leaves undefined.
bool hasRefusedOperand(const ir::Value *instruction);

} // namespace hlslc::dxil
