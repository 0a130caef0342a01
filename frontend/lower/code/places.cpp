// Variables, members, elements and swizzles, and reading and writing them.
#include "frontend/lower/code/function.h"
#include "ir/core/address.h"

namespace hlslc::lower {
namespace {

using ast::ExprKind;
using ast::Modifier;
using ir::Op;
using ir::Value;
using llvm::cast;

/// The way through fewer bases than this is a Member for each, which uses of their other members can share.
constexpr unsigned FarBases = 8;

const ir::Type *wholeType(const Place &place) {
  if (place.texel)
    return place.texel->resource->type->resource->contained;
  return place.isMemory() ? place.base->type->element : place.base->type;
}

bool isInLaunchingGrid(Value *ref) {
  return rootOf(ref)->operand(0)->type->nodeKind() == ir::NodeKind::RWDispatchInput &&
         llvm::any_of(accessPath(ref), [](const Value *step) {
           return step->is(Op::Member) &&
                  ir::isDispatchGrid(step->operand(0)->type->element->members()[step->imm].semantic);
         });
}

/// The row and the column of component `index` of a matrix.
std::pair<Value *, Value *> rowAndColumn(ir::Builder &builder, const ir::Type *matrix, Value *index) {
  ir::Module &module = builder.module;
  if (index->is(Op::Constant))
    return {module.uint32(index->bits / matrix->columns()), module.uint32(index->bits % matrix->columns())};
  Value *columns = module.uint32(matrix->columns());
  Value *row = builder.div(index, columns);
  return {row, builder.op(Op::Rem, {index, columns})};
}

/// A part of a vector or matrix. A constant index may be out of range in code that never runs.
Value *extractPart(ir::Builder &builder, Value *whole, Value *index) {
  if (index->is(Op::Constant) && index->bits < whole->type->count)
    return builder.extract(whole, index->bits);
  return builder.extractDynamic(whole, index);
}

Value *extractComponent(ir::Builder &builder, Value *whole, Value *index) {
  if (!whole->type->isMatrix())
    return extractPart(builder, whole, index);
  auto [row, column] = rowAndColumn(builder, whole->type, index);
  return extractPart(builder, extractPart(builder, whole, row), column);
}

/// The components, in the order of the whole, if they are a permutation of it; otherwise nothing.
ir::Values inOrderOfWhole(const Place &place, llvm::ArrayRef<Value *> scalars) {
  ir::Values ordered(wholeType(place)->leafCount);
  for (auto [index, scalar] : llvm::zip(place.components, scalars))
    if (index->is(Op::Constant) && index->bits < ordered.size())
      ordered[index->bits] = scalar;
  return llvm::is_contained(ordered, nullptr) ? ir::Values() : ordered;
}

} // namespace

Place FunctionLowering::place(const ast::Expr *expr) {
  switch (expr->kind) {
  case ExprKind::VarRef: at(expr->loc); return variablePlace(cast<ast::VarRefExpr>(expr)->var);
  case ExprKind::This: return thisPlace;
  case ExprKind::Index: return indexPlace(cast<ast::IndexExpr>(expr));
  case ExprKind::Swizzle: return swizzlePlace(cast<ast::SwizzleExpr>(expr));
  case ExprKind::BuiltinCall: return builtinPlace(cast<ast::BuiltinCallExpr>(expr));
  case ExprKind::Assign: return lowerAssign(cast<ast::AssignExpr>(expr));
  case ExprKind::CompoundAssign: return lowerCompoundAssign(cast<ast::CompoundAssignExpr>(expr));
  case ExprKind::Member: {
    const auto *member = cast<ast::MemberExpr>(expr);
    return memberPlace(place(member->base),
                       program.types.partOf(member->base->type->structDecl, member->field));
  }
  case ExprKind::Comma:
    discardValue(cast<ast::CommaExpr>(expr)->lhs);
    return place(cast<ast::CommaExpr>(expr)->rhs);
  case ExprKind::Cast: {
    const auto *conversion = cast<ast::CastExpr>(expr);
    const ast::Expr *operand = conversion->operand;
    if (conversion->castKind == ast::CastKind::ToBase)
      return basePlace(place(operand), operand->type->structDecl, expr->type->structDecl);
    if (conversion->castKind == ast::CastKind::BufferContents)
      return contentsPlace(conversion);
    // A conversion that changes nothing in the IR, as from `half` to `float`, still names its operand.
    if (expr->isLValue && lowerType(expr->type) == lowerType(operand->type))
      return place(operand);
    return Place::of(lowerCast(conversion));
  }
  default: return Place::of(value(expr));
  }
}

Place FunctionLowering::variablePlace(const ast::VarDecl *var) {
  if (var->type->innermost()->isString())
    return Place::of(module.none());
  if (isAlias(var))
    return aliasPlace(var);
  if (Value *constant = program.constants.valueOf(var)) {
    if (program.debug)
      program.debug->addConstant(var, constant);
    return Place::of(constant->type->isAggregate() ? program.constants.table(constant, var->name) : constant);
  }
  Referent referent = paramReferents.lookup(var);
  referent.isPrecise |= var->has(Modifier::Precise);
  switch (var->storage) {
  case ast::Storage::Local:
  case ast::Storage::Parameter: return Place::of(localRef(var), referent);
  case ast::Storage::Static: return Place::of(program.statics.memoryOf(var), referent);
  case ast::Storage::GroupShared:
    return Place::of(program.statics.memoryOf(var), {Sharing::Group, referent.isPrecise, var});
  case ast::Storage::Uniform: break;
  }
  return program.statics.hasWritableCopy(var) ? Place::of(program.statics.memoryOf(var), referent)
                                              : uniformPlace(var);
}

Place FunctionLowering::aliasPlace(const ast::VarDecl *var) {
  if (!openAliases.insert(var).second) {
    error(var->loc, "an unbounded array of resources cannot be initialised with itself");
    return Place::of(builder.variable(program.typeOf(var)));
  }
  Place result = place(var->init);
  openAliases.erase(var);
  return result;
}

/// A variable may be named outside the region that declares it, as in a later section of a switch. It then
/// moves to the start of the function.
Value *FunctionLowering::localRef(const ast::VarDecl *var) {
  Value *&ref = locals[var];
  if (ref && (!ref->is(Op::Var) || !ref->parent->isTerminated()))
    return ref;
  if (!ref)
    ref = builder.variable(program.typeOf(var), var->name);
  ref->parent->remove(ref);
  function->body.insert(ref, function->body.first);
  return ref;
}

Place FunctionLowering::uniformPlace(const ast::VarDecl *var) {
  auto found = program.uniforms.find(var);
  if (found == program.uniforms.end())
    return Place::of(program.statics.memoryOf(var));
  const Uniform &uniform = found->second;
  if (uniform.kind == Uniform::Kind::Direct)
    return Place::of(uniform.global);
  Value *data = uniform.global ? builder.blockRef(builder.load(uniform.global)) : nullptr;
  if (data && uniform.kind == Uniform::Kind::BlockMember)
    data = builder.member(data, uniform.member);
  if (uniform.embedded.empty() && data)
    return Place::of(data);
  return {.base = assembleUniform(var, var->type, data), .isAssembled = true};
}

Place FunctionLowering::contentsPlace(const ast::CastExpr *expr) {
  Value *handle = value(expr->operand);
  at(expr->loc);
  Value *data = builder.blockRef(handle);
  const ir::Type *type = lowerType(expr->type);
  if (!type->hasHandles)
    return Place::of(data);
  const auto *named = llvm::dyn_cast<ast::VarRefExpr>(expr->operand);
  if (!named || !program.uniforms.contains(named->var)) {
    error(expr->loc, "a constant buffer that holds resources can be read only through its global variable");
    return Place::of(builder.variable(type));
  }
  return Place::of(assembleUniform(named->var, expr->type, data));
}

Value *FunctionLowering::assembleUniform(const ast::VarDecl *var, const ast::Type *type, Value *data) {
  llvm::ArrayRef<ir::Global *> resources = program.uniforms[var].embedded;
  if (!program.hasRoomFor(program.types.loc, "naming a struct that holds resources",
                          resources.size() * InstructionBytes))
    return module.undef(lowerType(type));
  return withResources(type, data, resources);
}

/// The value of a uniform whose numbers are at `data`, and whose resources are the first of `resources`.
Value *FunctionLowering::withResources(const ast::Type *type, Value *data,
                                       llvm::ArrayRef<ir::Global *> &resources) {
  const ir::Type *lowered = lowerType(type);
  if (!lowered->hasHandles)
    return data ? builder.load(data) : module.undef(lowered);
  if (program.isOneResource(type))
    return builder.load(resources.consume_front());
  if (!program.types.lowerData(type))
    data = nullptr;
  ir::Values parts;
  if (type->isArray()) {
    for (unsigned i = 0; i < type->count; ++i)
      parts.push_back(withResources(type->element, data ? builder.partRef(data, i) : nullptr, resources));
    return builder.construct(lowered, parts);
  }
  llvm::ArrayRef<types::Part> declared = program.types.parts(type->structDecl);
  for (unsigned i = 0, dataMember = 0; i < lowered->count; ++i) {
    declared = declared.drop_while([&](const types::Part &part) { return part.member < i; });
    bool isPlain = !lowered->part(i)->hasHandles;
    Value *member =
        isPlain || program.types.lowerData(declared[0].type) ? builder.member(data, dataMember++) : nullptr;
    parts.push_back(isPlain ? builder.load(member) : withResources(declared[0].type, member, resources));
  }
  return builder.construct(lowered, parts);
}

Place FunctionLowering::memberPlace(const Place &whole, const types::Part &part) {
  Value *member =
      whole.isMemory() ? builder.member(whole.base, part.member) : builder.extract(whole.base, part.member);
  Place result = Place::of(member, whole.referent);
  result.referent.isPrecise |= part.isPrecise();
  result.isAssembled = whole.isAssembled;
  if (part.bitWidth != 0)
    result.bitField = &part;
  return result;
}

Place FunctionLowering::basePlace(Place place, const ast::StructDecl *derived, const ast::StructDecl *base) {
  unsigned distance = 0;
  for (const ast::StructDecl *each = derived; each != base; each = each->base)
    ++distance;
  if (distance >= FarBases && place.isMemory()) {
    place.base = builder.base(place.base, distance);
    return place;
  }
  for (; derived != base; derived = derived->base)
    place = memberPlace(place, program.types.parts(derived).front());
  return place;
}

Place FunctionLowering::indexPlace(const ast::IndexExpr *expr) {
  Place result = place(expr->base);
  Value *index = reshaper().convert(value(expr->index), ir::ScalarKind::U32);
  at(expr->loc);
  if (!result.components.empty() || result.texel) {
    selectPart(result, index);
  } else if (result.isMemory()) {
    result.base = builder.element(result.base, index);
  } else if (!expr->base->type->isNumeric() &&
             !(index->is(Op::Constant) && index->bits < result.base->type->count)) {
    Value *array =
        result.base->isConstant() ? program.constants.table(result.base, "table") : spill(result.base);
    result.base = builder.element(array, index);
  } else {
    result.base = extractPart(builder, result.base, index);
  }
  return result;
}

/// Narrows a texel or a swizzle to one of its rows or components.
void FunctionLowering::selectPart(Place &place, Value *index) {
  if (place.components.empty()) {
    place.selected = module.scalarType(wholeType(place)->scalar);
    place.components = {index};
    return;
  }
  if (place.selected->isScalar())
    return;
  place.selected = place.selected->element;
  unsigned width = place.selected->width();
  ir::Values narrowed;
  for (unsigned column = 0; column < width; ++column) {
    ir::Values choices;
    for (unsigned i = column; i < place.components.size(); i += width)
      choices.push_back(place.components[i]);
    narrowed.push_back(extractPart(builder, builder.vector(choices), index));
  }
  place.components = narrowed;
}

Place FunctionLowering::swizzlePlace(const ast::SwizzleExpr *expr) {
  Place result = place(expr->base);
  const ir::Type *type = lowerType(expr->type);
  if (result.bitField && type->isScalar())
    return result;
  if (result.bitField)
    result = Place::of(load(result));
  ir::Values picked;
  for (uint16_t index : expr->indices)
    picked.push_back(result.components.empty() ? module.uint32(index) : result.components[index]);
  result.components = picked;
  result.selected = type;
  return result;
}

Value *FunctionLowering::componentRef(Value *ref, Value *index) {
  if (!ref->type->element->isMatrix())
    return builder.element(ref, index);
  auto [row, column] = rowAndColumn(builder, ref->type->element, index);
  return builder.element(builder.element(ref, row), column);
}

Value *FunctionLowering::load(const Place &place) {
  // Where branches store constants, only a mark on what is read reaches their conditions.
  Value *value = place.components.empty() ? loadWhole(place) : loadComponents(place);
  return place.referent.isPrecise ? markPrecise(builder, value) : value;
}

Value *FunctionLowering::loadWhole(const Place &place) {
  Value *whole = place.texel        ? place.texel->load(builder)
                 : place.isMemory() ? builder.load(place.base)
                                    : place.base;
  return place.bitField ? reshaper().readBitField(whole, *place.bitField) : whole;
}

Value *FunctionLowering::loadComponents(const Place &place) {
  bool isOneComponent = llvm::all_equal(place.components);
  bool readsEachAlone = place.isMemory() && place.base->type->space != ir::Space::Function &&
                        (isOneComponent || wholeType(place)->isMatrix());
  Value *whole = readsEachAlone ? nullptr : loadWhole({place.base, place.texel});
  ir::Values scalars;
  for (Value *index : place.components) {
    if (isOneComponent && !scalars.empty())
      scalars.push_back(scalars.front());
    else
      scalars.push_back(whole ? extractComponent(builder, whole, index)
                              : builder.load(componentRef(place.base, index)));
  }
  llvm::ArrayRef<Value *> leaves = scalars;
  return builder.unflatten(place.selected, leaves);
}

void FunctionLowering::store(const Place &place, Value *value) {
  if (place.isAssembled && !value->type->hasHandles)
    return program.diagnostics.error(builder.loc,
                                     "a global struct that holds resources cannot be written to");
  if (!place.texel && !place.isMemory())
    return;
  const ir::Type *variable = place.isMemory() ? rootOf(place.base)->type->element : nullptr;
  if (variable && variable->isArray() && variable->count == 0)
    return program.diagnostics.error(builder.loc, "an unbounded array of resources cannot be assigned to");
  if (place.isMemory() && isReadOnly(place.base->type->space))
    return program.diagnostics.error(builder.loc, place.base->type->space == ir::Space::Resource
                                                      ? "a global resource cannot be assigned to"
                                                      : "this memory is read-only");
  if (place.isMemory() && place.base->type->space == ir::Space::Record && isInLaunchingGrid(place.base))
    return program.diagnostics.error(builder.loc,
                                     "an input's SV_DispatchGrid cannot be changed while its groups launch");
  if (place.isMemory())
    noteWrite(place.base);
  recordWrite(place);
  if (place.referent.isPrecise)
    value = markPrecise(builder, value);
  if (!place.components.empty())
    return storeComponents(place, value);
  if (place.texel)
    return place.texel->store(builder, value);
  if (place.bitField)
    value = reshaper().writeBitField(builder.load(place.base), *place.bitField, value);
  builder.store(place.base, value);
}

/// Other threads may be writing the other components, so memory is written one component at a time. A texel
/// can only be written whole.
void FunctionLowering::storeComponents(const Place &place, Value *value) {
  ir::Values scalars;
  builder.flatten(value, scalars);
  if (ir::Values ordered = inOrderOfWhole(place, scalars); !ordered.empty()) {
    llvm::ArrayRef<Value *> leaves = ordered;
    return store({place.base, place.texel}, builder.unflatten(wholeType(place), leaves));
  }
  Value *texel = place.texel ? place.texel->load(builder) : nullptr;
  for (auto [index, scalar] : llvm::zip(place.components, scalars)) {
    if (!texel)
      builder.store(componentRef(place.base, index), scalar);
    else if (index->is(Op::Constant) && index->bits < texel->type->count)
      texel = builder.insert(texel, scalar, index->bits);
    else
      texel = builder.insertDynamic(texel, scalar, index);
  }
  if (texel)
    place.texel->store(builder, texel);
}

/// The value of a variable or a part of one. Reading a struct reads its `precise` members too.
Value *FunctionLowering::read(const ast::Expr *expr) {
  Place source = place(expr);
  bool isOwn = source.isMemory() && !source.base->type->layout && !isReadOnly(source.base->type->space);
  return isOwn ? markPreciseMembers(load(source), expr->type) : load(source);
}

/// An array that holds any is marked whole.
Value *FunctionLowering::markPreciseMembers(Value *value, const ast::Type *type) {
  if (!program.types.hasPreciseMembers(type))
    return value;
  if (type->isArray())
    return markPrecise(builder, value);
  for (const types::Part &part : program.types.parts(type->structDecl)) {
    if ((!part.isPrecise() && !program.types.hasPreciseMembers(part.type)) ||
        !program.hasRoomFor(program.types.loc, "marking precise members", InstructionBytes))
      continue;
    Value *member = builder.extract(value, part.member);
    member = part.isPrecise() ? markPrecise(builder, member) : markPreciseMembers(member, part.type);
    value = builder.insert(value, member, part.member);
  }
  return value;
}

Value *FunctionLowering::spill(Value *value) {
  Value *copy = builder.variable(value->type);
  builder.store(copy, value);
  return copy;
}

} // namespace hlslc::lower
