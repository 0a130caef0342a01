#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/lower/forms.h"
#include "backends/dxil/lower/lowerings.h"
#include "ir/passes/analysis/regions.h"

namespace hlslc::dxil {
namespace {

/// The validator's range for a constant mip bias. The hardware clamps any other to it.
constexpr double MinBias = -16, MaxBias = 15.99;
/// A minimum-precision value has 16 bits here, and a longer shift is undefined.
constexpr uint64_t MaxNarrowShift = 15;

ir::Value *&biasOf(const ir::Value *sample) { return sample->operands[sample->operands.size() - 2]; }

bool isAtMost(const ir::Value *value, uint64_t limit) {
  if (value->is(ir::Op::ConstantComposite))
    return llvm::all_of(value->operands, [&](const ir::Value *part) { return isAtMost(part, limit); });
  return value->is(ir::Op::Constant) && value->bits <= limit;
}

/// Gives what replaces the instruction, if anything does.
ir::Value *legalize(ir::Module &module, ir::Value *instruction) {
  // What Direct3D's division gives.
  if (instruction->is(ir::Op::Div) || instruction->is(ir::Op::Rem))
    return module.constant(instruction->type, UINT64_MAX);
  if (instruction->is(ir::Op::Target)) {
    ir::Value *&bias = biasOf(instruction);
    bias = module.number(bias->type, std::clamp(bias->floatValue(), MinBias, MaxBias));
    return nullptr;
  }
  ir::Value *&second = instruction->operands[1];
  if (instruction->is(ir::Op::Element)) {
    second = module.uint32(0);
  } else if (second->is(ir::Op::Constant)) {
    second = module.constant(second->type, second->bits & MaxNarrowShift);
  } else {
    ir::Builder builder(module);
    builder.loc = instruction->loc;
    builder.insertBefore(instruction);
    second = builder.op(ir::Op::And, {second, module.constant(second->type, MaxNarrowShift)});
  }
  return nullptr;
}

} // namespace

bool hasRefusedOperand(const ir::Value *instruction) {
  switch (instruction->op) {
  case ir::Op::Div:
  case ir::Op::Rem:
    return instruction->type->isInteger() &&
           (instruction->operand(1)->is(ir::Op::Undef) || isAtMost(instruction->operand(1), 0));
  case ir::Op::Shl:
  case ir::Op::Shr: {
    const ir::Value *count = instruction->operand(1);
    return ir::isMinPrecision(instruction->type->scalar) &&
           !isAtMost(count->is(ir::Op::And) ? count->operand(1) : count, MaxNarrowShift);
  }
  case ir::Op::Element: {
    const ir::Type *whole = instruction->operand(0)->type;
    return whole->space != ir::Space::Resource && instruction->operand(1)->isConstant() &&
           instruction->operand(1)->bits >= whole->element->count;
  }
  case ir::Op::Target: {
    if (!isCallOf(instruction, Op::SampleBias) && !isCallOf(instruction, Op::SampleCmpBias))
      return false;
    const ir::Value *bias = biasOf(instruction);
    return bias->isConstant() && (bias->floatValue() < MinBias || bias->floatValue() > float(MaxBias));
  }
  default: return false;
  }
}

void legalizeOperands(const Translation &translation) {
  for (const ir::Function *function : translation.module.functions)
    ir::forEachInstruction(function->body, [&](ir::Value *instruction) {
      ir::forwardOperands(instruction);
      if (hasRefusedOperand(instruction))
        if (ir::Value *result = legalize(translation.module, instruction))
          ir::replace(instruction, result);
    });
}

} // namespace hlslc::dxil
