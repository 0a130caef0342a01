#include "ir/evaluate/expand.h"

#include <cmath>
#include <numbers>

namespace hlslc::ir {
namespace {

class Expander {
public:
  Expander(Builder &builder, const Prototype &instruction)
      : b(builder), module(builder.module), instruction(instruction), type(instruction.type),
        x(instruction.operands[0]), y(operand(1)), z(operand(2)) {}

  Value *arithmetic();
  Value *geometry();
  Value *bits();
  Value *indexing();

private:
  Value *operand(unsigned index) const {
    return index < instruction.operands.size() ? instruction.operands[index] : nullptr;
  }
  Value *number(double value) { return module.number(x->type, value); }
  Value *op(Op op, Value *a) { return b.op(op, {a}); }
  Value *op(Op op, Value *a, Value *c) { return b.op(op, {a, c}); }
  Value *with(Op binary, Value *a, uint64_t bits) { return op(binary, a, module.constant(a->type, bits)); }
  Value *scale(Value *vector, Value *factor) { return b.mul(vector, b.splat(vector->type, factor)); }
  Value *reduce(Op binary, llvm::ArrayRef<Value *> values);
  Value *magnitudeBits();
  Value *atan2();
  Value *dot();
  Value *cross();
  Value *refract();
  Values columns(Value *matrix);
  Value *matMul();
  Value *determinant(llvm::ArrayRef<Values> rows, unsigned unusedColumns);
  Value *byteOf(Value *word, unsigned index);
  Value *pack8();
  Value *msad();
  Value *narrowBitOp();
  Value *wideBitOp();

  Builder &b;
  Module &module;
  const Prototype &instruction;
  const Type *type;
  Value *x, *y, *z;
};

Value *Expander::reduce(Op binary, llvm::ArrayRef<Value *> values) {
  Value *result = values.front();
  for (Value *value : values.drop_front())
    result = op(binary, result, value);
  return result;
}

Value *Expander::magnitudeBits() {
  unsigned width = bitWidth(x->type->scalar);
  return with(Op::And, b.bitcast(x, unsignedKind(width)), ~uint64_t{0} >> (65 - width));
}

Value *Expander::atan2() {
  using std::numbers::pi;
  Value *rise = x, *run = y, *zero = number(0);
  Value *angle = op(Op::Atan, b.div(rise, run));
  Value *isBelow = op(Op::Less, rise, zero);
  Value *turned = b.add(angle, b.select(isBelow, number(-pi), number(pi)));
  Value *vertical = b.select(isBelow, number(-pi / 2), number(pi / 2));
  Value *sloped = b.select(op(Op::Less, run, zero), turned, angle);
  return b.select(op(Op::Equal, run, zero), vertical, sloped);
}

Value *Expander::arithmetic() {
  switch (instruction.op) {
  case Op::Neg: return b.sub(number(-0.0), x);
  case Op::Not: return with(Op::Xor, x, ~uint64_t{0});
  case Op::Abs:
    return type->isFloat() ? b.bitcast(magnitudeBits(), type->scalar) : op(Op::Max, x, op(Op::Neg, x));
  case Op::Sign: {
    Value *above = b.convert(op(Op::Greater, x, number(0)), ScalarKind::I32);
    return b.sub(above, b.convert(op(Op::Less, x, number(0)), ScalarKind::I32));
  }
  case Op::Clamp: return op(Op::Min, op(Op::Max, x, y), z);
  case Op::Saturate: return b.op(Op::Clamp, {x, number(0), number(1)});
  case Op::Mad: return b.add(b.mul(x, y), z);
  case Op::Rem: return type->isFloat() ? b.sub(x, b.mul(y, op(Op::Trunc, b.div(x, y)))) : nullptr;
  case Op::Exp: return op(Op::Exp2, b.mul(x, number(std::numbers::log2e)));
  case Op::Log: return b.mul(op(Op::Log2, x), number(std::numbers::ln2));
  case Op::Pow: return op(Op::Exp2, b.mul(op(Op::Log2, x), y));
  case Op::Tan: {
    Value *sine = op(Op::Sin, x);
    return b.div(sine, op(Op::Cos, x));
  }
  case Op::Atan2: return atan2();
  case Op::Lerp: return b.add(b.mul(b.sub(y, x), z), x);
  case Op::Step: return b.select(op(Op::Less, y, x), number(0), number(1));
  case Op::SmoothStep: {
    Value *distance = b.sub(z, x);
    Value *t = op(Op::Saturate, b.div(distance, b.sub(y, x)));
    Value *square = b.mul(t, t);
    return b.mul(square, b.sub(number(3), b.mul(t, number(2))));
  }
  case Op::IsFinite:
    return op(Op::Less, magnitudeBits(),
              b.bitcast(number(INFINITY), unsignedKind(bitWidth(x->type->scalar))));
  case Op::IsNormal: {
    unsigned width = bitWidth(x->type->scalar);
    uint64_t smallest = uint64_t{1} << (width == 16 ? 10 : width == 32 ? 23 : 52);
    uint64_t infinity = (uint64_t{1} << (width - 1)) - smallest;
    return with(Op::Less, with(Op::Sub, magnitudeBits(), smallest), infinity - smallest);
  }
  default: return geometry();
  }
}

Value *Expander::dot() {
  llvm::SmallVector<Value *, 4> left, right;
  b.flatten(x, left);
  b.flatten(y, right);
  Value *sum = b.mul(left[0], right[0]);
  for (size_t index = 1; index < left.size(); ++index)
    sum = b.op(Op::Mad, {left[index], right[index], sum});
  return sum;
}

Value *Expander::cross() {
  Values u = b.parts(x), v = b.parts(y), result;
  for (unsigned axis = 0; axis < 3; ++axis) {
    unsigned next = (axis + 1) % 3, last = (axis + 2) % 3;
    Value *forward = b.mul(u[next], v[last]);
    result.push_back(b.sub(forward, b.mul(u[last], v[next])));
  }
  return b.vector(result);
}

Value *Expander::refract() {
  Value *one = module.number(z->type, 1), *zero = module.number(z->type, 0);
  Value *cosine = op(Op::Dot, x, y);
  Value *sineSquared = b.sub(one, b.mul(cosine, cosine));
  Value *k = b.sub(one, b.mul(b.mul(z, z), sineSquared));
  Value *root = op(Op::Sqrt, k);
  Value *bend = scale(y, b.add(b.mul(z, cosine), root));
  Value *ray = b.sub(scale(x, z), bend);
  return b.select(op(Op::GreaterEqual, k, zero), ray, number(0));
}

Values Expander::columns(Value *matrix) {
  Values rows = b.parts(matrix), all;
  for (unsigned column = 0; column < matrix->type->columns(); ++column) {
    Values scalars;
    for (Value *row : rows)
      scalars.push_back(b.extract(row, column));
    all.push_back(b.vector(scalars));
  }
  return all;
}

Value *Expander::matMul() {
  Values left = x->type->isMatrix() ? b.parts(x) : Values{x};
  Values right = y->type->isMatrix() ? columns(y) : Values{y};
  llvm::SmallVector<Value *, 16> products;
  for (Value *row : left)
    for (Value *column : right)
      products.push_back(op(Op::Dot, row, column));
  llvm::ArrayRef<Value *> leaves = products;
  return b.unflatten(type, leaves);
}

/// Expands along the first row. Equal minors are merged later.
Value *Expander::determinant(llvm::ArrayRef<Values> rows, unsigned unusedColumns) {
  Value *sum = nullptr;
  bool subtracts = false;
  for (unsigned column = 0; column < 4; ++column) {
    if ((unusedColumns >> column & 1) == 0)
      continue;
    Value *term = rows[0][column];
    if (rows.size() > 1)
      term = b.mul(term, determinant(rows.drop_front(), unusedColumns & ~(1U << column)));
    sum = sum ? op(subtracts ? Op::Sub : Op::Add, sum, term) : term;
    subtracts = !subtracts;
  }
  return sum;
}

Value *Expander::geometry() {
  switch (instruction.op) {
  case Op::Any:
  case Op::All: {
    Values leaves;
    b.flatten(x, leaves);
    return reduce(instruction.op == Op::Any ? Op::Or : Op::And, leaves);
  }
  case Op::Dot: return dot();
  case Op::Length: return x->type->isScalar() ? op(Op::Abs, x) : op(Op::Sqrt, op(Op::Dot, x, x));
  case Op::Distance: return op(Op::Length, b.sub(x, y));
  case Op::Normalize: return scale(x, op(Op::Rsqrt, op(Op::Dot, x, x)));
  case Op::Cross: return cross();
  case Op::Reflect:
    return b.sub(x, scale(y, b.mul(op(Op::Dot, x, y), module.number(module.scalarType(type->scalar), 2))));
  case Op::Refract: return refract();
  case Op::FaceForward: {
    Value *facing = op(Op::Dot, y, z);
    Value *isFront = op(Op::Less, facing, module.number(facing->type, 0));
    return b.select(isFront, x, op(Op::Neg, x));
  }
  case Op::MatMul: return matMul();
  case Op::Transpose: return b.construct(type, columns(x));
  case Op::Determinant: {
    llvm::SmallVector<Values, 4> rows;
    for (Value *row : b.parts(x))
      rows.push_back(b.parts(row));
    return determinant(rows, (1U << rows.size()) - 1);
  }
  case Op::Dot2Add: {
    Value *left = b.convert(x, ScalarKind::F32);
    return b.add(op(Op::Dot, left, b.convert(y, ScalarKind::F32)), z);
  }
  default: return bits();
  }
}

/// Extended by the signedness of `word`.
Value *Expander::byteOf(Value *word, unsigned index) {
  if (word->type->isSigned())
    return with(Op::Shr, with(Op::Shl, word, 24 - 8 * index), 24);
  return with(Op::And, with(Op::Shr, word, 8 * index), 0xFF);
}

Value *Expander::pack8() {
  Value *wide = b.convert(x, x->type->isSigned() ? ScalarKind::I32 : ScalarKind::U32);
  if (auto mode = static_cast<PackMode>(instruction.imm); mode != PackMode::Truncate) {
    wide = b.bitcast(wide, ScalarKind::I32);
    int low = mode == PackMode::ClampSigned ? -128 : 0;
    wide = b.op(Op::Clamp, {wide, module.number(wide->type, low), module.number(wide->type, low + 255)});
  }
  Values bytes = b.parts(with(Op::And, b.bitcast(wide, ScalarKind::U32), 0xFF));
  for (unsigned index = 0; index < 4; ++index)
    bytes[index] = with(Op::Shl, bytes[index], 8 * index);
  return reduce(Op::Or, bytes);
}

Value *Expander::msad() {
  Value *sum = z;
  for (unsigned index = 0; index < 4; ++index) {
    Value *reference = byteOf(b.bitcast(x, ScalarKind::U32), index);
    Value *source = byteOf(b.bitcast(y, ScalarKind::U32), index);
    Value *distance =
        b.bitcast(op(Op::Abs, b.bitcast(b.sub(reference, source), ScalarKind::I32)), type->scalar);
    sum = b.add(sum, b.select(with(Op::Equal, reference, 0), number(0), distance));
  }
  return sum;
}

Value *Expander::narrowBitOp() {
  if (instruction.op == Op::FirstBitHigh)
    return op(Op::FirstBitHigh, b.convert(x, x->type->isSigned() ? ScalarKind::I32 : ScalarKind::U32));
  Value *result = op(instruction.op, b.convert(b.bitcast(x, ScalarKind::U16), ScalarKind::U32));
  return instruction.op == Op::ReverseBits ? b.convert(with(Op::Shr, result, 16), type->scalar) : result;
}

Value *Expander::wideBitOp() {
  Value *source = x;
  if (instruction.op == Op::FirstBitHigh && x->type->isSigned())
    source = op(Op::Xor, x, with(Op::Shr, x, 63));
  source = b.bitcast(source, ScalarKind::U64);
  Value *low = op(instruction.op, b.convert(source, ScalarKind::U32));
  Value *high = op(instruction.op, b.convert(with(Op::Shr, source, 32), ScalarKind::U32));
  // "No bit" is all ones, which setting bit 5 leaves as it is.
  switch (instruction.op) {
  case Op::CountBits: return b.add(low, high);
  case Op::FirstBitLow: return op(Op::Min, low, with(Op::Or, high, 32));
  case Op::FirstBitHigh: {
    Value *upper = b.bitcast(with(Op::Or, high, 32), ScalarKind::I32);
    return b.bitcast(op(Op::Max, upper, b.bitcast(low, ScalarKind::I32)), ScalarKind::U32);
  }
  default: {
    Value *upper = with(Op::Shl, b.convert(low, ScalarKind::U64), 32);
    return b.bitcast(op(Op::Or, upper, b.convert(high, ScalarKind::U64)), type->scalar);
  }
  }
}

Value *Expander::bits() {
  switch (instruction.op) {
  case Op::CountBits:
  case Op::ReverseBits:
  case Op::FirstBitLow:
  case Op::FirstBitHigh: {
    unsigned width = bitWidth(x->type->scalar);
    return width == 16 ? narrowBitOp() : width == 64 ? wideBitOp() : nullptr;
  }
  case Op::Dot4Add: {
    Value *left = b.bitcast(x, type->scalar), *right = b.bitcast(y, type->scalar), *sum = z;
    for (unsigned index = 0; index < 4; ++index) {
      Value *byte = byteOf(left, index);
      sum = b.add(sum, b.mul(byte, byteOf(right, index)));
    }
    return sum;
  }
  case Op::Unpack8: {
    Value *word = b.bitcast(x, type->isSigned() ? ScalarKind::I32 : ScalarKind::U32);
    return b.convert(b.vector({byteOf(word, 0), byteOf(word, 1), byteOf(word, 2), byteOf(word, 3)}),
                     type->scalar);
  }
  case Op::Pack8: return pack8();
  case Op::Msad: return msad();
  default: return indexing();
  }
}

Value *Expander::indexing() {
  if (instruction.op != Op::Insert && instruction.op != Op::InsertDynamic &&
      instruction.op != Op::ExtractDynamic)
    return nullptr;
  Values parts = b.parts(x);
  if (instruction.op == Op::ExtractDynamic) {
    Value *picked = parts[0];
    for (unsigned index = 1; index < parts.size(); ++index)
      picked = b.select(with(Op::Equal, y, index), parts[index], picked);
    return picked;
  }
  if (instruction.op == Op::Insert)
    parts[instruction.imm] = y;
  else
    for (unsigned index = 0; index < parts.size(); ++index)
      parts[index] = b.select(with(Op::Equal, z, index), y, parts[index]);
  return b.construct(type, parts);
}

} // namespace

Value *expand(Builder &builder, const Prototype &instruction) {
  if (instruction.operands.empty())
    return nullptr;
  uint8_t outerFlags = builder.flags;
  builder.flags |= instruction.flags & FlagPrecise;
  Value *result = Expander(builder, instruction).arithmetic();
  builder.flags = outerFlags;
  return result;
}

Value *splitByPart(Builder &builder, const Prototype &instruction) {
  llvm::StringRef letters = opInfo(instruction.op).operandLetters();
  Values parts;
  for (unsigned index = 0; index < instruction.type->count; ++index) {
    Values operands(instruction.operands);
    for (unsigned position = 0; position < operands.size(); ++position)
      if (instruction.op == Op::Select || isOperatingLetter(letters[position]))
        operands[position] = builder.extract(operands[position], index);
    Prototype part = instruction;
    part.type = instruction.type->part(index);
    part.operands = operands;
    parts.push_back(builder.emit(part));
  }
  return builder.construct(instruction.type, parts);
}

} // namespace hlslc::ir
