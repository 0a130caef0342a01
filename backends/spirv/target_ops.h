#pragma once

#include "backends/spirv/words.h"
#include "ir/core/builder.h"

#include <spirv/unified1/GLSL.std.450.h>

// An ir::Op::Target is one SPIR-V instruction. Its `imm` is the opcode, and bit i of its `bits` says that
// operand i is a constant to be written as a literal. A ref operand is written as a pointer, and a handle as
// its loaded descriptor. With the NonUniform flag, the result is decorated so.

namespace hlslc::spirv {

/// Added to an instruction of GLSL.std.450 to make its opcode.
constexpr uint32_t GlslOpcode = 1 << 16;

/// (handle): a ref to a whole buffer, as a block of the ref's type and layout. Each type that a buffer is
/// seen as gets a variable of its own on the same binding.
constexpr uint32_t OpBufferView = 2 << 16;
/// The same, for the buffer's counter.
constexpr uint32_t OpCounterView = OpBufferView + 1;

/// The mask that makes operands from `first` on literals.
constexpr uint64_t literalsFrom(unsigned first) { return ~uint64_t{0} << first; }
constexpr uint64_t literalAt(unsigned index) { return uint64_t{1} << index; }

inline bool isTargetOp(const ir::Value *value, uint32_t opcode) {
  return value->is(ir::Op::Target) && value->imm == opcode;
}

inline ir::Value *pureOp(ir::Builder &builder, uint32_t opcode, const ir::Type *type,
                         llvm::ArrayRef<ir::Value *> operands, uint64_t literals = 0) {
  return builder.targetOp(opcode, ir::Effect::Pure, type, operands, literals);
}

/// An instruction that is dropped if unused, and otherwise stays exactly where it is.
inline ir::Value *pinnedOp(ir::Builder &builder, uint32_t opcode, const ir::Type *type,
                           llvm::ArrayRef<ir::Value *> operands, uint64_t literals = 0) {
  return builder.targetOp(opcode, ir::Effect::Volatile, type, operands, literals);
}

/// An instruction with an effect and no result. Gives what a lowering returns for such an op.
inline ir::Value *effectOp(ir::Builder &builder, uint32_t opcode, llvm::ArrayRef<ir::Value *> operands = {},
                           uint64_t literals = 0) {
  builder.targetOp(opcode, ir::Effect::Write, builder.module.voidType(), operands, literals);
  return builder.module.none();
}

/// Turns an instruction into the SPIR-V one, with the operands and the effect that it has.
inline void become(ir::Module &module, ir::Value *instruction, uint32_t opcode, uint64_t literals = 0) {
  instruction->targetEffect = instruction->effect();
  module.changeOp(instruction, ir::Op::Target);
  instruction->imm = opcode;
  instruction->bits = literals;
}

/// Whether the instruction ends its block, so that what follows it in its region never runs.
inline bool endsInvocation(const ir::Value *value) {
  return isTargetOp(value, spv::OpKill) || isTargetOp(value, spv::OpEmitMeshTasksEXT);
}

} // namespace hlslc::spirv
