#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/lower/lowerings.h"
#include "ir/core/value_map.h"

#include <bit>

namespace hlslc::dxil {
namespace {

constexpr unsigned loadMaskOperand = 3, biasFromEnd = 2;
/// The validator's range for a constant mip bias. The hardware clamps any other to it.
constexpr double leastBias = -16, mostBias = 15.99;

class Finisher {
public:
  explicit Finisher(ir::Module &module) : module(module) {}

  void run(ir::Function &function) {
    ir::forEachInstruction(function.body, [&](ir::Value *instruction) {
      for (ir::Value *operand : instruction->operands)
        if (operand->is(ir::Op::Mul))
          ++productUses[operand];
      if (instruction->is(ir::Op::Extract) && isCallOf(instruction->operand(0), Op::RawBufferLoad))
        extracted[instruction->operand(0)] |= 1 << instruction->imm;
    });
    ir::forEachInstruction(function.body, [&](ir::Value *instruction) { finish(instruction); });
  }

private:
  void finish(ir::Value *instruction) {
    ir::forwardOperands(instruction);
    llvm::MutableArrayRef<ir::Value *> operands = instruction->operands;
    if (isCallOf(instruction, Op::RawBufferLoad)) {
      operands[loadMaskOperand] = module.uint32(std::bit_ceil(extracted.lookup(instruction) + 1u) - 1 | 1);
    } else if (isCallOf(instruction, Op::SampleBias) || isCallOf(instruction, Op::SampleCmpBias)) {
      if (ir::Value *&bias = operands[operands.size() - biasFromEnd]; bias->isConstant())
        bias = module.number(bias->type, std::clamp(bias->floatValue(), leastBias, mostBias));
    } else if (instruction->is(ir::Op::Add) || instruction->is(ir::Op::Sub)) {
      if (mayFuse(instruction) && !fuse(instruction, 0))
        fuse(instruction, 1);
    } else if (instruction->is(ir::Op::Div) && instruction->type->isInteger() && isZeroOrUndef(operands[1])) {
      // What Direct3D's division gives.
      instruction->replacement = module.constant(instruction->type, UINT64_MAX);
      instruction->parent->remove(instruction);
    } else if ((instruction->is(ir::Op::Shl) || instruction->is(ir::Op::Shr)) &&
               ir::isMinPrecision(instruction->type->scalar)) {
      narrowShiftCount(instruction);
    } else if (instruction->is(ir::Op::Element) && operands[1]->isConstant() &&
               operands[1]->bits >= operands[0]->type->element->count) {
      operands[1] = module.uint32(0);
    }
  }

  /// A minimum-precision value has 16 bits here, and a longer shift is undefined.
  void narrowShiftCount(ir::Value *shift) {
    constexpr uint64_t mask = 15;
    ir::Value *&count = shift->operands[1];
    if (count->isConstant()) {
      count = module.constant(count->type, count->bits & mask);
      return;
    }
    ir::Builder builder(module);
    builder.insertBefore(shift);
    count = builder.op(ir::Op::And, {count, module.constant(count->type, mask)});
  }

  static bool isZeroOrUndef(const ir::Value *value) {
    return value->is(ir::Op::Undef) || (value->is(ir::Op::Constant) && value->bits == 0);
  }

  bool mayFuse(const ir::Value *instruction) const {
    return instruction->type->isFloat() && instruction->type->scalar != ir::ScalarKind::F64 &&
           !instruction->has(ir::FlagPrecise) && module.options.optimizationLevel > 0 &&
           !module.options.ieeeStrict;
  }

  /// Turns a sum into a Mad if operand `side` is a product, whatever else uses that. A difference also
  /// needs a constant to take the sign.
  bool fuse(ir::Value *sum, unsigned side) {
    ir::Value *product = sum->operand(side);
    if (!product->is(ir::Op::Mul) || !mayFuse(product))
      return false;
    ir::Value *operands[] = {product->operand(0), product->operand(1), sum->operand(1 - side)};
    if (sum->is(ir::Op::Sub)) {
      ir::Value *&negated = operands[side == 0 ? 2 : operands[0]->isConstant() ? 0 : 1];
      if (!negated->isConstant())
        return false;
      negated = module.number(negated->type, -negated->floatValue());
    }
    module.changeOp(sum, ir::Op::Mad);
    module.setOperands(sum, operands);
    if (--productUses[product] == 0)
      product->parent->remove(product);
    return true;
  }

  ir::Module &module;
  ir::ValueMap<uint32_t> productUses;
  /// For each raw load, a bit for each component that is taken from it.
  ir::ValueMap<uint8_t> extracted;
};

} // namespace

void finishInstructions(const Context &context, ir::Function &function) {
  Finisher(context.module).run(function);
}

} // namespace hlslc::dxil
