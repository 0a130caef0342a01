#include "frontend/lower/code/reshaper.h"

#include <llvm/Support/MathExtras.h>

namespace hlslc::lower {

using ir::Op;
using ir::Value;

Value *markPrecise(ir::Builder &builder, Value *value) {
  return value->isInstruction() || value->is(Op::Param) || value->is(Op::Result)
             ? builder.emit(Op::Precise, value->type, {value})
             : value;
}

/// Each part may become an instruction, here or when aggregates are split.
bool Reshaper::mayReshape(const ir::Type *type) {
  return !type->isAggregate() || program.hasRoomFor(program.types.loc, "taking casts and initialisers apart",
                                                    type->count * InstructionBytes);
}

Value *Reshaper::convert(Value *value, ir::ScalarKind kind) {
  const ir::Type *from = value->type, *to = program.module.scalarType(kind);
  if (!value->is(Op::Constant) || from == to)
    return builder.convert(value, kind);
  if (to->isFloat() && (from->isFloat() || bitWidth(from->scalar) <= 32))
    return program.module.number(to, from->isFloat() ? value->floatValue() : value->intValue());
  if (to->isFloat() || from->isFloat())
    return builder.convert(value, kind);
  return program.module.constant(to, to->isBool() ? value->bits != 0 : value->intValue());
}

Value *Reshaper::constant(const ir::Type *type, ast::ScalarValue scalar) {
  return type->isFloat() ? program.module.number(type, scalar.real)
                         : program.module.constant(type, scalar.integer);
}

Value *Reshaper::readBitField(Value *storage, const types::Part &part) {
  ir::ScalarKind kind = types::scalarKind(part.type->scalar);
  unsigned bits = bitWidth(storage->type->scalar);
  auto apply = [&](Op op, uint64_t operand) {
    storage = builder.op(op, {storage, program.module.constant(storage->type, operand)});
  };
  if (isSignedBitField(part.type)) {
    storage = builder.bitcast(storage, isMinPrecision(kind) ? ir::ScalarKind::I32 : kind);
    apply(Op::Shl, bits - part.bitOffset - part.bitWidth);
    apply(Op::Shr, bits - part.bitWidth);
  } else {
    storage = builder.bitcast(storage, ir::unsignedKind(bits));
    apply(Op::Shr, part.bitOffset);
    if (part.bitOffset + part.bitWidth < bits)
      apply(Op::And, llvm::maskTrailingOnes<uint64_t>(part.bitWidth));
  }
  return builder.convert(storage, kind);
}

Value *Reshaper::writeBitField(Value *storage, const types::Part &part, Value *value) {
  const ir::Type *type = storage->type;
  auto bits = [&](uint64_t number) { return program.module.constant(type, number); };
  uint64_t mask = llvm::maskTrailingOnes<uint64_t>(part.bitWidth) << part.bitOffset;
  value = convert(value, type->scalar);
  if (storage->is(Op::Constant) && value->is(Op::Constant))
    return bits((storage->bits & ~mask) | ((value->bits << part.bitOffset) & mask));
  Value *field = builder.op(Op::And, {builder.op(Op::Shl, {value, bits(part.bitOffset)}), bits(mask)});
  return builder.op(Op::Or, {builder.op(Op::And, {storage, bits(~mask)}), field});
}

Value *Reshaper::makeStruct(const ast::Type *type,
                            llvm::function_ref<Value *(const types::Part &)> makePart) {
  const ir::Type *lowered = program.types.lower(type);
  ir::Values members;
  for (const ir::StructMember &member : lowered->members())
    members.push_back(member.bitFields.empty() ? nullptr : program.module.zero(member.type));
  for (const types::Part &part : program.types.parts(type->structDecl)) {
    Value *value = part.isPrecise() ? markPrecise(builder, makePart(part)) : makePart(part);
    members[part.member] = part.bitWidth ? writeBitField(members[part.member], part, value) : value;
  }
  return builder.construct(lowered, members);
}

Value *Reshaper::makeAggregate(const ast::Type *type,
                               llvm::function_ref<Value *(const ast::Type *)> makePart) {
  const ir::Type *lowered = program.types.lower(type);
  if (lowered->leafCount == 0 || !mayReshape(lowered))
    return program.module.undef(lowered);
  if (type->isStruct())
    return makeStruct(type, [&](const types::Part &part) { return makePart(part.type); });
  ir::Values parts;
  if (type->isArray()) {
    for (uint32_t i = 0; i < type->count; ++i)
      parts.push_back(makePart(type->element));
    return builder.construct(lowered, parts);
  }
  for (unsigned i = 0; i < type->components(); ++i)
    parts.push_back(makePart(program.context.scalarType(type->scalar)));
  llvm::ArrayRef<Value *> components = parts;
  return builder.unflatten(lowered, components);
}

Value *Reshaper::takeConstant(const ast::Type *type, llvm::ArrayRef<ast::ScalarValue> &leaves) {
  if (type->isScalar())
    return constant(program.types.lower(type), leaves.consume_front());
  return makeAggregate(type, [&](const ast::Type *part) { return takeConstant(part, leaves); });
}

Value *Reshaper::constant(const ast::Type *type, llvm::ArrayRef<ast::ScalarValue> leaves) {
  return takeConstant(type, leaves);
}

Value *Reshaper::fill(const ast::Type *type, Value *scalar) {
  const ir::Type *lowered = program.types.lower(type);
  if (lowered->isNumeric())
    return builder.splat(lowered, convert(scalar, lowered->scalar));
  if (type->isObject() || lowered->leafCount == 0 || !mayReshape(lowered))
    return program.module.undef(lowered);
  if (type->isArray())
    return builder.construct(lowered, ir::Values(type->count, fill(type->element, scalar)));
  ir::Values members;
  for (const ir::StructMember &member : lowered->members())
    members.push_back(member.bitFields.empty() ? nullptr : convert(scalar, member.type->scalar));
  for (const types::Part &part : program.types.parts(type->structDecl))
    if (!part.bitWidth)
      members[part.member] = fill(part.type, part.isPrecise() ? markPrecise(builder, scalar) : scalar);
  return builder.construct(lowered, members);
}

Value *Reshaper::firstStorage(Piece whole) {
  auto [value, type] = whole;
  while (type->isArray() || type->isStruct()) {
    types::Part first{.type = type->element};
    if (type->isStruct())
      first = *llvm::find_if(program.types.parts(type->structDecl),
                             [](const types::Part &part) { return leafCount(part.type) != 0; });
    value = builder.extract(value, first.member);
    type = first.type;
  }
  return value;
}

void Reshaper::split() {
  auto [value, type] = stack.pop_back_val();
  if (value->type->leafCount == 0 || !mayReshape(value->type))
    return;
  size_t first = stack.size();
  if (type->isStruct()) {
    for (const types::Part &part : program.types.parts(type->structDecl)) {
      Value *member = builder.extract(value, part.member);
      stack.push_back({part.bitWidth ? readBitField(member, part) : member, part.type});
    }
  } else if (type->isArray()) {
    for (Value *element : builder.parts(value))
      stack.push_back({element, type->element});
  } else {
    ir::Values components;
    builder.flatten(value, components);
    for (Value *component : components)
      stack.push_back({component, program.context.scalarType(type->scalar)});
  }
  std::reverse(stack.begin() + first, stack.end());
}

Value *Reshaper::take(const ast::Type *type) {
  const ir::Type *lowered = program.types.lower(type);
  auto isLeaf = [](const ast::Type *candidate) { return candidate->isScalar() || candidate->isObject(); };
  while (!stack.empty() && lowered->leafCount != 0) {
    auto [next, nextType] = stack.back();
    bool isSameShape = lowered->isNumeric() && next->type->isNumeric() &&
                       program.module.withScalar(next->type, lowered->scalar) == lowered;
    if (isSameShape || sameType(nextType, type) || (isLeaf(type) && isLeaf(nextType))) {
      stack.pop_back();
      return isSameShape ? convert(next, lowered->scalar) : next;
    }
    if (!isLeaf(type))
      return makeAggregate(type, [&](const ast::Type *part) { return take(part); });
    split();
  }
  return program.module.undef(lowered);
}

Value *Reshaper::assemble(const ast::Type *type, llvm::ArrayRef<Piece> pieces) {
  stack.assign(pieces.rbegin(), pieces.rend());
  return take(type);
}

} // namespace hlslc::lower
