// DXIL's operations, which are calls of functions named dx.op.*.
#pragma once

#include "backends/dxil/binary/model/module.h"

#include <optional>

namespace hlslc::dxil {

enum class Op : uint32_t {
#define DXIL_OP(number, name, ...) name = number,
#include "backends/dxil/binary/model/operations.def"
};

enum class OpEffect : uint8_t { ReadNone, ReadOnly, Writes, WritesArguments, NoDuplicate, NoReturn };
enum OpTraits : uint8_t { NoTraits = 0, WaveOp = 1, GradientOp = 2, FeedbackOp = 4 };

/// A row of operations.def, which explains the fields.
struct OpInfo {
  char name[56];
  char functionName[40];
  char overloads[10];
  char signature[24];
  OpEffect effect;
  uint8_t traits;
  uint8_t minorShaderModel;
  uint16_t stages;
};

/// Null for a number that is no operation of a released shader model.
const OpInfo *findOpInfo(uint32_t number);
inline const OpInfo &opInfo(Op op) { return *findOpInfo(uint32_t(op)); }

/// The operation that an instruction calls, if any. Its own arguments start at operands[1].
inline std::optional<Op> operationOf(const Instruction &instruction) {
  if (instruction.opcode != Opcode::Call || !instruction.callee->isOperation)
    return std::nullopt;
  return Op(static_cast<const Constant *>(instruction.operands[0])->bits);
}

/// Declares the function on first use, with DXC's name, type and attributes. `overload` is a scalar or
/// vector, the payload's type where the table says 'u', and ignored (it may be null) where it says 'v'.
Function *operationFunction(Module &module, Op op, Type *overload);

/// A call, not yet in a block. `arguments` leave out the operation's number.
Instruction *createOperation(Module &module, Op op, Type *overload, llvm::ArrayRef<Value *> arguments);

Type *handleType(Module &module);             // %dx.types.Handle
Type *resourceBindingType(Module &module);    // %dx.types.ResBind
Type *resourcePropertiesType(Module &module); // %dx.types.ResourceProperties
Type *nodeHandleType(Module &module);         // %dx.types.NodeHandle
Type *recordHandleType(Module &module);       // %dx.types.NodeRecordHandle
Type *hitObjectType(Module &module);          // %dx.types.HitObject

} // namespace hlslc::dxil
