#include "backends/dxil/write/instruction_printer.h"

#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/write/wrappers.h"
#include "ir/core/address.h"

namespace hlslc::dxil {
namespace {

bool isStep(const ir::Value *value) { return value->is(ir::Op::Member) || value->is(ir::Op::Element); }

RmwOp rmwOpOf(ir::AtomicOp op, bool isSigned) {
  switch (op) {
  case ir::AtomicOp::Add: return RmwOp::Add;
  case ir::AtomicOp::And: return RmwOp::And;
  case ir::AtomicOp::Or: return RmwOp::Or;
  case ir::AtomicOp::Xor: return RmwOp::Xor;
  case ir::AtomicOp::Min: return isSigned ? RmwOp::Min : RmwOp::UMin;
  case ir::AtomicOp::Max: return isSigned ? RmwOp::Max : RmwOp::UMax;
  case ir::AtomicOp::Exchange: break;
  }
  return RmwOp::Xchg;
}

} // namespace

InstructionPrinter::InstructionPrinter(const ir::Module &module, Symbols &symbols,
                                       const ir::Function &function)
    : module(module), symbols(symbols), output(symbols.output) {
  symbols.locals.resize(module.valueCount());
  if (module.mayHave({ir::Op::Member, ir::Op::Element}))
    ir::forEachInstruction(function.body, [&](ir::Value *instruction) {
      for (const ir::Value *operand : instruction->operands)
        if (isStep(operand) && !isStep(instruction) && !isWrappedRef(operand))
          usedPointers.insert(operand);
    });
  if (module.mayHaveLongVectors())
    findUsedComponents(function);
}

void InstructionPrinter::print(ir::Value *instruction) {
  if (Value *printed = translate(instruction))
    define(instruction, printed);
}

Instruction *InstructionPrinter::append(Opcode opcode, Type *type, llvm::ArrayRef<Value *> operands) {
  Instruction *printed = output.createInstruction(opcode, type, operands);
  printed->location = opcode == Opcode::Phi ? nullptr : location;
  return block->instructions.emplace_back(printed);
}

Instruction *InstructionPrinter::appendOperation(Op op, Type *overload, llvm::ArrayRef<Value *> arguments) {
  Instruction *printed = createOperation(output, op, overload, arguments);
  printed->location = location;
  return block->instructions.emplace_back(printed);
}

Value *InstructionPrinter::valueOf(const ir::Value *source) {
  if (source->isConstant() || source->is(ir::Op::Undef))
    return symbols.constant(source);
  if (const ir::Global *global = source->asGlobal())
    return symbols.global(global);
  Value *printed = symbols.locals[source->id];
  assert(printed && "an operand is printed before its users");
  return printed;
}

Value *InstructionPrinter::operandOf(const ir::Value *source) {
  Value *printed = valueOf(source);
  return printed->isUndef() ? output.zero(printed->type) : printed;
}

Value *InstructionPrinter::translate(ir::Value *instruction) {
  using enum Opcode;
  using enum Predicate;
  llvm::ArrayRef<ir::Value *> operands = instruction->operands;
  switch (instruction->op) {
  case ir::Op::Add: return binary(instruction, FAdd, Add, Add);
  case ir::Op::Sub: return binary(instruction, FSub, Sub, Sub);
  case ir::Op::Mul: return binary(instruction, FMul, Mul, Mul);
  case ir::Op::Div: return binary(instruction, FDiv, SDiv, UDiv);
  case ir::Op::Rem: return binary(instruction, FRem, SRem, URem);
  case ir::Op::And: return binary(instruction, And, And, And);
  case ir::Op::Or: return binary(instruction, Or, Or, Or);
  case ir::Op::Xor: return binary(instruction, Xor, Xor, Xor);
  case ir::Op::Shl: return binary(instruction, Shl, Shl, Shl);
  case ir::Op::Shr: return binary(instruction, AShr, AShr, LShr);
  case ir::Op::Neg:
  case ir::Op::Not: return unary(instruction);
  case ir::Op::Equal: return compare(instruction, Oeq, Eq, Eq);
  case ir::Op::NotEqual: return compare(instruction, Une, Ne, Ne);
  case ir::Op::Less: return compare(instruction, Olt, SignedLt, UnsignedLt);
  case ir::Op::LessEqual: return compare(instruction, Ole, SignedLe, UnsignedLe);
  case ir::Op::Greater: return compare(instruction, Ogt, SignedGt, UnsignedGt);
  case ir::Op::GreaterEqual: return compare(instruction, Oge, SignedGe, UnsignedGe);
  case ir::Op::Select:
    return append(Select, symbols.type(instruction->type),
                  {operandOf(operands[0]), operandOf(operands[1]), operandOf(operands[2])});
  case ir::Op::Convert:
  case ir::Op::Bitcast: return convert(instruction);
  case ir::Op::Extract:
    if (wrapperOf(operands[0]->type) == Wrapper::Matrix)
      return unpackMatrix(*this, symbols, instruction);
    return component(instruction);
  case ir::Op::ExtractDynamic:
    return append(ExtractElement, symbols.type(instruction->type),
                  {operandOf(operands[0]), operandOf(operands[1])});
  case ir::Op::Insert: return insert(operandOf(operands[0]), operands[1], instruction->imm);
  case ir::Op::NonUniform: return operandOf(operands[0]);
  case ir::Op::NodeNoRecords: return output.zero(symbols.type(instruction->type));
  case ir::Op::Construct:
    if (wrapperOf(instruction->type) == Wrapper::Matrix)
      return packMatrix(*this, symbols, instruction);
    return buildVector(instruction);
  case ir::Op::DebugStep: return nullptr; // The DebugWriter prints it.
  case ir::Op::Var: return variable(instruction);
  case ir::Op::Member:
  case ir::Op::Element: return usedPointers.contains(instruction) ? pointer(instruction) : nullptr;
  case ir::Op::Load:
  case ir::Op::Store: return access(instruction);
  case ir::Op::Atomic:
  case ir::Op::AtomicCompareExchange: return atomic(instruction);
  case ir::Op::Call: return call(instruction);
  case ir::Op::Target: return targetOperation(instruction);
  default: break;
  }
  std::optional<Op> op = mathOperation(instruction);
  assert(op && "the lowerings leave no other op");
  return operation(instruction, *op, symbols.type(operands[0]->type));
}

bool InstructionPrinter::isPrecise(const ir::Value *instruction) const {
  return instruction->has(ir::FlagPrecise) || module.options.ieeeStrict;
}

Instruction *InstructionPrinter::withMathFlags(Instruction *printed, const ir::Value *source) {
  if (printed->operands[0]->type->scalarType()->isFloat() && !isPrecise(source))
    printed->flags |= FastMath;
  return printed;
}

void InstructionPrinter::mark(Instruction *printed, llvm::StringRef kind) {
  output.attach(printed, output.metadataKind(kind), output.node(output.metadata(output.int32(1))));
}

Value *InstructionPrinter::binary(const ir::Value *instruction, Opcode forFloat, Opcode forSigned,
                                  Opcode forUnsigned) {
  const ir::Type *type = instruction->type;
  Value *left = operandOf(instruction->operand(0)), *right = operandOf(instruction->operand(1));
  Opcode opcode = type->isFloat() ? forFloat : type->isSigned() ? forSigned : forUnsigned;
  return withMathFlags(append(opcode, left->type, {left, right}), instruction);
}

Value *InstructionPrinter::unary(const ir::Value *instruction) {
  Value *operand = operandOf(instruction->operand(0));
  Type *type = operand->type;
  if (instruction->is(ir::Op::Not))
    return append(Opcode::Xor, type, {operand, splat(type, UINT64_MAX)});
  if (!instruction->type->isFloat())
    return append(Opcode::Sub, type, {output.zero(type), operand});
  Value *negativeZero = splat(type, uint64_t(1) << (type->scalarType()->bits - 1));
  return withMathFlags(append(Opcode::FSub, type, {negativeZero, operand}), instruction);
}

Value *InstructionPrinter::compare(const ir::Value *instruction, Predicate forFloat, Predicate forSigned,
                                   Predicate forUnsigned) {
  const ir::Type *type = instruction->operand(0)->type;
  Instruction *printed =
      append(type->isFloat() ? Opcode::FCmp : Opcode::ICmp, symbols.type(instruction->type),
             {operandOf(instruction->operand(0)), operandOf(instruction->operand(1))});
  printed->immediate = uint32_t(type->isFloat() ? forFloat : type->isSigned() ? forSigned : forUnsigned);
  return withMathFlags(printed, instruction);
}

Value *InstructionPrinter::cast(Opcode opcode, Value *value, Type *type) {
  if (value->type == type)
    return value;
  if (value->type->isPointer() && (value->isConstant() || value->as<GlobalVariable>()))
    return output.expression(opcode, type, value);
  return append(opcode, type, value);
}

Value *InstructionPrinter::convert(const ir::Value *instruction) {
  const ir::Type *from = instruction->operand(0)->type, *to = instruction->type;
  Value *value = operandOf(instruction->operand(0));
  Type *type = symbols.type(to);
  if (to->isBool() && !from->isBool()) {
    Instruction *test =
        append(from->isFloat() ? Opcode::FCmp : Opcode::ICmp, type, {value, output.zero(value->type)});
    test->immediate = uint32_t(from->isFloat() ? Predicate::Une : Predicate::Ne);
    return withMathFlags(test, instruction);
  }
  bool narrows = type->scalarType()->bits < value->type->scalarType()->bits;
  if (from->isFloat() == to->isFloat()) {
    Opcode widening = from->isFloat() ? Opcode::FPExt : from->isSigned() ? Opcode::SExt : Opcode::ZExt;
    return cast(!narrows ? widening : from->isFloat() ? Opcode::FPTrunc : Opcode::Trunc, value, type);
  }
  if (instruction->is(ir::Op::Bitcast))
    return cast(Opcode::BitCast, value, type);
  if (from->isFloat())
    return cast(to->isSigned() ? Opcode::FPToSI : Opcode::FPToUI, value, type);
  return cast(from->isSigned() ? Opcode::SIToFP : Opcode::UIToFP, value, type);
}

Value *InstructionPrinter::extract(Value *aggregate, uint32_t index) {
  Type *type = aggregate->type;
  if (type->kind == TypeKind::Vector)
    return append(Opcode::ExtractElement, type->element, {aggregate, output.int32(index)});
  Instruction *printed = append(Opcode::ExtractValue, type->members[index], aggregate);
  printed->indices = output.save(llvm::ArrayRef(index));
  return printed;
}

Value *InstructionPrinter::allocate(Type *type) {
  Instruction *printed = output.createInstruction(Opcode::Alloca, output.pointerType(type), output.int32(1));
  printed->alignment = alignmentOf(type, output.native16Bit);
  return allocas.emplace_back(printed);
}

Value *InstructionPrinter::castPointer(Value *pointer, Type *pointee) {
  return cast(Opcode::BitCast, pointer, output.pointerType(pointee, pointer->type->addressSpace));
}

Value *InstructionPrinter::variable(const ir::Value *instruction) {
  Type *type = symbols.type(instruction->type->element);
  Type *flat = flatStorage(symbols, instruction->type->element);
  return castPointer(allocate(flat ? flat : type), type);
}

Value *InstructionPrinter::pointer(ir::Value *ref) {
  if (!isStep(ref))
    return valueOf(ref);
  llvm::SmallVector<Value *, 6> operands = {valueOf(ir::rootOf(ref)), output.int32(0)};
  for (const ir::Value *step : ir::accessPath(ref))
    if (wrapperOf(step->operand(0)->type->element) != Wrapper::Dimension)
      operands.push_back(step->is(ir::Op::Member) ? output.int32(step->imm) : operandOf(step->operand(1)));
  Type *type = elementPointerType(output, operands);
  bool hasConstantIndices =
      llvm::all_of(llvm::drop_begin(operands), [](Value *index) { return index->isConstant(); });
  if (hasConstantIndices && operands[0]->as<GlobalVariable>())
    return output.expression(Opcode::GetElementPtr, type, operands, InBounds);
  Instruction *printed = append(Opcode::GetElementPtr, type, operands);
  if (hasConstantIndices)
    printed->flags = InBounds;
  if (ref->operands.back()->is(ir::Op::NonUniform))
    mark(printed, "dx.nonuniform");
  return printed;
}

Value *InstructionPrinter::access(const ir::Value *instruction) {
  ir::Value *ref = instruction->operand(0);
  if (instruction->is(ir::Op::Load))
    return isWrappedRef(ref) ? loadWrapped(*this, symbols, ref) : load(valueOf(ref));
  Value *address = isWrappedRef(ref) ? nullptr : valueOf(ref);
  Value *value = operandOf(instruction->operand(1));
  return address ? store(value, address) : storeWrapped(*this, symbols, ref, value);
}

Value *InstructionPrinter::load(Value *address) {
  Instruction *printed = append(Opcode::Load, address->type->element, address);
  printed->alignment = alignmentOf(printed->type, output.native16Bit);
  return printed;
}

Value *InstructionPrinter::store(Value *value, Value *address) {
  Instruction *printed = append(Opcode::Store, output.voidType, {value, address});
  printed->alignment = alignmentOf(value->type, output.native16Bit);
  return printed;
}

/// LLVM's atomics take integers alone, so a float goes by its bits.
Value *InstructionPrinter::atomic(const ir::Value *instruction) {
  Value *address = valueOf(instruction->operand(0));
  Type *type = address->type->element, *bits = output.integerType(type->bits);
  llvm::SmallVector<Value *, 3> operands = {castPointer(address, bits)};
  for (const ir::Value *value : instruction->operands.drop_front())
    operands.push_back(cast(Opcode::BitCast, operandOf(value), bits));
  if (instruction->is(ir::Op::AtomicCompareExchange))
    return cast(Opcode::BitCast,
                extract(append(Opcode::CmpXchg, output.literalStructType({bits, output.i1}), operands), 0),
                type);
  Instruction *printed = append(Opcode::AtomicRmw, bits, operands);
  printed->immediate = uint32_t(rmwOpOf(instruction->immAs<ir::AtomicOp>(), instruction->type->isSigned()));
  return cast(Opcode::BitCast, printed, type);
}

Value *InstructionPrinter::argument(const ir::Value *source, Type *parameter) {
  if (source->isNone())
    return output.undef(parameter);
  if (source->is(ir::Op::Constant) && parameter == output.i8)
    return output.int8(uint8_t(source->bits));
  if (!source->is(ir::Op::ConstantComposite) || !parameter->isStruct())
    return operandOf(source);
  llvm::SmallVector<Value *, 4> fields;
  for (auto [field, type] : llvm::zip(source->operands, parameter->members))
    fields.push_back(argument(field, type));
  return output.aggregate(parameter, fields);
}

Value *InstructionPrinter::operation(const ir::Value *instruction, Op op, Type *overload) {
  llvm::ArrayRef<Type *> parameters =
      operationFunction(output, op, overload)->signature->members.drop_front();
  llvm::SmallVector<Value *, 16> arguments;
  for (auto [operand, parameter] : llvm::zip_equal(instruction->operands, parameters))
    arguments.push_back(argument(operand, parameter));
  Instruction *printed = appendOperation(op, overload, arguments);
  // Minimum precision cannot be precise.
  if (const Type *scalar = isPrecise(instruction) ? overload->scalarType() : nullptr;
      scalar && scalar->isFloat() && (scalar != output.halfType || output.native16Bit))
    mark(printed, "dx.precise");
  return printed;
}

Value *InstructionPrinter::targetOperation(const ir::Value *instruction) {
  auto op = instruction->immAs<Op>();
  if (op == Op::CheckAccessFullyMapped) {
    Value *read = operandOf(instruction->operand(0));
    return appendOperation(op, output.i32, extract(read, uint32_t(read->type->members.size() - 1)));
  }
  if (op == Op::RawBufferVectorLoad)
    return operation(instruction, op, symbols.type(instruction->type->element));
  for (const ir::Value *operand : instruction->operands)
    if (operand->type->isLongVector())
      return operation(instruction, op, symbols.type(operand->type));
  if (opInfo(op).overloads[0] != 'u')
    return operation(instruction, op, symbols.scalarType(overloadOf(instruction)));
  // The user's type is that of the result if that is a pointer, or else of the last operand.
  return operation(instruction, op,
                   instruction->type->isRef() ? symbols.type(instruction->type)
                                              : valueOf(instruction->operands.back())->type);
}

Value *InstructionPrinter::call(const ir::Value *instruction) {
  llvm::SmallVector<Value *> arguments;
  for (const ir::Value *operand : instruction->operands)
    arguments.push_back(operandOf(operand));
  Instruction *printed = append(Opcode::Call, symbols.type(instruction->type), arguments);
  printed->callee = symbols.function(instruction->callee);
  return printed;
}

} // namespace hlslc::dxil
