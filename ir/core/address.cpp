#include "ir/core/address.h"

#include <algorithm>
#include <bit>

namespace hlslc::ir {

Values accessPath(Value *ref) {
  Values path;
  for (; isPartRef(ref); ref = ref->operand(0))
    path.push_back(ref);
  std::reverse(path.begin(), path.end());
  return path;
}

const Type *typeOfStep(Builder &builder, Op op, uint32_t imm, const Type *ref) {
  return op == Op::Base ? builder.module.baseRefType(ref, imm) : builder.partRefType(ref, imm);
}

Value *repeatStep(Builder &builder, Value *ref, const Value &step) {
  return step.op == Op::Member ? builder.member(ref, step.imm)
         : step.op == Op::Base ? builder.base(ref, step.imm)
                               : builder.element(ref, step.operand(1));
}

Global *resourceOf(Value *handle) {
  return handle->op == Op::Handle ? handle->operand(0)->asGlobal() : nullptr;
}

static void addTerm(Address &address, Value *index, uint32_t stride) {
  if (index->op == Op::Constant)
    address.constant += static_cast<uint32_t>(index->bits) * stride;
  else
    address.terms.push_back({index, stride});
}

Address addressOf(Value *ref) {
  Address address;
  address.root = rootOf(ref);
  if (address.root->op == Op::RawRef)
    addTerm(address, address.root->operand(1), 1);
  for (Value *step : accessPath(ref)) {
    const Layout *whole = step->operand(0)->type->layout;
    if (step->op == Op::Member)
      address.constant += whole->members[step->imm].offset;
    else if (step->op == Op::Element)
      addTerm(address, step->operand(1), whole->partStride());
    else
      for (uint32_t left = step->imm; left != 0; --left, whole = whole->members[0].layout)
        address.constant += whole->members[0].offset;
  }
  return address;
}

Value *emitOffset(Builder &builder, const Address &address, uint32_t unit) {
  Module &module = builder.module;
  // Whole units and left-over bytes are summed apart, so that the usual case needs no division.
  Value *units = nullptr, *bytes = nullptr;
  auto accumulate = [&](Value *&sum, Value *term, uint32_t factor) {
    if (factor != 1)
      term = builder.mul(term, module.uint32(factor));
    sum = sum ? builder.add(sum, term) : term;
  };
  for (auto [index, stride] : address.terms) {
    if (stride % unit == 0)
      accumulate(units, index, stride / unit);
    else
      accumulate(bytes, index, stride);
  }
  if (bytes) {
    if (address.constant % unit != 0)
      accumulate(bytes, module.uint32(address.constant % unit), 1);
    accumulate(units,
               std::has_single_bit(unit) ? builder.op(Op::Shr, {bytes, module.uint32(std::countr_zero(unit))})
                                         : builder.div(bytes, module.uint32(unit)),
               1);
  }
  if (!units || address.constant >= unit)
    accumulate(units, module.uint32(address.constant / unit), 1);
  return units;
}

static void visitScalars(const Type *type, const Layout *layout, uint32_t start,
                         llvm::function_ref<void(ScalarKind, uint32_t, uint32_t)> visit) {
  if (type->isScalar())
    return visit(type->scalar, start, layout->size);
  if (!type->isComposite() || type->leafCount == 0)
    return;
  for (unsigned index = 0; index < type->count; ++index) {
    if (type->isStruct()) {
      const MemberLayout &member = layout->members[index];
      visitScalars(type->part(index), member.layout, start + member.offset, visit);
      continue;
    }
    uint32_t offset = start + index * layout->partStride();
    if (!type->isMatrix()) {
      visitScalars(type->element, layout->element, offset, visit);
      continue;
    }
    uint32_t size = layout->element->size;
    uint32_t columnStride = layout->orientation == Orientation::RowMajor ? size : layout->stride;
    for (unsigned column = 0; column < type->columns(); ++column)
      visit(type->scalar, offset + column * columnStride, size);
  }
}

void forEachScalar(const Type *type, const Layout *layout,
                   llvm::function_ref<void(ScalarKind, uint32_t, uint32_t)> visit) {
  visitScalars(type, layout, 0, visit);
}

} // namespace hlslc::ir
