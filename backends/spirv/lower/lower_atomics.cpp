#include "backends/spirv/lower/lowerings.h"
#include "backends/spirv/target_ops.h"
#include "ir/passes/lowerings.h"

namespace hlslc::spirv {

using namespace ir;

static spv::Op opcodeFor(AtomicOp op, bool isSigned) {
  switch (op) {
  case AtomicOp::Add: return spv::OpAtomicIAdd;
  case AtomicOp::And: return spv::OpAtomicAnd;
  case AtomicOp::Or: return spv::OpAtomicOr;
  case AtomicOp::Xor: return spv::OpAtomicXor;
  case AtomicOp::Min: return isSigned ? spv::OpAtomicSMin : spv::OpAtomicUMin;
  case AtomicOp::Max: return isSigned ? spv::OpAtomicSMax : spv::OpAtomicUMax;
  case AtomicOp::Exchange: return spv::OpAtomicExchange;
  }
  return spv::OpNop;
}

Value *emitAtomic(Compilation &compilation, Builder &builder, const Value *atomic, Value *ref) {
  Module &module = compilation.module;
  const Type *stored = ref->type->element;
  Space space = ref->type->space;
  if (space != Space::Workgroup && space != Space::Buffer && space != Space::Texel && space != Space::Device)
    return compilation.refuse(atomic, "an atomic operation needs groupshared memory or a writable resource");
  bool compares = atomic->is(Op::AtomicCompareExchange);
  if (compares && stored->isFloat())
    return compilation.refuse(
        atomic, "Vulkan can compare and exchange floats only in buffers and groupshared variables");
  if (bitWidth(stored->scalar) == 64)
    compilation.features.require(spv::CapabilityInt64Atomics, atomic->loc);

  Value *relaxed = module.uint32(spv::MemorySemanticsMaskNone);
  Values operands{ref,
                  module.uint32(space == Space::Workgroup ? spv::ScopeWorkgroup : compilation.deviceScope()),
                  relaxed};
  if (compares)
    operands.append({relaxed, builder.bitcast(atomic->operand(2), stored->scalar)});
  operands.push_back(builder.bitcast(atomic->operand(1), stored->scalar));
  spv::Op opcode = compares ? spv::OpAtomicCompareExchange
                            : opcodeFor(atomic->immAs<AtomicOp>(), atomic->type->isSigned());
  return builder.bitcast(builder.targetOp(opcode, Effect::Write, stored, operands), atomic->type->scalar);
}

void lowerAtomics(Compilation &compilation, StagedFunction staged) {
  rewrite(compilation.module, staged.function, OpSet::of({OpFamily::Atomic}),
          [&](Builder &builder, Value *atomic) {
            return emitAtomic(compilation, builder, atomic, atomic->operand(0));
          });
}

} // namespace hlslc::spirv
