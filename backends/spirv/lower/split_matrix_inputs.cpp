// In SPIR-V, each row of a matrix takes a location, and a matrix with one row or column is one vector. A
// vertex input whose attributes are otherwise gets a type that says so:
//
//   float3x4, by columns  ->  float4x3, transposed where it is read
//   float1x4, by columns  ->  float[4]
#include "backends/spirv/lower/lowerings.h"
#include "ir/core/address.h"
#include "ir/passes/lowerings.h"
#include "ir/passes/optimize.h"

namespace hlslc::spirv {
namespace {

using namespace ir;

/// `type`, with its matrix in the shape of its attributes.
const Type *attributeType(Module &module, const Type *type, Orientation orientation) {
  if (type->isArray())
    return module.arrayType(attributeType(module, type->element, orientation), type->count);
  unsigned attributes = orientation == Orientation::RowMajor ? type->rows() : type->columns();
  if (attributes == 1)
    return type;
  if (attributes == type->leafCount)
    return module.arrayType(module.scalarType(type->scalar), attributes);
  return module.matrixType(type->scalar, attributes, type->leafCount / attributes);
}

Value *loadFromAttributes(Builder &builder, Value *ref, Global *attributes) {
  const Type *matrix = rootOf(ref)->type->element->withoutArrays();
  Values steps = accessPath(ref);
  llvm::ArrayRef<Value *> path = steps;
  Value *source = attributes;
  while (!path.empty() && path.front()->operand(0)->type->element->isArray())
    source = builder.element(source, path.consume_front()->operand(1));

  Value *value = nullptr;
  if (source->type->element->isMatrix()) {
    Values columns;
    for (unsigned column = 0; column < matrix->columns(); ++column)
      columns.push_back(builder.load(builder.partRef(source, column)));
    Values rows;
    for (unsigned row = 0; row < matrix->rows(); ++row) {
      Values scalars;
      for (Value *column : columns)
        scalars.push_back(builder.extract(column, row));
      rows.push_back(builder.vector(scalars));
    }
    value = builder.construct(matrix, rows);
  } else {
    Values scalars;
    for (unsigned i = 0; i < matrix->leafCount; ++i)
      scalars.push_back(builder.load(builder.partRef(source, i)));
    llvm::ArrayRef<Value *> leaves = scalars;
    value = builder.unflatten(matrix, leaves);
  }
  for (Value *step : path) {
    Value *index = step->operand(1);
    if (index->isConstant() || value->type->isVector()) {
      value = builder.extractDynamic(value, index);
      continue;
    }
    Values rows = builder.parts(value);
    value = rows.front();
    for (uint32_t row = 1; row < rows.size(); ++row)
      value = builder.select(builder.op(Op::Equal, {index, builder.module.uint32(row)}), rows[row], value);
  }
  return value;
}

} // namespace

void splitMatrixInputs(Compilation &compilation, EntryPoint &entry) {
  Module &module = compilation.module;
  for (Global *&input : entry.interface) {
    if (input->interface.elements.empty() || !input->interface.elements[0].hasLocationPerRow ||
        !input->valueType()->withoutArrays()->isMatrix())
      continue;
    const Type *matrix = input->valueType()->withoutArrays();
    Orientation orientation = input->interface.elements[0].orientation;
    bool isVector = matrix->rows() == 1 || matrix->columns() == 1;
    const Type *type = attributeType(module, input->valueType(), orientation);
    if (type == input->valueType() && (isVector || orientation == Orientation::RowMajor))
      continue;
    Global *attributes = module.createGlobal(input->name, type, Space::Input, input->loc);
    attributes->interface = input->interface;
    attributes->interface.elements[0].orientation = Orientation::RowMajor;
    rewrite(module, *entry.function, [&](Builder &builder, Value *instruction) -> Value * {
      if (!instruction->is(Op::Load) || rootOf(instruction->operand(0)) != input)
        return nullptr;
      return loadFromAttributes(builder, instruction->operand(0), attributes);
    });
    removeDeadCode(module, *entry.function);
    input = attributes;
  }
}

} // namespace hlslc::spirv
