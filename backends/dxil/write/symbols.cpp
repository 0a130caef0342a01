#include "backends/dxil/write/symbols.h"

#include "backends/dxil/binary/model/operations.h"
#include "backends/dxil/interface/type_names.h"
#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/write/wrappers.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/Support/ErrorHandling.h>

namespace hlslc::dxil {
namespace {

uint64_t singleToHalf(uint64_t bits) {
  llvm::APFloat number(llvm::APFloat::IEEEsingle(), llvm::APInt(32, bits));
  bool losesInfo = false;
  number.convert(llvm::APFloat::IEEEhalf(), llvm::APFloat::rmNearestTiesToEven, &losesInfo);
  return number.bitcastToAPInt().getZExtValue();
}

/// Four bits for each stage, of which the lowest two say read and write.
uint32_t accessOf(const ir::StructMember &member) {
  uint32_t access = 0;
  for (unsigned stage = 0; stage < 4; ++stage)
    access |= ((member.payloadReads >> stage & 1) | (member.payloadWrites >> stage & 1) << 1) << 4 * stage;
  return access;
}

uint32_t addressSpaceOf(ir::Space space) {
  return space == ir::Space::Workgroup ? GroupSharedSpace
         : isNodeRecord(space)         ? NodeRecordSpace
                                       : DefaultSpace;
}

const std::string &symbolName(const ir::Global &global) {
  // A cbuffer's is only for our own linker.
  return global.mangledName.empty() || global.resource.blockKind == ir::BlockKind::Members
             ? global.name
             : global.mangledName;
}

} // namespace

Type *Symbols::scalarType(ir::ScalarKind kind) const {
  unsigned bits = dxilBits(kind);
  if (ir::isFloat(kind))
    return bits == 32 ? output.floatType : bits == 16 ? output.halfType : output.doubleType;
  return bits == 32 ? output.i32 : output.integerType(bits);
}

Type *Symbols::type(const ir::Type *source) {
  switch (source->kind) {
  case ir::TypeKind::Void: return output.voidType;
  case ir::TypeKind::Scalar: return scalarType(source->scalar);
  case ir::TypeKind::Vector: return output.vectorType(scalarType(source->scalar), source->count);
  case ir::TypeKind::Array: return output.arrayType(type(source->element), source->count);
  case ir::TypeKind::Struct: return structType(source);
  case ir::TypeKind::Resource: return handleType(output);
  case ir::TypeKind::HitObject: return hitObjectType(output);
  case ir::TypeKind::Node:
    return isOutput(source->nodeKind()) ? nodeHandleType(output) : recordHandleType(output);
  case ir::TypeKind::Ref: return output.pointerType(type(source->element), addressSpaceOf(source->space));
  case ir::TypeKind::RayQuery: return output.i32;
  case ir::TypeKind::Matrix:
  case ir::TypeKind::Spirv: break;
  }
  llvm_unreachable("the lowerings leave no value of this type");
}

Type *Symbols::namedStruct(llvm::StringRef name, llvm::ArrayRef<Type *> members) {
  Type *known = output.findStructType(name);
  return known && known->members == members ? known : output.createStructType(name, members);
}

Type *Symbols::structType(const ir::Type *source) {
  if (Type *known = structs.lookup(source))
    return known;
  if (wrapperOf(source) != Wrapper::None) {
    Type *result = wrapperType(*this, source);
    return structs[source] = result;
  }
  llvm::SmallVector<Type *> members;
  for (const ir::StructMember &member : source->members())
    members.push_back(type(member.type));
  Type *result = structs[source] =
      namedStruct(structName(source) + (ir::holdsResource(source) ? ".hdl" : ""), members);
  if (source->structure->isRayPayload &&
      llvm::none_of(payloads, [&](const PayloadAnnotation &other) { return other.type == result; })) {
    PayloadAnnotation &annotation = payloads.emplace_back(PayloadAnnotation{result});
    for (const ir::StructMember &member : source->members())
      annotation.fieldAccess.push_back(accessOf(member));
  }
  return result;
}

Value *Symbols::constant(const ir::Value *source) {
  Type *result = type(source->type);
  if (source->is(ir::Op::Undef))
    return output.undef(result);
  if (source->is(ir::Op::Constant))
    return output.scalar(result, source->type->scalar == ir::ScalarKind::MinF16 ? singleToHalf(source->bits)
                                                                                : source->bits);
  if (wrapperOf(source->type) != Wrapper::None)
    return wrapperConstant(*this, source);
  llvm::SmallVector<Value *> parts;
  for (const ir::Value *part : source->operands)
    parts.push_back(constant(part));
  return output.aggregate(result, parts);
}

std::string Symbols::uniqueName(llvm::StringRef name) {
  std::string candidate = name.str();
  while (unsigned earlier = names[candidate]++)
    candidate += "." + std::to_string(earlier);
  return candidate;
}

Value *Symbols::global(const ir::Global *source) {
  if (Value *known = globals.lookup(source))
    return known;
  Type *valueType = type(source->valueType());
  GlobalVariable *variable =
      output.addGlobal(uniqueName(symbolName(*source)), valueType, addressSpaceOf(source->space()));
  bool isShared = source->space() == ir::Space::Workgroup;
  variable->linkage =
      isShared && !(isLibrary && source->mangledName.empty()) ? Linkage::External : Linkage::Internal;
  variable->isConstantData = source->isConstant;
  variable->alignment = alignmentOf(valueType, output.native16Bit);
  variable->initializer = source->initializer ? constant(source->initializer) : output.undef(valueType);
  return globals[source] = variable;
}

GlobalVariable *Symbols::declareResource(const ir::Global *source, Type *valueType, llvm::StringRef suffix) {
  GlobalVariable *variable = output.addGlobal(uniqueName(symbolName(*source) + suffix.str()), valueType);
  variable->isConstantData = true;
  variable->alignment = 4;
  globals[source] = variable;
  return variable;
}

Function *Symbols::function(const ir::Function *source) {
  if (Function *known = functions.lookup(source))
    return known;
  return declareFunction(source, source->mangledName.empty() ? source->name : source->mangledName);
}

Function *Symbols::declareFunction(const ir::Function *source, llvm::StringRef name,
                                   llvm::ArrayRef<ir::Global *> payloadGlobals) {
  llvm::SmallVector<Type *> parameters;
  for (const ir::Value *param : source->body.params)
    parameters.push_back(type(param->type));
  for (const ir::Global *payload : payloadGlobals)
    parameters.push_back(type(payload->type));
  return functions[source] =
             output.addFunction(uniqueName(name), output.functionType(type(source->returnType), parameters));
}

} // namespace hlslc::dxil
