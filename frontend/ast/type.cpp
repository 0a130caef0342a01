#include "frontend/ast/type.h"

#include "frontend/ast/decl.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace hlslc::ast {
namespace {

struct ScalarInfo {
  llvm::StringLiteral name;
  uint8_t bits;
  bool isUnsigned = false;
  bool isMinPrecision = false;
};

constexpr ScalarInfo Scalars[ScalarKindCount] = {
    {"bool", 1},
    {"literal int", 64},
    {"min12int", 12, false, true},
    {"min16int", 16, false, true},
    {"min16uint", 16, true, true},
    {"int16_t", 16},
    {"uint16_t", 16, true},
    {"int", 32},
    {"uint", 32, true},
    {"int64_t", 64},
    {"uint64_t", 64, true},
    {"int8_t4_packed", 32, true},
    {"uint8_t4_packed", 32, true},
    {"literal float", 64},
    {"min10float", 10, false, true},
    {"min16float", 16, false, true},
    {"half", 16},
    {"half", 32},
    {"float", 32},
    {"double", 64},
};

/// Bools and literals have no width of their own, and take that of the other operand.
bool adapts(ScalarKind kind) { return kind == ScalarKind::Bool || isLiteral(kind); }

ScalarKind commonIntegerKind(ScalarKind a, ScalarKind b) {
  if (adapts(a) && adapts(b))
    return ScalarKind::Int;
  if (adapts(a))
    a = b;
  if (adapts(b))
    b = a;
  bool unsignedResult = isUnsigned(a) || isUnsigned(b);
  switch (std::max(bitWidth(a), bitWidth(b))) {
  case 12: return ScalarKind::Min12Int;
  case 16:
    if (isMinPrecision(a) && isMinPrecision(b))
      return unsignedResult ? ScalarKind::Min16UInt : ScalarKind::Min16Int;
    return unsignedResult ? ScalarKind::UInt16 : ScalarKind::Int16;
  case 32: return unsignedResult ? ScalarKind::UInt : ScalarKind::Int;
  default: return unsignedResult ? ScalarKind::UInt64 : ScalarKind::Int64;
  }
}

/// Messages stay short however large the type is.
constexpr size_t MaxNameBytes = 400;

void print(const Type *type, std::string &out);
void printNumeric(const Type *type, ScalarKind kind, std::string &out);

void printArguments(llvm::ArrayRef<TemplateArg> args, std::string &out) {
  if (args.empty())
    return;
  out += '<';
  for (const TemplateArg &arg : args) {
    if (&arg != args.begin())
      out += ", ";
    if (arg.isValue && arg.type->kind == TypeKind::Scalar && arg.type->scalar == ScalarKind::Bool)
      out += arg.value ? "true" : "false";
    else if (arg.isValue)
      out += std::to_string(arg.value);
    else if (arg.type->promotedFrom)
      printNumeric(arg.type, *arg.type->promotedFrom, out);
    else
      print(arg.type, out);
    if (arg.type->isReference)
      out += " &";
  }
  out += '>';
}

void printNumeric(const Type *type, ScalarKind kind, std::string &out) {
  if (type->norm != Norm::None)
    out += type->norm == Norm::SNorm ? "snorm " : "unorm ";
  if (type->isLongVector()) {
    out += "vector<" + spelling(kind).str() + ", " + std::to_string(type->columns) + ">";
    return;
  }
  out += type->isEnum() ? qualifiedName(*type->enumDecl) : spelling(kind).str();
  if (type->isMatrix())
    out += std::to_string(type->rows) + 'x';
  if (!type->isScalar())
    out += std::to_string(type->columns);
}

void print(const Type *type, std::string &out) {
  if (out.size() > MaxNameBytes) {
    out += "...";
    return;
  }
  if (type->isConst && !type->isArray())
    out += "const ";
  switch (type->kind) {
  case TypeKind::Void: out += "void"; break;
  case TypeKind::String: out += "string"; break;
  case TypeKind::Dependent: out += "a dependent type"; break;
  case TypeKind::Scalar:
  case TypeKind::Vector:
  case TypeKind::Matrix: printNumeric(type, type->scalar, out); break;
  case TypeKind::Array:
    print(type->innermost(), out);
    for (; type->isArray(); type = type->element)
      out += type->count ? '[' + std::to_string(type->count) + ']' : "[]";
    break;
  case TypeKind::Struct:
    out += type->structDecl->name.empty() ? "(anonymous struct)" : qualifiedName(*type->structDecl);
    printArguments(type->structDecl->templateArgs, out);
    break;
  case TypeKind::Object:
    out += type->objectName;
    printArguments(type->args, out);
    break;
  }
}

} // namespace

bool isUnsigned(ScalarKind kind) { return Scalars[unsigned(kind)].isUnsigned; }
bool isMinPrecision(ScalarKind kind) { return Scalars[unsigned(kind)].isMinPrecision; }
unsigned bitWidth(ScalarKind kind) { return Scalars[unsigned(kind)].bits; }
llvm::StringRef spelling(ScalarKind kind) { return Scalars[unsigned(kind)].name; }

ScalarKind commonKind(ScalarKind a, ScalarKind b) {
  if (a == b)
    return a;
  if (!isFloat(a) && !isFloat(b))
    return commonIntegerKind(a, b);
  if (isLiteral(a) && isLiteral(b))
    return ScalarKind::LiteralFloat;
  // The float kinds are declared from the narrowest up, after all others.
  ScalarKind wider = std::max(a, b);
  bool leavesHalf = wider == ScalarKind::Half && !adapts(std::min(a, b));
  return wider == ScalarKind::LiteralFloat || leavesHalf ? ScalarKind::Float : wider;
}

uint64_t leafCount(const Type *type) {
  if (type->isNumeric())
    return type->components();
  if (type->isArray())
    return llvm::SaturatingMultiply(leafCount(type->element), uint64_t(type->count));
  return type->isStruct() ? type->structDecl->leafCount : !type->isVoid();
}

bool containsObject(const Type *type) {
  type = type->innermost();
  return type->isObject() || (type->isStruct() && type->structDecl->containsObject);
}

bool containsLongVector(const Type *type) {
  type = type->innermost();
  return type->isLongVector() || (type->isStruct() && type->structDecl->containsLongVector);
}

std::string longVectorFault(const Type *type, llvm::StringRef holder) {
  return "'" + toString(type->canonical) + (type->isVector() ? "' has" : "' holds a vector with") +
         " more than four components, which is too many for " + holder.str();
}

std::string toString(const Type *type) {
  std::string text;
  print(type, text);
  return text;
}

std::string qualifiedName(const Decl &decl) {
  const Decl *parent = decl.parent;
  if (!parent || parent->kind == DeclKind::Function || parent->name.empty())
    return decl.name.str();
  return qualifiedName(*parent) + "::" + decl.name.str();
}

} // namespace hlslc::ast
