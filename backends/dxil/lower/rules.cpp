#include "backends/dxil/lower/rules.h"

#include "backends/dxil/lower/boundary_types.h"
#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/lower/forms.h"

namespace hlslc::dxil::rules {
namespace {

const char *faultIf(bool isBroken, const char *fault) { return isBroken ? fault : nullptr; }

/// Whether an operand suits its letter in operations.def.
bool suits(const ir::Value &call, char letter, const ir::Value *operand) {
  const ir::Type *type = operand->type;
  if (operand->isNone())
    return true;
  auto isScalarOf = [&](bool isFloat, unsigned bits) {
    return (type->isScalar() || (letter == 'o' && type->isLongVector())) && type->isFloat() == isFloat &&
           dxilBits(type->scalar) == bits;
  };
  switch (letter) {
  case 'H': return type->isResource();
  case 'N':
  case 'M': return type->isNode();
  case 'O': return type->kind == ir::TypeKind::HitObject;
  case 'n':
  case 'm':
  case 'B':
  case 'Q': return operand->is(ir::Op::ConstantComposite);
  case '8': return operand->is(ir::Op::Constant);
  case '1': return isScalarOf(false, 1);
  case 'i': return isScalarOf(false, 32) || type->kind == ir::TypeKind::RayQuery;
  case 'h': return isScalarOf(true, 16);
  case 'f': return isScalarOf(true, 32);
  case 'o':
    if (isCallOf(&call, Op::CheckAccessFullyMapped))
      return operand->is(ir::Op::Target) && opInfo(operand->immAs<Op>()).signature[0] == 'R';
    if (opInfo(call.immAs<Op>()).overloads[0] == 'u')
      return type->isRef() || type->isResource();
    return isScalarOf(ir::isFloat(overloadOf(&call)), dxilBits(overloadOf(&call)));
  default: return false;
  }
}

bool isFlat(const ir::Type *type) {
  const ir::Type *unit = type->isArray() ? type->element : type;
  if (unit->isStruct())
    return llvm::all_of(unit->members(), [](const ir::StructMember &member) { return isFlat(member.type); });
  return !unit->isArray() && !unit->isMatrix() && !unit->isBool();
}

} // namespace

const char *callsAreWellFormed(const ir::Value &instruction) {
  if (!instruction.is(ir::Op::Target))
    return nullptr;
  const OpInfo *info = findOpInfo(instruction.imm);
  if (!info || instruction.bits >= ir::ScalarKindCount)
    return "DXIL has no such operation or overload";
  llvm::StringRef letters = llvm::StringRef(info->signature).drop_front(2);
  if (letters.size() != instruction.operands.size() ||
      instruction.type->isVoid() != (info->signature[0] == 'v'))
    return "the operation takes another number of operands, or gives another result";
  for (auto [letter, operand] : llvm::zip_equal(letters, instruction.operands))
    if (!suits(instruction, letter, operand))
      return "an operand does not have the type that the operation takes there";
  return nullptr;
}

const char *aggregatesPassByPointer(const ir::Value &instruction) {
  auto isPassedWhole = [](const ir::Value *value) {
    return value->type->isMatrix() || (value->type->isAggregate() && wrapperOf(value->type) == Wrapper::None);
  };
  return faultIf((instruction.is(ir::Op::Call) || instruction.is(ir::Op::Return)) &&
                     (isPassedWhole(&instruction) || llvm::any_of(instruction.operands, isPassedWhole)),
                 "a struct or an array must be passed by pointer, and a matrix in its wrapper");
}

const char *memoryIsFlat(const ir::Value &instruction) {
  return faultIf(isAccess(&instruction) && isMemory(instruction.operand(0)) &&
                     (instruction.operand(0)->type->element->isAggregate() ||
                      !isFlat(ir::rootOf(instruction.operand(0))->type->element)),
                 "memory must hold no bool, matrix or nested array, and be reached one unit at a time");
}

const char *mathIsScalar(const ir::Value &instruction) {
  if (const ir::Construct *construct = instruction.asConstruct()) {
    auto isComposite = [](const ir::Value *value) {
      return value->type->isComposite() && !value->type->isLongVector();
    };
    return faultIf(llvm::any_of(construct->results, isComposite) ||
                       llvm::any_of(construct->operands, isComposite),
                   "only scalars and long vectors may be merged");
  }
  if (instruction.is(ir::Op::Select) || ir::isComponentwise(instruction.op))
    if (instruction.type->isComposite() && !instruction.type->isLongVector())
      return "math must work on scalars or long vectors";
  if (llvm::is_contained({ir::Op::Insert, ir::Op::ExtractDynamic, ir::Op::Any, ir::Op::All}, instruction.op))
    return faultIf(!instruction.operand(0)->type->isLongVector(), "this op is only for long vectors");
  if (!ir::ComputingOps.contains(instruction.op) || ReshapedMathOps.contains(instruction.op))
    return nullptr;
  return faultIf(!isPlainInstruction(instruction.op) && !mathOperation(&instruction), "DXIL lacks this op");
}

const char *mathHasOverloads(const ir::Value &instruction) {
  if (!instruction.is(ir::Op::Switch) && instruction.family() != ir::OpFamily::BitScan &&
      instruction.family() != ir::OpFamily::FloatClass)
    return nullptr;
  const ir::Type *type = instruction.operand(0)->type;
  return faultIf(ir::isMinPrecision(type->scalar) || type->scalar == ir::ScalarKind::F64,
                 "DXIL lacks this op for this type");
}

const char *noStageVariables(const ir::Value &instruction) {
  return faultIf(accessesStageVariable(&instruction), "an input or output must be reached by an operation");
}

const char *noConstantBufferReads(const ir::Value &instruction) {
  return faultIf(readsConstantBuffer(&instruction), "a constant buffer must be read by rows");
}

const char *noResourceAtomics(const ir::Value &instruction) {
  return faultIf(isResourceAtomic(&instruction), "an atomic on a resource must be an operation");
}

const char *noRawBufferAccesses(const ir::Value &instruction) {
  return faultIf(accessesRawBuffer(&instruction), "a buffer must be reached by an operation");
}

const char *noLeftovers(const ir::Value &instruction) {
  return faultIf(extractsKnownPart(&instruction) || instruction.type->isMatrix(),
                 "no vector or matrix may stand between scalars");
}

const char *noRefusedOperands(const ir::Value &instruction) {
  return faultIf(hasRefusedOperand(&instruction),
                 "DXIL refuses this operand, or leaves the result undefined");
}

const char *noMeshPayloads(const ir::Value &instruction) {
  auto isPayload = [](const ir::Value *value) {
    return value->asGlobal() && value->asGlobal()->interface.role == ir::InterfaceRole::MeshPayload;
  };
  return faultIf(llvm::any_of(instruction.operands, isPayload), "a mesh payload must come from an operation");
}

} // namespace hlslc::dxil::rules
