#include "ir/core/builder.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {

static bool isConstantOrUndef(const Value *value) { return value->isConstant() || value->op == Op::Undef; }

Value *Builder::create(const Prototype &prototype) {
  Value *value = module.createValue(prototype.op, prototype.type, prototype.operands);
  value->imm = prototype.imm;
  value->flags = prototype.flags | flags;
  value->targetEffect = prototype.targetEffect;
  value->bits = prototype.bits;
  value->loc = loc;
  place(value);
  return value;
}

Value *Builder::emit(const Prototype &prototype) {
  if (prototype.op == Op::Construct && llvm::all_of(prototype.operands, isConstantOrUndef))
    return module.constantComposite(prototype.type, prototype.operands);
  if (prototype.op == Op::Extract) {
    Value *composite = prototype.operands[0];
    if (composite->op == Op::Construct || composite->op == Op::ConstantComposite)
      return composite->operand(prototype.imm);
    if (composite->op == Op::Undef)
      return module.undef(prototype.type);
  }
  return create(prototype);
}

Value *Builder::op(Op op, llvm::ArrayRef<Value *> operands, uint32_t imm) {
  const Type *operating = operands.empty() ? nullptr : operands[0]->type;
  const Type *type = operating;
  switch (opInfo(op).resultLetter()) {
  case 'b': type = module.withScalar(operating, ScalarKind::Bool); break;
  case 'i': type = module.withScalar(operating, ScalarKind::I32); break;
  case 'x': type = module.withScalar(operating, ScalarKind::U32); break;
  case 'S': type = module.scalarType(operating->scalar); break;
  case 'p': type = module.boolType(); break;
  case 'u': type = module.uintType(); break;
  case 'f': type = module.floatType(); break;
  case '4': type = module.vectorType(ScalarKind::U32, 4); break;
  case 'v': type = module.voidType(); break;
  default: assert(isOperatingLetter(opInfo(op).resultLetter()) && "this op needs its type given");
  }
  return emit(op, type, operands, imm);
}

Value *Builder::shift(Op op, Value *value, Value *count) {
  const Type *type = value->type;
  count = convert(count, type->scalar);
  if (count->type != type)
    count = splat(type, count);
  Value *masked = emit(Op::And, type, {count, module.constant(type, bitWidth(type->scalar) - 1)});
  return emit(op, type, {value, masked});
}

Value *Builder::select(Value *condition, Value *ifTrue, Value *ifFalse) {
  return emit(Op::Select, ifTrue->type, {condition, ifTrue, ifFalse});
}

Value *Builder::matMul(Value *left, Value *right) {
  const Type *a = left->type, *b = right->type;
  if (a->isMatrix() && b->isMatrix())
    return emit(Op::MatMul, module.matrixType(a->scalar, a->rows(), b->columns()), {left, right});
  return emit(Op::MatMul, module.vectorType(a->scalar, a->isMatrix() ? a->rows() : b->columns()),
              {left, right});
}

Value *Builder::transpose(Value *matrix) {
  const Type *type = matrix->type;
  return emit(Op::Transpose, module.matrixType(type->scalar, type->columns(), type->rows()), {matrix});
}

Value *Builder::convert(Value *value, ScalarKind kind) {
  ScalarKind from = value->type->scalar;
  if (from == kind)
    return value;
  bool keepsBits = isInteger(from) && isInteger(kind) && bitWidth(from) == bitWidth(kind) &&
                   isMinPrecision(from) == isMinPrecision(kind);
  if (keepsBits)
    return bitcast(value, kind);
  return emit(Op::Convert, module.withScalar(value->type, kind), {value});
}

Value *Builder::bitcast(Value *value, ScalarKind kind) {
  if (value->type->scalar == kind)
    return value;
  const Type *type = module.withScalar(value->type, kind);
  return value->op == Op::Constant ? module.constant(type, value->bits) : emit(Op::Bitcast, type, {value});
}

Value *Builder::construct(const Type *type, llvm::ArrayRef<Value *> parts) {
  return type->isComposite() ? emit(Op::Construct, type, parts) : parts[0];
}

Value *Builder::vector(llvm::ArrayRef<Value *> components) {
  return construct(module.vectorType(components[0]->type->scalar, components.size()), components);
}

Value *Builder::splat(const Type *type, Value *scalar) {
  return type->isScalar() ? scalar : construct(type, Values(type->count, splat(type->element, scalar)));
}

Value *Builder::extract(Value *composite, unsigned index) {
  const Type *type = composite->type;
  return type->isComposite() ? emit(Op::Extract, type->part(index), {composite}, index) : composite;
}

Value *Builder::insert(Value *composite, Value *part, unsigned index) {
  return composite->type->isComposite() ? emit(Op::Insert, composite->type, {composite, part}, index) : part;
}

Value *Builder::extractDynamic(Value *composite, Value *index) {
  if (!composite->type->isComposite())
    return composite;
  return emit(Op::ExtractDynamic, composite->type->element, {composite, convert(index, ScalarKind::U32)});
}

Value *Builder::insertDynamic(Value *composite, Value *part, Value *index) {
  if (!composite->type->isComposite())
    return part;
  return emit(Op::InsertDynamic, composite->type, {composite, part, convert(index, ScalarKind::U32)});
}

Value *Builder::swizzle(Value *source, llvm::ArrayRef<unsigned> components) {
  Values picked;
  for (unsigned component : components)
    picked.push_back(extract(source, component));
  return vector(picked);
}

Values Builder::parts(Value *composite) {
  if (!composite->type->isComposite())
    return {composite};
  Values all;
  for (unsigned index = 0; index < composite->type->count; ++index)
    all.push_back(extract(composite, index));
  return all;
}

void Builder::flatten(Value *value, llvm::SmallVectorImpl<Value *> &leaves) {
  if (!value->type->isComposite())
    return leaves.push_back(value);
  if (value->type->leafCount == 0)
    return;
  for (unsigned index = 0; index < value->type->count; ++index)
    flatten(extract(value, index), leaves);
}

Value *Builder::unflatten(const Type *type, llvm::ArrayRef<Value *> &leaves) {
  if (!type->isComposite())
    return leaves.consume_front();
  if (type->leafCount == 0)
    return module.undef(type);
  Values all;
  for (unsigned index = 0; index < type->count; ++index)
    all.push_back(unflatten(type->part(index), leaves));
  return construct(type, all);
}

Value *Builder::variable(const Type *type, llvm::StringRef name) {
  Value *variable = emit(Op::Var, module.refType(type, Space::Function), {});
  variable->text = name.empty() ? nullptr : module.save(name);
  return variable;
}

const Type *Builder::partRefType(const Type *ref, unsigned index) {
  const Layout *layout = ref->layout ? module.partLayout(ref->element, ref->layout, index) : nullptr;
  return module.refType(ref->element->part(index), ref->space, layout);
}

Value *Builder::member(Value *ref, unsigned index) {
  return emit(Op::Member, partRefType(ref->type, index), {ref}, index);
}

Value *Builder::element(Value *ref, Value *index) {
  if (!ref->type->element->isComposite())
    return ref;
  return emit(Op::Element, partRefType(ref->type, 0), {ref, convert(index, ScalarKind::U32)});
}

Value *Builder::partRef(Value *ref, unsigned index) {
  return ref->type->element->isStruct() ? member(ref, index) : element(ref, module.uint32(index));
}

static Space bufferSpace(const Value *handle) {
  return handle->type->resource->isWritable() ? Space::Buffer : Space::ReadOnlyBuffer;
}

Value *Builder::blockRef(Value *handle) {
  const ResourceAttributes &resource = *handle->type->resource;
  return emit(Op::BlockRef, module.refType(resource.contained, bufferSpace(handle), resource.layout),
              {handle});
}

Value *Builder::recordRef(Value *handle, Value *index) {
  const ResourceAttributes &resource = *handle->type->resource;
  return emit(Op::RecordRef,
              module.refType(resource.contained, bufferSpace(handle), resource.layout->element),
              {handle, convert(index, ScalarKind::U32)});
}

Value *Builder::rawRef(Value *handle, Value *byteOffset, const Type *type, const Layout *layout) {
  return emit(Op::RawRef, module.refType(type, bufferSpace(handle), layout),
              {handle, convert(byteOffset, ScalarKind::U32)});
}

Value *Builder::texelRef(Value *handle, Value *coordinates) {
  return emit(Op::TexelRef, module.refType(handle->type->resource->contained, Space::Texel),
              {handle, coordinates});
}

Value *Builder::deviceRef(Value *address, const Type *type, const Layout *layout, uint32_t alignment) {
  return emit(Op::DeviceRef, module.refType(type, Space::Device, layout), {address}, alignment);
}

Value *Builder::call(Function *callee, llvm::ArrayRef<Value *> arguments) {
  Value *call = create({Op::Call, callee->returnType, arguments});
  call->callee = callee;
  return call;
}

Construct *Builder::createConstruct(Op op, llvm::ArrayRef<Value *> operands, unsigned regionCount,
                                    llvm::ArrayRef<const Type *> results, ControlHint hint) {
  Construct *construct = module.createConstruct(op, operands, regionCount);
  construct->imm = static_cast<uint32_t>(hint);
  construct->loc = loc;
  for (const Type *type : results)
    module.addResult(construct, type);
  place(construct);
  return construct;
}

Construct *Builder::createIf(Value *condition, llvm::ArrayRef<const Type *> results, ControlHint hint) {
  return createConstruct(Op::If, {condition}, 2, results, hint);
}

Construct *Builder::createSwitch(Value *selector, unsigned armCount, ControlHint hint) {
  return createConstruct(Op::Switch, {selector}, armCount, {}, hint);
}

Construct *Builder::createLoop(llvm::ArrayRef<Value *> initial, ControlHint hint) {
  Construct *loop = createConstruct(Op::Loop, initial, 2, {}, hint);
  for (Value *value : initial)
    module.addParam(loop->body(), value->type);
  return loop;
}

Construct *Builder::createBlock(llvm::ArrayRef<const Type *> results) {
  return createConstruct(Op::Block, {}, 1, results, ControlHint::None);
}

Value *Builder::terminate(Op op, llvm::ArrayRef<Value *> operands, Construct *target) {
  Value *terminator = module.createValue(op, module.voidType(), operands);
  terminator->target = target;
  terminator->loc = loc;
  place(terminator);
  return terminator;
}

} // namespace hlslc::ir
