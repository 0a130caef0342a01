#include "backends/dxil/lower/boundary_types.h"

#include "backends/dxil/lower/dx_calls.h"

#include <fmt/core.h>

namespace hlslc::dxil {
namespace {

/// Indexed by Wrapper. No source can give a member such a name.
constexpr llvm::StringLiteral MemberNames[] = {"", "<dimension>", "<vector of one>", "<matrix>"};

/// Indexed by ir::ScalarKind.
constexpr llvm::StringLiteral ScalarNames[ir::ScalarKindCount] = {
    "bool",     "int16_t",   "uint16_t", "int",   "unsigned int", "long long", "unsigned long long",
    "min16int", "min16uint", "half",     "float", "double",       "min16float"};

} // namespace

Wrapper wrapperOf(const ir::Type *type) {
  if (!type->isStruct() || type->count != 1)
    return Wrapper::None;
  const auto *name = llvm::find(MemberNames, type->members().front().name);
  return name == std::end(MemberNames) ? Wrapper::None : Wrapper(name - MemberNames);
}

std::string matrixName(const ir::Type *matrix, const ir::Spelling &spelling) {
  return fmt::format("matrix.{}.{}.{}",
                     spelling.matrixScalar.empty() ? ScalarNames[unsigned(matrix->scalar)].str()
                                                   : spelling.matrixScalar,
                     matrix->rows(), matrix->columns());
}

bool hasEmptyBase(const ir::Type *type) {
  if (type->count == 0 || !type->members().front().isBase || !type->part(0)->isStruct())
    return false;
  const ir::Type *base = type->part(0);
  return base->count == 0 || (base->count == 1 && hasEmptyBase(base));
}

bool mustStayFlat(const ir::Type *type) {
  const ir::Type *leaf = type->withoutArrays();
  return type->isArray() && type->element->isArray() && leaf->isScalar() && ir::isMinPrecision(leaf->scalar);
}

const ir::Type *BoundaryTypes::of(const ir::Type *type, const ir::Spelling &spelling) {
  const ir::Type *&result = known[{type, spelling.isVectorOfOne, spelling.matrixScalar}];
  if (!result)
    result = make(type, spelling);
  return result;
}

const ir::Type *BoundaryTypes::wrap(Wrapper wrapper, const ir::Type *inner, std::string name) {
  return module.structType({.name = std::move(name),
                            .members = {{.name = MemberNames[unsigned(wrapper)].str(), .type = inner}},
                            .isClass = true});
}

const ir::Type *BoundaryTypes::wrapMatrix(const ir::Type *type, ir::ScalarKind kind,
                                          const ir::Spelling &spelling) {
  return wrap(Wrapper::Matrix, module.vectorType(kind, unsigned(type->leafCount)),
              matrixName(type, spelling));
}

const ir::Type *BoundaryTypes::ofValue(const ir::Type *type, const ir::Spelling &spelling) {
  return type->isMatrix() && type->isBool() ? wrapMatrix(type, type->scalar, spelling) : of(type, spelling);
}

const ir::Type *BoundaryTypes::make(const ir::Type *type, const ir::Spelling &spelling) {
  if (type->isScalar())
    return spelling.isVectorOfOne ? wrap(Wrapper::VectorOfOne, type) : type;
  if (type->isMatrix())
    return wrapMatrix(type, storedKind(type->scalar), spelling);
  if (type->kind == ir::TypeKind::RayQuery)
    return wrap(Wrapper::None, type,
                fmt::format("RayQuery<{}, {}>", type->count, int(type->allowsMicromaps)));
  if (type->isArray()) {
    const ir::Type *element = of(type->element, spelling);
    return module.arrayType(element->isArray() ? wrap(Wrapper::Dimension, element) : element, type->count);
  }
  if (!type->isStruct())
    return type;
  ir::StructInfo info = *type->structure;
  bool differs = hasEmptyBase(type);
  if (differs)
    info.members.erase(info.members.begin());
  for (ir::StructMember &member : info.members) {
    const ir::Type *original = std::exchange(member.type, of(member.type, member.spelling));
    differs |= member.type != original;
  }
  return differs ? module.structType(std::move(info)) : type;
}

} // namespace hlslc::dxil
