#include "ir/core/debug_info.h"
#include "ir/core/globals.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/STLExtras.h>

#include <array>
#include <bit>

namespace hlslc::ir {

static constexpr std::array<bool, OpCount> ComponentwiseOps = [] {
  std::array<bool, OpCount> table = {};
  for (unsigned op = 0; op < OpCount; ++op) {
    std::string_view signature(OpTable[op].signature.data(), OpTable[op].signature.size());
    table[op] =
        signature.find_first_of("FINBA") != signature.npos && signature.find_first_of("S=") == signature.npos;
  }
  return table;
}();

bool isComponentwise(Op op) { return ComponentwiseOps[static_cast<unsigned>(op)]; }

int64_t Value::intValue() const {
  assert(op == Op::Constant);
  return isSigned(type->scalar) ? llvm::SignExtend64(bits, bitWidth(type->scalar))
                                : static_cast<int64_t>(bits);
}

double Value::floatValue() const {
  assert(op == Op::Constant && type->isFloat());
  if (type->scalar == ScalarKind::F16)
    return llvm::APFloat(llvm::APFloat::IEEEhalf(), llvm::APInt(16, bits)).convertToDouble();
  if (type->scalar == ScalarKind::F64)
    return std::bit_cast<double>(bits);
  return std::bit_cast<float>(static_cast<uint32_t>(bits));
}

Global *Value::asGlobal() { return op == Op::Global ? static_cast<Global *>(this) : nullptr; }

const Global *Value::asGlobal() const {
  return op == Op::Global ? static_cast<const Global *>(this) : nullptr;
}

void Region::insert(Value *value, Value *position) {
  value->parent = this;
  value->next = position;
  value->previous = position ? position->previous : last;
  (value->previous ? value->previous->next : first) = value;
  (position ? position->previous : last) = value;
  // The records may be about the variable itself.
  if (recordsAt(position) && value->op != Op::Var)
    debug->moveToFront(recordsAt(position), value->records);
}

void Region::remove(Value *value) {
  assert(value->parent == this);
  (value->previous ? value->previous->next : first) = value->next;
  (value->next ? value->next->previous : last) = value->previous;
  value->parent = nullptr;
  if (value->records)
    debug->moveToFront(value->records, recordsAt(value->next));
}

llvm::MutableArrayRef<Value *> exitValues(const Value *terminator) {
  if (terminator->op == Op::NextIf)
    return terminator->operands.drop_front(1 + terminator->target->body().params.size());
  return terminator->op == Op::Exit ? terminator->operands : llvm::MutableArrayRef<Value *>();
}

llvm::MutableArrayRef<Value *> nextValues(const Value *terminator) {
  if (terminator->op == Op::NextIf)
    return terminator->operands.slice(1, terminator->target->body().params.size());
  return terminator->op == Op::Next ? terminator->operands : llvm::MutableArrayRef<Value *>();
}

Value *splatValue(Value *value) {
  if (value->type->isScalar())
    return value;
  bool listsParts = value->op == Op::Construct || value->op == Op::ConstantComposite;
  if (!listsParts || !value->type->isNumeric() || !llvm::all_equal(value->operands))
    return nullptr;
  return splatValue(value->operand(0));
}

} // namespace hlslc::ir
