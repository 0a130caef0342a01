#include "backends/dxil/write/wrappers.h"

#include "ir/core/address.h"

namespace hlslc::dxil {
namespace {

/// Where the IR has a scalar, DXIL has a vector of one.
Type *vectorTypeOf(Symbols &symbols, const ir::Type *scalars) {
  return symbols.output.vectorType(symbols.scalarType(scalars->scalar), scalars->width());
}

Value *asVector(InstructionPrinter &code, Module &output, Value *value) {
  if (value->type->kind == TypeKind::Vector)
    return value;
  Type *type = output.vectorType(value->type, 1);
  return code.append(Opcode::InsertElement, type, {output.undef(type), value, output.int32(0)});
}

Value *fromVector(InstructionPrinter &code, Module &output, Value *vector) {
  return vector->type->count > 1
             ? vector
             : code.append(Opcode::ExtractElement, vector->type->element, {vector, output.int32(0)});
}

/// The validator refuses to cast a pointer to one value of minimum precision, or to an array of such.
bool isTooNarrowToCast(const Module &output, const Type *type) {
  while (type->kind == TypeKind::Array || (type->kind == TypeKind::Vector && type->count == 1))
    type = type->element;
  return !output.native16Bit && !type->element && type->bits == 16;
}

/// `matrix` points to a matrix, or already to the vector.
Value *asVectorPointer(InstructionPrinter &code, Module &output, Value *matrix, Type *vector) {
  if (matrix->type->element == vector || !isTooNarrowToCast(output, vector))
    return code.castPointer(matrix, vector);
  Value *operands[] = {matrix, output.int32(0), output.int32(0), output.int32(0)};
  return code.append(Opcode::GetElementPtr, elementPointerType(output, operands), operands);
}

/// Whether it is a matrix in a variable that `flatStorage` makes an array of scalars.
bool isInFlatArray(ir::Value *ref) {
  const ir::Value *root = ir::rootOf(ref);
  return root->is(ir::Op::Var) && root->type->element->isArray() &&
         wrapperOf(ref->operand(0)->type->element) == Wrapper::Matrix &&
         llvm::all_of(ir::accessPath(ref->operand(0)), [](const ir::Value *step) {
           return step->is(ir::Op::Element) ||
                  wrapperOf(step->operand(0)->type->element) == Wrapper::Dimension;
         });
}

/// One for each of that matrix's scalars.
llvm::SmallVector<Value *, 16> flatPointers(InstructionPrinter &code, Module &output, ir::Value *ref) {
  uint32_t offset = 0;
  Value *variable = nullptr;
  for (const ir::Value *step : ir::accessPath(ref)) {
    if (!step->is(ir::Op::Element))
      continue;
    const auto stride = uint32_t(step->type->element->leafCount);
    if (step->operand(1)->isConstant()) {
      offset += uint32_t(step->operand(1)->bits) * stride;
      continue;
    }
    Value *term =
        code.append(Opcode::Mul, output.i32, {code.operandOf(step->operand(1)), output.int32(stride)});
    variable = variable ? code.append(Opcode::Add, output.i32, {variable, term}) : term;
  }
  // The variable was printed as a cast of its storage.
  Value *storage = code.valueOf(ir::rootOf(ref))->as<Instruction>()->operands.front();
  llvm::SmallVector<Value *, 16> pointers;
  for (uint32_t i = 0; i < ref->type->element->width(); ++i) {
    Value *index = output.int32(offset + i);
    if (variable)
      index = code.append(Opcode::Add, output.i32, {variable, index});
    llvm::SmallVector<Value *, 4> operands = {storage, output.int32(0), index};
    if (storage->type->element->kind == TypeKind::Struct)
      operands.insert(operands.begin() + 1, output.int32(0));
    pointers.push_back(code.append(Opcode::GetElementPtr, elementPointerType(output, operands), operands));
  }
  return pointers;
}

} // namespace

Type *matrixType(Symbols &symbols, llvm::StringRef name, ir::ScalarKind scalar) {
  Module &output = symbols.output;
  const unsigned rows = name[name.size() - 3] - '0', columns = name.back() - '0';
  Type *element = name.starts_with("matrix.bool.") ? output.i1 : symbols.scalarType(scalar);
  return symbols.namedStruct(("class." + name).str(),
                             output.arrayType(output.vectorType(element, columns), rows));
}

Type *wrapperType(Symbols &symbols, const ir::Type *wrapper) {
  const ir::Type *inner = wrapper->part(0);
  if (wrapperOf(wrapper) == Wrapper::Matrix)
    return matrixType(symbols, wrapper->structure->name, inner->scalar);
  return wrapperOf(wrapper) == Wrapper::VectorOfOne ? symbols.output.vectorType(symbols.type(inner), 1)
                                                    : symbols.type(inner);
}

Value *wrapperConstant(Symbols &symbols, const ir::Value *wrapper) {
  Module &output = symbols.output;
  Type *type = symbols.type(wrapper->type);
  const ir::Value *inner = wrapper->operand(0);
  if (wrapperOf(wrapper->type) != Wrapper::Matrix)
    return output.aggregate(type, symbols.constant(inner));
  Type *rowsType = type->members.front(), *rowType = rowsType->element;
  llvm::SmallVector<Value *, 16> scalars, rows;
  if (inner->type->isScalar())
    scalars.push_back(symbols.constant(inner));
  for (const ir::Value *scalar : inner->operands)
    scalars.push_back(symbols.constant(scalar));
  for (size_t first = 0; first < scalars.size(); first += rowType->count)
    rows.push_back(output.aggregate(rowType, llvm::ArrayRef(scalars).slice(first, rowType->count)));
  return output.aggregate(type, static_cast<Value *>(output.aggregate(rowsType, rows)));
}

Value *packMatrix(InstructionPrinter &code, Symbols &symbols, const ir::Value *construct) {
  Value *scalars = asVector(code, symbols.output, code.operandOf(construct->operand(0)));
  Type *matrix = symbols.type(construct->type);
  Value *memory = code.allocate(isTooNarrowToCast(symbols.output, scalars->type) ? matrix : scalars->type);
  code.store(scalars, asVectorPointer(code, symbols.output, memory, scalars->type));
  return code.load(code.castPointer(memory, matrix));
}

Value *unpackMatrix(InstructionPrinter &code, Symbols &symbols, const ir::Value *extract) {
  Value *matrix = code.operandOf(extract->operand(0));
  Type *vector = vectorTypeOf(symbols, extract->type);
  Value *memory = code.allocate(isTooNarrowToCast(symbols.output, vector) ? matrix->type : vector);
  code.store(matrix, code.castPointer(memory, matrix->type));
  return fromVector(code, symbols.output, code.load(asVectorPointer(code, symbols.output, memory, vector)));
}

bool isWrappedRef(const ir::Value *ref) {
  return ref->is(ir::Op::Member) && llvm::is_contained({Wrapper::Matrix, Wrapper::VectorOfOne},
                                                       wrapperOf(ref->operand(0)->type->element));
}

Value *loadWrapped(InstructionPrinter &code, Symbols &symbols, ir::Value *ref) {
  Module &output = symbols.output;
  Type *type = vectorTypeOf(symbols, ref->type->element);
  if (!isInFlatArray(ref))
    return fromVector(code, output,
                      code.load(asVectorPointer(code, output, code.pointer(ref->operand(0)), type)));
  Value *vector = output.undef(type);
  uint32_t index = 0;
  for (Value *scalar : flatPointers(code, output, ref))
    vector = code.append(Opcode::InsertElement, type, {vector, code.load(scalar), output.int32(index++)});
  return fromVector(code, output, vector);
}

Value *storeWrapped(InstructionPrinter &code, Symbols &symbols, ir::Value *ref, Value *value) {
  Module &output = symbols.output;
  Value *vector = asVector(code, output, value);
  if (!isInFlatArray(ref))
    return code.store(vector, asVectorPointer(code, output, code.pointer(ref->operand(0)), vector->type));
  Value *last = nullptr;
  uint32_t index = 0;
  for (Value *scalar : flatPointers(code, output, ref))
    last = code.store(
        code.append(Opcode::ExtractElement, vector->type->element, {vector, output.int32(index++)}), scalar);
  return last;
}

Type *flatStorage(Symbols &symbols, const ir::Type *variable) {
  uint64_t count = 1;
  bool isNested = false;
  const ir::Type *leaf = variable;
  for (; leaf->isArray() || wrapperOf(leaf) == Wrapper::Dimension; leaf = leaf->part(0)) {
    count *= leaf->count;
    isNested |= leaf->isStruct();
  }
  Module &output = symbols.output;
  const bool isMatrix = wrapperOf(leaf) == Wrapper::Matrix;
  if (!isMatrix && !isNested)
    return nullptr;
  if (leaf == variable) {
    Type *vector = vectorTypeOf(symbols, leaf->part(0));
    return isTooNarrowToCast(output, vector) ? nullptr : vector;
  }
  Type *array = isMatrix
                    ? output.arrayType(symbols.scalarType(leaf->part(0)->scalar), count * leaf->leafCount)
                    : output.arrayType(symbols.type(leaf), count);
  return isTooNarrowToCast(output, array) ? symbols.namedStruct("struct.storage", array) : array;
}

} // namespace hlslc::dxil
