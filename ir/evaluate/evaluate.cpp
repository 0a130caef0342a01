#include "ir/evaluate/evaluate.h"

#include "ir/evaluate/scalar_arithmetic.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {
namespace {

template <class Float>
double integerToFloat(const Value *value) {
  return value->type->isSigned() ? static_cast<Float>(value->intValue()) : static_cast<Float>(value->bits);
}

Value *convert(Module &module, const Type *type, const Value *value) {
  if (value->type->isFloat())
    return type->isInteger() ? module.constant(type, floatToInteger(value->floatValue(), type->scalar))
                             : module.number(type, value->floatValue());
  if (type->isFloat())
    return module.number(type, type->scalar == ScalarKind::F32 ? integerToFloat<float>(value)
                                                               : integerToFloat<double>(value));
  return module.constant(type, type->isBool() ? value->bits != 0 : value->intValue());
}

Value *evaluateScalar(Module &module, Op op, const Type *type, llvm::ArrayRef<Value *> operands) {
  Value *a = operands.front(), *b = operands.back();
  switch (op) {
  case Op::Convert: return convert(module, type, a);
  case Op::Bitcast: return module.constant(type, a->bits);
  case Op::HalfToFloat:
    return convert(module, type, module.constant(module.scalarType(ScalarKind::F16), a->bits));
  case Op::FloatToHalf: {
    // Hardware differs in how it rounds, so only exact cases are folded.
    Value *half = convert(module, module.scalarType(ScalarKind::F16), a);
    return half->floatValue() == a->floatValue() ? module.constant(type, half->bits) : nullptr;
  }
  default: break;
  }
  if (a->type->isFloat()) {
    auto result = floatResult(op, a->floatValue(), b->floatValue());
    return result ? module.number(type, *result) : nullptr;
  }
  auto result = integerResult(op, a->type->scalar, a->intValue(), b->intValue());
  return result ? module.constant(type, *result) : nullptr;
}

} // namespace

Value *evaluate(Module &module, const Prototype &instruction) {
  if (instruction.operands.size() > 2 || !isComponentwise(instruction.op))
    return nullptr;
  for (Value *operand : instruction.operands)
    if (!operand->isConstant() || operand->type != instruction.operands[0]->type)
      return nullptr;
  if (instruction.type->isScalar())
    return evaluateScalar(module, instruction.op, instruction.type, instruction.operands);

  Values parts;
  for (unsigned index = 0; index < instruction.type->count; ++index) {
    Values operands;
    for (Value *operand : instruction.operands)
      operands.push_back(operand->operand(index));
    Value *part = evaluate(module, {instruction.op, instruction.type->element, operands});
    if (!part)
      return nullptr;
    parts.push_back(part);
  }
  return module.constantComposite(instruction.type, parts);
}

Value *withoutUndef(Module &module, Value *value) {
  if (value->op == Op::Undef)
    return module.zero(value->type);
  if (value->op != Op::ConstantComposite)
    return value;
  Values parts;
  for (Value *part : value->operands)
    parts.push_back(withoutUndef(module, part));
  return llvm::equal(parts, value->operands) ? value : module.constantComposite(value->type, parts);
}

} // namespace hlslc::ir
