#include "backends/dxil/binary/model/operations.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/ErrorHandling.h>

#include <array>
#include <string>
#include <string_view>

namespace hlslc::dxil {

namespace {

constexpr OpInfo OperationRows[] = {
#define DXIL_OP(number, name, function, overloads, signature, effect, traits, shaderModel, stages)           \
  {#name, #function, overloads, signature, OpEffect::effect, traits, shaderModel, stages},
#include "backends/dxil/binary/model/operations.def"
};

constexpr uint16_t OperationNumbers[] = {
#define DXIL_OP(number, ...) number,
#include "backends/dxil/binary/model/operations.def"
};

/// For each operation's number, its row plus one.
constexpr auto RowOfNumber = [] {
  std::array<uint16_t, OperationNumbers[std::size(OperationNumbers) - 1] + 1> result{};
  for (size_t row = 0; row < std::size(OperationNumbers); ++row)
    result[OperationNumbers[row]] = row + 1;
  return result;
}();

Type *namedStruct(Module &module, llvm::StringRef name, llvm::ArrayRef<Type *> members) {
  Type *known = module.findStructType(name);
  return known ? known : module.createStructType(name, members);
}

std::string overloadName(const Type *type) {
  if (type->isPointer())
    type = type->element;
  if (type->isStruct())
    return type->name.str();
  if (type->kind == TypeKind::Vector)
    return "v" + std::to_string(type->count) + overloadName(type->element);
  return (type->isFloat() ? "f" : "i") + std::to_string(type->bits);
}

/// One row of a constant buffer. Min-precision values take four bytes each.
Type *cbufferRowType(Module &module, Type *element, bool native16Bit) {
  unsigned count = element->bits == 64 ? 2 : element->bits == 16 && native16Bit ? 8 : 4;
  return namedStruct(module, "dx.types.CBufRet." + overloadName(element) + (count == 8 ? ".8" : ""),
                     llvm::SmallVector<Type *, 8>(count, element));
}

Type *typeOfLetter(Module &module, char letter, Type *overload) {
  Type *i32 = module.i32;
  switch (letter) {
  case 'v': return module.voidType;
  case 'h': return module.halfType;
  case 'f': return module.floatType;
  case 'd': return module.doubleType;
  case '1': return module.i1;
  case '8': return module.i8;
  case 'w': return module.i16;
  case 'i': return i32;
  case 'l': return module.i64;
  case 'o': return overload;
  case 'e': return overload->element;
  case 'p': return module.pointerType(module.floatType);
  case 'H': return handleType(module);
  case 'N': return nodeHandleType(module);
  case 'M': return recordHandleType(module);
  case 'n': return namedStruct(module, "dx.types.NodeInfo", {i32, i32});
  case 'm': return namedStruct(module, "dx.types.NodeRecordInfo", {i32, i32});
  case 'O': return hitObjectType(module);
  case 'B': return resourceBindingType(module);
  case 'Q': return resourcePropertiesType(module);
  case 'C': return cbufferRowType(module, overload, module.native16Bit);
  case 'R':
    if (overload->kind == TypeKind::Vector)
      return namedStruct(module, "dx.types.ResRet." + overloadName(overload), {overload, i32});
    return namedStruct(module, "dx.types.ResRet." + overloadName(overload),
                       {overload, overload, overload, overload, i32});
  case 'V':
    return namedStruct(module, "dx.types.four" + overloadName(overload),
                       {overload, overload, overload, overload});
  case 'D': return namedStruct(module, "dx.types.Dimensions", {i32, i32, i32, i32});
  case 'P': return namedStruct(module, "dx.types.SamplePos", {module.floatType, module.floatType});
  case 'S': return namedStruct(module, "dx.types.splitdouble", {i32, i32});
  case 'K': return namedStruct(module, "dx.types.i32c", {i32, module.i1});
  case 'T': return namedStruct(module, "dx.types.twoi32", {i32, i32});
  case 'F': return namedStruct(module, "dx.types.fouri32", {i32, i32, i32, i32});
  default: llvm_unreachable("unknown letter in operations.def");
  }
}

std::vector<Attribute> attributesOf(OpEffect effect) {
  switch (effect) {
  case OpEffect::ReadNone: return {{AttributeKind::NoUnwind}, {AttributeKind::ReadNone}};
  case OpEffect::ReadOnly: return {{AttributeKind::NoUnwind}, {AttributeKind::ReadOnly}};
  case OpEffect::Writes: return {{AttributeKind::NoUnwind}};
  case OpEffect::WritesArguments: return {{AttributeKind::ArgMemOnly}, {AttributeKind::NoUnwind}};
  case OpEffect::NoDuplicate: return {{AttributeKind::NoDuplicate}, {AttributeKind::NoUnwind}};
  case OpEffect::NoReturn: return {{AttributeKind::NoReturn}, {AttributeKind::NoUnwind}};
  }
  llvm_unreachable("unknown effect");
}

Function *declare(Module &module, const OpInfo &info, Type *overload) {
  std::string name = std::string("dx.op.") + info.functionName;
  if (overload)
    name += "." + overloadName(overload);
  // Several operations share one function.
  if (Function *known = module.findFunction(name))
    return known;
  llvm::SmallVector<Type *, 20> parameters{module.i32};
  for (char letter : std::string_view(info.signature).substr(2))
    parameters.push_back(typeOfLetter(module, letter, overload));
  Type *result = typeOfLetter(module, info.signature[0], overload);
  if (overload && overload->kind == TypeKind::Vector &&
      (info.signature[0] == '1' || info.signature[0] == 'i'))
    result = module.vectorType(result, overload->count);
  Function *function = module.addFunction(name, module.functionType(result, parameters));
  function->attributes = attributesOf(info.effect);
  return function;
}

} // namespace

const OpInfo *findOpInfo(uint32_t number) {
  return number < RowOfNumber.size() && RowOfNumber[number] ? &OperationRows[RowOfNumber[number] - 1]
                                                            : nullptr;
}

Function *operationFunction(Module &module, Op op, Type *overload) {
  const OpInfo &info = opInfo(op);
  if (info.overloads[0] == 'v')
    overload = nullptr;
  assert((overload || info.overloads[0] == 'v') && "this operation needs an overload");
  Function *&function = module.operationFunctions[{unsigned(op), overload}];
  if (!function)
    function = declare(module, info, overload);
  return function;
}

Instruction *createOperation(Module &module, Op op, Type *overload, llvm::ArrayRef<Value *> arguments) {
  Function *callee = operationFunction(module, op, overload);
  llvm::SmallVector<Value *, 20> operands{module.int32(uint32_t(op))};
  operands.append(arguments.begin(), arguments.end());
  assert(operands.size() == callee->signature->members.size());
  Instruction *call = module.createInstruction(Opcode::Call, callee->signature->element, operands);
  call->callee = callee;
  return call;
}

Type *handleType(Module &module) {
  return namedStruct(module, "dx.types.Handle", module.pointerType(module.i8));
}

Type *nodeHandleType(Module &module) {
  return namedStruct(module, "dx.types.NodeHandle", module.pointerType(module.i8));
}

Type *recordHandleType(Module &module) {
  return namedStruct(module, "dx.types.NodeRecordHandle", module.pointerType(module.i8));
}

Type *hitObjectType(Module &module) {
  return namedStruct(module, "dx.types.HitObject", module.pointerType(module.i8));
}

Type *resourceBindingType(Module &module) {
  return namedStruct(module, "dx.types.ResBind", {module.i32, module.i32, module.i32, module.i8});
}

Type *resourcePropertiesType(Module &module) {
  return namedStruct(module, "dx.types.ResourceProperties", {module.i32, module.i32});
}

} // namespace hlslc::dxil
