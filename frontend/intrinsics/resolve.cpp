// Matches a call against the rows of its name, by the rules of DXC: the first row that fits is taken, and no
// conversion is ranked.
#include "frontend/ast/constant.h"
#include "frontend/intrinsics/table.h"
#include "frontend/intrinsics/work_graphs.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace hlslc::intrinsics {

Parameters::Parameters(const Signature &signature, const ObjectInfo *object) {
  for (unsigned i = 0; i < signature.count; ++i) {
    Slot slot = signature.parameters[i];
    unsigned copies = 1;
    if (object) {
      const ir::ResourceAttributes &texture = object->attributes;
      bool isCube = texture.dimension == ir::Dimension::TextureCube;
      if (slot.columns >= SizeSpatial)
        slot.columns = texture.spatialDimensions() + (slot.columns >= SizeLayered && texture.arrayed) +
                       (slot.columns == SizeWithLevel);
      if ((slot.role == Role::Sampler && texture.combinedSampler) || (slot.role == Role::Offset && isCube))
        copies = 0;
      else if (slot.role == Role::Gradients)
        copies = 2;
      else if (slot.role == Role::Offsets)
        copies = 4;
      else if (slot.role == Role::Sizes)
        copies = (isCube ? 2 : texture.spatialDimensions()) + texture.arrayed + texture.multisampled;
    }
    slots.append(copies, slot);
    required += i < signature.required ? copies : 0;
  }
}

namespace {

using ast::Expr;
using ast::ScalarKind;
using ast::Type;
using ast::TypeKind;

bool isNumeric(const Slot &slot) {
  return slot.source == Source::Fixed || slot.source == Source::Generic || slot.source == Source::Follower ||
         slot.source == Source::Gathered;
}

bool is16Bit(ScalarKind kind) {
  return kind == ScalarKind::Float16 || kind == ScalarKind::Int16 || kind == ScalarKind::UInt16;
}

bool usesTemplate(const Signature &signature) {
  return signature.result.source == Source::Template ||
         llvm::any_of(signature.parameters, [](const Slot &slot) { return slot.source == Source::Template; });
}

/// The kind of an integer literal that nothing else gives one. DXC takes it as unsigned where it can, unless
/// it is also the type of the result.
ScalarKind kindOfInteger(const Expr *literal, bool preferUnsigned) {
  llvm::SmallVector<ast::ScalarValue, 4> values;
  if (!ast::evaluate(literal, values))
    return ScalarKind::Int;
  auto allWithin = [&](int64_t low, int64_t high) {
    return llvm::all_of(
        values, [&](ast::ScalarValue value) { return value.integer >= low && value.integer <= high; });
  };
  if (allWithin(0, UINT32_MAX) && (preferUnsigned || !allWithin(0, INT32_MAX)))
    return ScalarKind::UInt;
  if (allWithin(INT32_MIN, INT32_MAX))
    return ScalarKind::Int;
  return preferUnsigned && allWithin(0, INT64_MAX) ? ScalarKind::UInt64 : ScalarKind::Int64;
}

class Matcher {
public:
  Matcher(ast::Context &context, uint32_t id, const Type *object, Arguments arguments, Failure &failure)
      : context(context), row(intrinsic(id)), signature(row.signature), object(object),
        args(arguments.values), templateArgs(arguments.templateArgs),
        parameters(signature, object ? object->object : nullptr), failure(failure) {
    call.intrinsic = id;
  }

  bool takesArgumentCount() const {
    return args.size() >= parameters.required &&
           (signature.isVariadic || args.size() <= parameters.slots.size());
  }

  std::optional<Call> match() {
    if (!checkTemplateArguments())
      return std::nullopt;
    size_t declared = std::min(args.size(), parameters.slots.size());
    for (unsigned i = 0; i < declared; ++i)
      if (!admit(parameters.slots[i], i))
        return std::nullopt;
    if (generic && !signature.generic.has(*generic))
      generic = signature.generic.fallback;
    tryFolding();
    if (generic && ast::isLiteral(*generic))
      generic = concreteGeneric();

    for (unsigned i = 0; i < args.size(); ++i) {
      if (i < declared)
        call.parameters.push_back({typeOf(parameters.slots[i], args[i]), parameters.slots[i].direction});
      else
        call.parameters.push_back({withoutLiteral(args[i]->type, ScalarKind::Int)});
    }
    if (!call.folded)
      call.result = typeOf(signature.result, nullptr);
    call.isLValue = signature.result.direction == Direction::Ref;
    if (!check16BitTypes() ||
        (row.check && !row.check({context, row.name, object, {args, templateArgs}, call, failure})))
      return std::nullopt;
    return std::move(call);
  }

private:
  bool refuse(std::string message, std::optional<unsigned> argument) {
    failure = {std::move(message), argument};
    return false;
  }

  bool refuseArgument(unsigned index, std::string_view needed) {
    return refuse(fmt::format("'{}' cannot be called so: argument {} is '{}', but must be {}", row.name.str(),
                              index + 1, toString(args[index]->type), needed),
                  index);
  }

  bool checkTemplateArguments() {
    if (templateArgs.empty())
      return true;
    if (!usesTemplate(signature))
      return refuse(fmt::format("'{}' takes no template arguments", row.name.str()), std::nullopt);
    if (templateArgs[0].isValue)
      return refuse(fmt::format("the template argument of '{}' must be a type", row.name.str()),
                    std::nullopt);
    return true;
  }

  bool admit(const Slot &slot, unsigned index) {
    const Expr *arg = args[index];
    if (slot.direction != Direction::In) {
      const auto *member = llvm::dyn_cast<ast::MemberExpr>(arg);
      if (!arg->isLValue || arg->type->isConst)
        return refuseArgument(index, "a variable that can be written");
      if (member && member->field->bitWidth)
        return refuseArgument(index, "a variable that is no bitfield");
    }
    if (containsLongVector(arg->type) && !takesLongVectors(slot))
      return refuse(longVectorFault(arg->type, "'" + row.name.str() + "'"), index);
    if (isNumeric(slot))
      return admitShape(slot, index) && admitKind(slot, index);
    const char *needed = unmetNeed(slot.source, arg->type);
    return !needed || refuseArgument(index, needed);
  }

  /// Of the functions that mix components, only `dot` does; and none passes between stages.
  bool takesLongVectors(const Slot &slot) const {
    if (!isNumeric(slot))
      return slot.source != Source::Struct;
    if (slot.shape == Shape::Any)
      return row.lowering.op != ir::Op::Interpolate && row.lowering.op != ir::Op::NonUniform;
    return object || slot.shape != Shape::Vector || row.lowering.op == ir::Op::Dot;
  }

  /// What an argument that is not numeric must be; null if `type` is that.
  const char *unmetNeed(Source source, const Type *type) {
    auto need = [](bool met, const char *what) { return met ? nullptr : what; };
    switch (source) {
    case Source::Void:
    case Source::Fixed:
    case Source::Generic:
    case Source::Follower:
    case Source::Gathered:
    case Source::Element:
    case Source::Template: break;
    case Source::Same:
      same = same ? same : type;
      return need(!type->isNumeric() && !type->isVoid() && !type->isString() && sameType(same, type),
                  "of the type of the other choice");
    case Source::Struct: return need(type->isStruct() || bufferContents(type), "a struct");
    case Source::Ray: return need(type->isStruct() && isRayDesc(*type->structDecl), "a RayDesc");
    case Source::String: return need(type->isString(), "a string");
    case Source::Sampler: return need(isObject(type, ObjectKind::Sampler), "a SamplerState");
    case Source::ComparisonSampler:
      return need(isObject(type, ObjectKind::ComparisonSampler), "a SamplerComparisonState");
    case Source::AnySampler:
      return need(isObject(type, ObjectKind::Sampler) || isObject(type, ObjectKind::ComparisonSampler),
                  "a sampler");
    case Source::PairedTexture:
      if (object->object->attributes.arrayed)
        return need(type->object == &objectNamed("Texture2DArray"), "a Texture2DArray");
      return need(type->object == &objectNamed("Texture2D"), "a Texture2D");
    case Source::Scene:
      return need(isObject(type, ObjectKind::AccelerationStructure), "a RaytracingAccelerationStructure");
    case Source::WritableResource: return need(isWritableResource(type), "a writable resource");
    case Source::Pointer: return need(isObject(type, ObjectKind::BufferPointer), "a vk::BufferPointer");
    case Source::HitObject: return need(isObject(type, ObjectKind::HitObject), "a dx::HitObject");
    case Source::RayQuery: return need(isObject(type, ObjectKind::RayQuery), "a RayQuery");
    case Source::Records:
      return need(nodeKindOf(type) && ir::holdsRecords(*nodeKindOf(type)), "a node's records");
    }
    return nullptr;
  }

  static bool isRayDesc(const ast::StructDecl &decl) {
    auto isFloats = [&](unsigned field, unsigned count) {
      const Type *type = decl.fields[field]->type;
      return type->isNumeric() && !type->isMatrix() && type->scalar == ScalarKind::Float &&
             type->columns == count;
    };
    return decl.name == "RayDesc" && !decl.base && decl.fields.size() == 4 && isFloats(0, 3) &&
           isFloats(1, 1) && isFloats(2, 3) && isFloats(3, 1);
  }

  bool admitShape(const Slot &slot, unsigned index) {
    const Type *type = args[index]->type;
    if (type->isScalar())
      return true;
    switch (slot.shape) {
    case Shape::Scalar: return refuseArgument(index, "a scalar");
    case Shape::Vector:
      if (!type->isVector() || !admitSize(slot.columns, type->columns))
        return refuseArgument(index, slot.columns >= SizeR ? "a vector"
                                                           : fmt::format("a vector of {}", slot.columns));
      break;
    case Shape::Matrix:
      if (!type->isMatrix() || !admitSize(slot.rows, type->rows) || !admitSize(slot.columns, type->columns))
        return refuseArgument(index, "a matrix");
      break;
    case Shape::Any:
      if (!type->isNumeric())
        return refuseArgument(index, "a scalar, a vector or a matrix");
      if (anyShape != TypeKind::Scalar && anyShape != type->kind)
        return refuseArgument(index,
                              type->isVector() ? "a matrix, like the others" : "a vector, like the others");
      anyShape = type->kind;
      return admitSize(slot.rows, type->rows) && admitSize(slot.columns, type->columns);
    }
    return true;
  }

  bool admitSize(uint8_t wanted, unsigned given) {
    if (wanted < SizeR)
      return given >= wanted;
    unsigned &least = sizes[wanted - SizeR];
    least = least ? std::min(least, given) : given;
    return true;
  }

  bool admitKind(const Slot &slot, unsigned index) {
    ScalarKind kind = args[index]->type->scalar;
    if (slot.role == Role::Status && !kinds::UnsignedOnly.has(kind))
      return refuseArgument(index, "a 'uint'");
    if (slot.source != Source::Generic)
      return true;
    const Kinds &allowed = signature.generic;
    if ((kind == ScalarKind::Int8Packed || kind == ScalarKind::UInt8Packed) && !allowed.has(kind))
      kind = ScalarKind::UInt;
    if (allowed.strict && !allowed.has(kind) && !ast::isLiteral(kind))
      return refuseArgument(index, "made of " + describe(allowed));
    generic = !generic || generic == kind ? kind : ast::commonKind(*generic, kind);
    return true;
  }

  static std::string describe(const Kinds &allowed) {
    std::string text;
    for (unsigned i = 0; i < ast::ScalarKindCount; ++i)
      if (auto kind = ScalarKind(i); allowed.has(kind) && !ast::isLiteral(kind) && kind != ScalarKind::Half)
        text += fmt::format("{}'{}'", text.empty() ? "" : " or ", ast::spelling(kind).str());
    return text;
  }

  void tryFolding() {
    if (object || !generic || !llvm::all_of(args, [](const Expr *arg) { return arg->type->isScalar(); }))
      return;
    bool resultIsGeneric = signature.result.source == Source::Generic;
    call.folded =
        fold(row, resultIsGeneric || !ast::isLiteral(*generic) ? *generic : concreteGeneric(), args);
    if (call.folded)
      call.result = context.scalarType(resultIsGeneric ? *generic : signature.result.kind);
  }

  ScalarKind concreteGeneric() const {
    std::optional<ScalarKind> kind;
    if (generic == ScalarKind::LiteralFloat)
      kind = ScalarKind::Float;
    for (unsigned i = 0; i < args.size() && generic == ScalarKind::LiteralInt; ++i) {
      if (parameters.slots[i].source != Source::Generic)
        continue;
      ScalarKind own = kindOfInteger(args[i], signature.result.source != Source::Generic);
      kind = kind ? ast::commonKind(*kind, own) : own;
    }
    if (kind == ScalarKind::UInt && !signature.generic.has(*kind) &&
        signature.generic.has(ScalarKind::UInt64))
      return ScalarKind::UInt64;
    return kind && signature.generic.has(*kind) ? *kind : signature.generic.fallback;
  }

  const Type *withoutLiteral(const Type *type, ScalarKind integer) {
    if (!type->isLiteral())
      return type;
    return context.withScalar(type, ast::isFloat(type->scalar) ? ScalarKind::Float : integer);
  }

  /// `arg` is null for the result.
  const Type *typeOf(const Slot &slot, const Expr *arg) {
    if (arg && slot.direction == Direction::Ref)
      return arg->type;
    if (isNumeric(slot))
      return numericTypeOf(slot);
    if (slot.source == Source::Void)
      return context.voidType();
    if (slot.source == Source::Element)
      return slot.direction == Direction::Ref ? object->args[0].type : object->args[0].type->canonical;
    if (slot.source == Source::Template && !templateArgs.empty())
      return templateArgs[0].type;
    if (slot.source == Source::HitObject)
      return context.objectType(&objectNamed("dx::HitObject"), "dx::HitObject");
    if (slot.source == Source::Same)
      return context.withConst(same, false);
    if (!arg)
      return context.scalarType(ScalarKind::UInt);
    const Type *contents = bufferContents(arg->type);
    return contents ? contents : withoutLiteral(arg->type, ScalarKind::UInt);
  }

  const Type *numericTypeOf(const Slot &slot) {
    ScalarKind kind = slot.source == Source::Fixed      ? slot.kind
                      : slot.source == Source::Gathered ? object->args[0].type->scalar
                                                        : generic.value_or(signature.generic.fallback);
    if (row.lowering.op == ir::Op::Unpack8 && is16Bit(kind) && !context.options.native16BitTypes)
      kind = kind == ScalarKind::Int16 ? ScalarKind::Min16Int : ScalarKind::Min16UInt;
    // A size that no argument gave is 0: they were all scalars.
    auto sizeOf = [&](uint8_t size) -> unsigned { return size < SizeR ? size : sizes[size - SizeR]; };
    unsigned rows = std::max(sizeOf(slot.rows), 1U), columns = std::max(sizeOf(slot.columns), 1U);
    switch (slot.shape) {
    case Shape::Scalar: break;
    case Shape::Vector:
      if (columns > 1 || (slot.columns >= SizeR && sizeOf(slot.columns)))
        return context.vectorType(kind, columns);
      break;
    case Shape::Matrix: return context.matrixType(kind, rows, columns);
    case Shape::Any: return context.numericType(anyShape, kind, rows, columns);
    }
    return context.scalarType(kind);
  }

  bool check16BitTypes() {
    auto needsFlag = [](const Slot &slot) { return slot.source == Source::Fixed && is16Bit(slot.kind); };
    // Unpacked bytes fit in minimum precision too.
    if (context.options.native16BitTypes || row.lowering.op == ir::Op::Unpack8 ||
        (!needsFlag(signature.result) && llvm::none_of(parameters.slots, needsFlag)))
      return true;
    return refuse(fmt::format("'{}' needs -enable-16bit-types", row.name.str()), std::nullopt);
  }

  ast::Context &context;
  const Intrinsic &row;
  const Signature &signature;
  const Type *object;
  llvm::ArrayRef<const Expr *> args;
  llvm::ArrayRef<ast::TemplateArg> templateArgs;
  Parameters parameters;
  Failure &failure;

  Call call;
  std::optional<ScalarKind> generic;
  TypeKind anyShape = TypeKind::Scalar;
  unsigned sizes[3] = {};
  const Type *same = nullptr;
};

std::optional<Call> resolve(ast::Context &context, uint32_t first, const Type *object, Arguments arguments,
                            Failure &failure) {
  const Intrinsic *end = Tables[first >> RowBits]->rows.end();
  const Intrinsic *firstRow = &intrinsic(first);
  std::optional<Failure> closest;
  for (const Intrinsic *row = firstRow; row != end && row->name == firstRow->name; ++row) {
    if (object && !row->isMethodOf(*object->object))
      continue;
    Failure mismatch;
    Matcher matcher(context, first + uint32_t(row - firstRow), object, arguments, mismatch);
    if (!matcher.takesArgumentCount())
      continue;
    if (std::optional<Call> call = matcher.match())
      return call;
    // The row that took the most arguments is the one that was meant.
    if (!closest || mismatch.argument.value_or(UINT32_MAX) > closest->argument.value_or(UINT32_MAX))
      closest = std::move(mismatch);
  }
  size_t count = arguments.values.size();
  failure = closest.value_or(Failure{fmt::format("'{}' cannot be called so: no overload takes {} argument{}",
                                                 firstRow->name.str(), count, count == 1 ? "" : "s")});
  return std::nullopt;
}

std::string subscriptName(llvm::StringRef member) { return member.empty() ? "[]" : member.str() + "[][]"; }

} // namespace

std::optional<Call> resolveFunction(ast::Context &context, uint32_t function, Arguments arguments,
                                    Failure &failure) {
  return resolve(context, function, nullptr, arguments, failure);
}

bool isTemplateFunction(uint32_t function) { return usesTemplate(intrinsic(function).signature); }

bool hasMethod(const Type *object, llvm::StringRef name) {
  return findIntrinsic(HashedName(name), object->object).has_value();
}

std::optional<Call> resolveMethod(ast::Context &context, const Type *object, llvm::StringRef name,
                                  Arguments arguments, Failure &failure) {
  if (std::optional<uint32_t> first = findIntrinsic(HashedName(name), object->object))
    return resolve(context, *first, object, arguments, failure);
  failure = {fmt::format("a '{}' has no method '{}'", toString(object), name.str())};
  return std::nullopt;
}

bool hasSubscriptMember(const Type *object, llvm::StringRef member) {
  return (member == "mips" || member == "sample") && hasMethod(object, subscriptName(member));
}

std::optional<Call> resolveSubscript(ast::Context &context, const Type *object, llvm::StringRef member,
                                     Failure &failure) {
  std::optional<uint32_t> row = findIntrinsic(HashedName(subscriptName(member)), object->object);
  if (!row) {
    failure = {fmt::format("a '{}' cannot be indexed; call one of its methods", toString(object))};
    return std::nullopt;
  }
  // A subscript has one row and converts any index, so scalars stand in for the real ones.
  ast::OpaqueExpr index;
  index.type = context.scalarType(ScalarKind::UInt);
  const Expr *indices[] = {&index, &index};
  return resolve(context, *row, object, {llvm::ArrayRef(indices, member.empty() ? 1 : 2)}, failure);
}

} // namespace hlslc::intrinsics
