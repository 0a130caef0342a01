// Whether a sum is fused depends on its own operands alone, and never on what else uses them. Two shaders
// that compute a position by one expression then round it alike. Of two products the second is fused, so
// that `sum += a[i] * b[i]` rounds the same whether or not its loop is unrolled.
#include "backends/dxil/lower/lowerings.h"
#include "ir/core/value_map.h"

namespace hlslc::dxil {
namespace {

bool mayFuse(const ir::Value *instruction) {
  return instruction->type->isFloat() && instruction->type->scalar != ir::ScalarKind::F64 &&
         !instruction->has(ir::FlagPrecise);
}

/// Turns a sum into a Mad if operand `side` is a product, which it then gives. A difference also needs a
/// constant to take the sign.
ir::Value *fuse(ir::Module &module, ir::Value *sum, unsigned side) {
  ir::Value *product = sum->operand(side);
  if (!product->is(ir::Op::Mul) || !mayFuse(product))
    return nullptr;
  ir::Value *operands[] = {product->operand(0), product->operand(1), sum->operand(1 - side)};
  if (sum->is(ir::Op::Sub)) {
    ir::Value *&negated = operands[side == 0 ? 2 : operands[0]->isConstant() ? 0 : 1];
    if (!negated->is(ir::Op::Constant))
      return nullptr;
    negated = module.number(negated->type, -negated->floatValue());
  }
  module.changeOp(sum, ir::Op::Mad);
  module.setOperands(sum, operands);
  return product;
}

} // namespace

void fuseMultiplyAdds(const Translation &translation) {
  ir::Module &module = translation.module;
  if (module.options.ieeeStrict || !module.mayHave({ir::Op::Mul}))
    return;
  ir::ValueMap<uint8_t> isStillUsed;
  for (const ir::Function *function : module.functions)
    ir::forEachInstruction(function->body, [&](ir::Value *instruction) {
      if ((instruction->is(ir::Op::Add) || instruction->is(ir::Op::Sub)) && mayFuse(instruction))
        if (ir::Value *product = fuse(module, instruction, 1);
            product || (product = fuse(module, instruction, 0)))
          isStillUsed.numberOf(product);
      for (ir::Value *operand : instruction->operands)
        if (operand->is(ir::Op::Mul))
          isStillUsed[operand] = true;
    });
  for (uint32_t number = 0; number < isStillUsed.size(); ++number)
    if (ir::Value *product = isStillUsed.key(number); !isStillUsed.item(number))
      product->parent->remove(product);
}

} // namespace hlslc::dxil
