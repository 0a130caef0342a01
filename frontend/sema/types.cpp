#include "frontend/sema/types.h"

#include "frontend/ast/constant.h"
#include "frontend/intrinsics/resolve.h"
#include "frontend/intrinsics/work_graphs.h"
#include "frontend/sema/checks/dxc_differences.h"
#include "frontend/sema/expressions/declared_type.h"
#include "frontend/sema/expressions/literals.h"
#include "frontend/sema/expressions/nodes.h"
#include "frontend/sema/limits.h"
#include "frontend/sema/names/scopes.h"
#include "frontend/sema/reporter.h"
#include "frontend/sema/templates/instantiator.h"
#include "frontend/sema/templates/patterns.h"
#include "frontend/types/type_lowering.h"

namespace hlslc::sema {
namespace {

ScalarKind unsignedKind(ScalarKind kind) {
  if (isMinPrecision(kind))
    return ScalarKind::Min16UInt;
  return bitWidth(kind) == 64   ? ScalarKind::UInt64
         : bitWidth(kind) == 32 ? ScalarKind::UInt
                                : ScalarKind::UInt16;
}

bool namesType(const Builtin &builtin) {
  return builtin.form == Builtin::Form::Object || builtin.form == Builtin::Form::Vector ||
         builtin.form == Builtin::Form::Matrix;
}

} // namespace

bool Types::takesTemplateArgs(const Binding *found) const {
  if (!found)
    return false;
  if (const auto *builtin = dyn_cast<Builtin>(found->decl)) {
    if (builtin->form == Builtin::Form::Object)
      return intrinsics::isTemplate(builtin->object);
    if (builtin->form == Builtin::Form::Function)
      return intrinsics::isTemplateFunction(builtin->value);
    return namesType(*builtin) || builtin->form == Builtin::Form::Unsupported;
  }
  return !isa<VarDecl>(found->decl) && templateOf(found) != nullptr;
}

void Types::resolveType(Name &name) {
  if (!name.found)
    return;
  name.isUnknowable |= scopes.reportAmbiguity(name);
  Decl *decl = name.found->decl;
  Template *pattern = name.hasArgs || isa<Template>(decl) ? templateOf(name.found) : nullptr;
  if (pattern) {
    name.isType = pattern->form != Template::Form::Function && pattern->form != Template::Form::Variable;
    name.isUnknowable |= mode.isDryRun;
    if (pattern->form == Template::Form::StandIn)
      name.type = pattern->nameType ? opaqueType(context) : nullptr;
    else if (name.isType && !name.isUnknowable)
      name.type = instantiator.instantiateType(*pattern, name);
  } else if (const auto *alias = dyn_cast<TypedefDecl>(decl)) {
    name.isType = true;
    name.type = alias->type;
    if (alias->type && !alias->attrs.empty())
      context.unit.attributedAliases.push_back(alias);

  } else if (const auto *record = dyn_cast<StructDecl>(decl)) {
    name.isType = true;
    name.type = static_cast<const Record *>(record)->isDryRun ? nullptr : record->type;
  } else if (const auto *enumeration = dyn_cast<EnumDecl>(decl)) {
    name.isType = true;
    name.type = enumeration->type;
  } else if (const auto *builtin = dyn_cast<Builtin>(decl); builtin && namesType(*builtin)) {
    name.isType = true;
    if (!name.isUnknowable)
      name.type = builtinType(*builtin, name);
  }
}

const Decl *Types::resolveQualifier(Name &name) {
  scopes.keepQualifiers(name);
  if (name.found && isa<NamespaceDecl>(name.found->decl))
    return scopes.reportAmbiguity(name) ? nullptr : name.found->decl;
  resolveType(name);
  if (!name.isType)
    return scopes.reportUndeclared(name, name.found ? "struct, enum or namespace" : "identifier");
  if (!name.type || name.type->isDependent())
    return nullptr;
  if (name.type->isEnum())
    return name.type->enumDecl;
  if (intrinsics::isObject(name.type, intrinsics::ObjectKind::HitObject))
    return scopes.hitObjectStatics();
  if (!name.type->isStruct())
    return report.error(name.loc,
                        "'::' looks into a struct, enum or namespace, and " + quote(name.type) + " is none");
  instantiateIfNeeded(name.type, name.loc);
  if (!static_cast<const Record *>(name.type->structDecl)->isStarted)
    return report.error(name.loc, quote(name.type) + " is not defined yet, so '::' cannot look into it");
  return name.type->structDecl;
}

const Type *Types::builtinType(const Builtin &builtin, const Name &name) {
  if (builtin.form == Builtin::Form::Object)
    return objectType(builtin, name);
  bool isMatrix = builtin.form == Builtin::Form::Matrix;
  size_t arity = isMatrix ? 3 : 2;
  if (name.args.size() > arity)
    return report.error(name.loc, quote(builtin.name) + " has " + counted(arity, "template parameter") +
                                      ", and is given " + Twine(name.args.size()));
  SmallVector<TemplateArg, 4> args(name.args);
  if (args.empty())
    args.push_back(TemplateArg::ofType(context.scalarType(ScalarKind::Float)));
  args.resize(arity, TemplateArg::ofValue(context.scalarType(ScalarKind::Int), 4));
  if (anyDependent(args))
    return makePattern(context, isMatrix ? Pattern::Matrix : Pattern::Vector, 0, args);
  return vectorOrMatrixType(isMatrix, args, name.loc);
}

const Type *Types::vectorOrMatrixType(bool isMatrix, ArrayRef<TemplateArg> args, Loc loc) {
  const Type *component = args[0].type;
  if (args[0].isValue)
    return report.error(loc, "name the type of the components before the size");
  if (!component->isScalar())
    return report.error(loc, "the components of a vector or matrix are scalars, and not " + quote(component));
  for (const TemplateArg &size : args.drop_front()) {
    if (!size.isValue)
      return report.error(loc, "the size of a vector or matrix must be an integer constant");
    int64_t limit = !isMatrix && context.options.modelAtLeast(6, 9) ? MaxVectorWidth : MaxShortWidth;
    bool needsModel = !isMatrix && size.value > limit && size.value <= MaxVectorWidth;
    if (size.value < 1 || size.value > limit)
      return report.error(loc, Twine(isMatrix ? "a matrix" : "a vector") + " has 1 to " + Twine(limit) +
                                   (isMatrix ? " rows and columns" : " components") + ", and not " +
                                   Twine(size.value) +
                                   (needsModel ? "; longer ones need shader model 6.9" : ""));
  }
  const Type *type = isMatrix ? context.matrixType(component->scalar, args[1].value, args[2].value)
                              : context.vectorType(component->scalar, args[1].value);
  Type qualified = *type;
  qualified.norm = component->norm;
  qualified.promotedFrom = component->promotedFrom;
  return context.intern(qualified);
}

const Type *Types::objectType(const Builtin &builtin, const Name &name) {
  if (anyDependent(name.args))
    return makePattern(context, Pattern::Object, 0, name.args, builtin.object);
  for (const TemplateArg &arg : name.args) {
    instantiateIfNeeded(arg.type, name.loc);
    if (arg.type->depth >= MaxTypeDepth)
      return report.limitExceeded(name.loc, "the nesting of this type", MaxTypeDepth);
  }
  intrinsics::Failure failure;
  const Type *type = intrinsics::makeObjectType(context, builtin.object, name.args, failure);
  if (!type)
    return report.error(name.loc, failure.message);
  // A pointer may point to the struct that is being defined.
  if (!intrinsics::isDataObject(type))
    for (const TemplateArg &arg : type->args)
      if (!arg.isValue && !requireComplete(arg.type, name.loc, "template argument"))
        return nullptr;
  return type;
}

void Types::instantiateIfNeeded(const Type *type, Loc loc) {
  const auto *record = static_cast<const Record *>(type->innermost()->structDecl);
  if (record && record->origin && !record->isStarted)
    instantiator.instantiateRecord(const_cast<Record &>(*record), loc);
}

bool Types::requireComplete(const Type *type, Loc loc, StringRef what) {
  const Type *element = type->innermost();
  if (!element->isVoid() && (!element->isStruct() || element->structDecl->isComplete))
    return true;
  instantiateIfNeeded(element, loc);
  if (element->isStruct() && element->structDecl->isComplete)
    return true;
  report.error(loc, what + " needs a size, and " + quote(element) +
                        (element->isVoid() ? " has none" : " is still incomplete; define it first"));
  return false;
}

const Type *Types::checkedArray(const Type *element, uint64_t count, Loc loc) {
  if (element->isUnsizedArray())
    return report.error(
        loc, "the elements of an array need a size; fill in every pair of brackets after the first");
  if (element->isString())
    return report.error(loc, "a string exists only while compiling, so an array cannot hold one");
  if (!requireComplete(element, loc, "array element"))
    return nullptr;
  if (element->depth >= MaxTypeDepth)
    return report.limitExceeded(loc, "the nesting of this type", MaxTypeDepth);
  // An array of resources is a range of bindings, and is never flattened.
  uint64_t limit = intrinsics::isResource(element->innermost()) ? UINT32_MAX : MaxTypeLeaves;
  if (count > limit || count * std::max<uint64_t>(leafCount(element), 1) > limit)
    return report.limitExceeded(loc, "the number of scalars and objects in this array", limit);
  return context.arrayType(element, count);
}

const Type *Types::arrayOf(const Type *element, const Expr *count, Loc loc) {
  if (!element || !count)
    return nullptr;
  if (!count->type->isNumeric() || count->type->components() != 1 || isFloat(count->type->scalar))
    return report.error(count->loc, "an array is sized by one integer, and this is " + quote(count->type));
  std::optional<int64_t> size = evaluateInteger(count);
  if (!size)
    return report.error(
        count->loc, "an array's size must be a constant; build it from literals and 'static const' values");
  if (*size <= 0)
    return report.error(count->loc, "an array needs at least one element, and this size is " + Twine(*size));
  if (element->isDependent())
    return dependentArrayOf(context, element, TemplateArg::ofValue(count->type, *size));
  return checkedArray(element, *size, loc);
}

const Type *Types::unsizedArrayOf(const Type *element, Loc loc) {
  if (element && element->isDependent())
    return dependentArrayOf(context, element, TemplateArg::ofValue(opaqueType(context), 0));
  return element ? checkedArray(element, 0, loc) : nullptr;
}

const Type *Types::withSignedness(const Type *type, bool makeUnsigned, Loc loc) {
  if (!type)
    return nullptr;
  if (!type->isNumeric() || !isInteger(type->scalar) || type->isEnum())
    return report.error(loc, "'signed' and 'unsigned' are for integers, and not for " + quote(type));
  if (!makeUnsigned || isUnsigned(type->scalar))
    return type;
  Type result = *context.withScalar(type, unsignedKind(type->scalar));
  if (type->promotedFrom && result.scalar != ScalarKind::Min16UInt)
    result.promotedFrom = ScalarKind::Min16UInt;
  return context.intern(result);
}

const Type *Types::withOrientation(const Type *type, Orientation orientation, Loc loc) {
  if (!type || type->isDependent())
    return type;
  if (type->innermost()->isMatrix())
    return context.withOrientation(type, orientation);
  report.error(loc, quote(orientation == Orientation::RowMajor ? "row_major" : "column_major") +
                        " orders a matrix, and " + quote(type) + " is none; remove it");
  return type;
}

const Type *Types::withPackMatrix(const Type *type, lex::PackMatrix pragma) {
  if (!type)
    return nullptr;
  const Type *element = type->innermost();
  if (!element->isMatrix() || element->orientation != Orientation::Default)
    return type;
  return context.withOrientation(type, pragma == lex::PackMatrix::RowMajor ? Orientation::RowMajor
                                                                           : Orientation::ColumnMajor);
}

const Type *Types::withNorm(const Type *type, Norm norm, Loc loc) {
  if (!type || type->isDependent())
    return type;
  if (type->innermost()->isNumeric() && isFloat(type->innermost()->scalar))
    return context.withNorm(type, norm);
  report.error(loc, quote(norm == Norm::SNorm ? "snorm" : "unorm") + " gives the range of a float, and " +
                        quote(type) + " holds none");
  return type;
}

const Type *Types::withCoherence(const Type *type, Loc loc) {
  if (!type || type->isDependent())
    return type;
  if (intrinsics::isWritableResource(type->innermost()) ||
      intrinsics::nodeKindOf(type) == ir::NodeKind::RWDispatchInput)
    return context.withCoherence(type);
  report.error(loc, "'globallycoherent' is for writable resources, and not for " + quote(type));
  return type;
}

const Type *Types::withReorderCoherence(const Type *type, Loc loc) {
  if (!type || type->isDependent())
    return type;
  if (!intrinsics::isWritableResource(type->innermost()))
    report.error(loc, "'reordercoherent' is for writable resources, and not for " + quote(type));
  else if (!intrinsics::hasShaderModel(context.options, 9))
    report.error(loc, "'reordercoherent' needs shader model 6.9");
  return context.withReorderCoherence(type);
}

const Type *Types::typeOf(const Expr *expr, Written written) {
  return expr ? declaredType(context, literals.settleLiteral(expr), written) : nullptr;
}

const Expr *Types::makeSizeOf(const Type *type, Loc loc) {
  if (!type || type->isDependent() || !requireComplete(type, loc, "the operand of 'sizeof'"))
    return nullptr;
  auto [size, isNew] = sizes.try_emplace(type->canonical);
  if (isNew && !type->isLiteral() && !type->isString() && !type->isUnsizedArray()) {
    if (!sizer)
      sizer = std::make_shared<types::Sizer>(context);
    size->second = sizer->sizeOf(type);
    if (!size->second)
      sizer.reset();
  }
  if (!size->second)
    return report.error(loc, quote(type) + " has no size in bytes for 'sizeof' to give");
  checkSizeOfAgainstDxc(report, context, type, loc);
  return nodes.makeInteger(context.scalarType(ScalarKind::UInt), *size->second, loc);
}

} // namespace hlslc::sema
