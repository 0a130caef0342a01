#include "backends/dxil/lower/buffer_scalars.h"
#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/lower/forms.h"
#include "backends/dxil/lower/lowerings.h"
#include "ir/passes/lowerings.h"

namespace hlslc::dxil {

using ir::ScalarKind;

namespace {

uint32_t atomicCode(ir::AtomicOp op, bool isSigned) {
  switch (op) {
  case ir::AtomicOp::Add: return 0;
  case ir::AtomicOp::And: return 1;
  case ir::AtomicOp::Or: return 2;
  case ir::AtomicOp::Xor: return 3;
  case ir::AtomicOp::Min: return isSigned ? 4 : 6;
  case ir::AtomicOp::Max: return isSigned ? 5 : 7;
  case ir::AtomicOp::Exchange: break;
  }
  return 8;
}

ir::Value *lowerAtomic(const Translation &translation, ir::Builder &builder, ir::Value *instruction) {
  ir::Module &module = builder.module;
  ir::Value *ref = instruction->operand(0);
  ir::Values operands;
  if (ir::Value *root = ir::rootOf(ref); root->is(ir::Op::TexelRef)) {
    if (root != ref)
      translation.error(instruction->loc, "an atomic operation needs a texel with one component");
    operands.push_back(root->operand(0));
    appendPadded(builder, operands, root->operand(1), 3);
  } else {
    ir::Address address = ir::addressOf(ref);
    operands = locate(builder, address, address.constant);
    operands.push_back(module.none());
  }
  ScalarKind kind = instruction->type->scalar, full = fullPrecision(kind);
  ScalarKind bits = ir::unsignedKind(ir::bitWidth(kind));
  for (ir::Value *value : instruction->operands.drop_front())
    operands.push_back(builder.bitcast(builder.convert(value, full), bits));
  bool compares = instruction->is(ir::Op::AtomicCompareExchange);
  if (!compares) {
    auto op = instruction->immAs<ir::AtomicOp>();
    if (ir::isFloat(kind) && op != ir::AtomicOp::Exchange)
      translation.error(instruction->loc, "DXIL has no atomic arithmetic on floats");
    operands.insert(operands.begin() + 1, module.uint32(atomicCode(op, ir::isSigned(kind))));
  }
  ir::Value *old = emitCall(builder, compares ? Op::AtomicCompareExchange : Op::AtomicBinOp, bits, operands);
  return builder.convert(builder.bitcast(old, full), kind);
}

} // namespace

void lowerAtomics(const Translation &translation) {
  rewriteAll(translation, ir::OpSet::of({ir::OpFamily::Atomic}),
             [&](ir::Builder &builder, ir::Value *atomic) {
               return isResourceAtomic(atomic) ? lowerAtomic(translation, builder, atomic) : nullptr;
             });
}

} // namespace hlslc::dxil
