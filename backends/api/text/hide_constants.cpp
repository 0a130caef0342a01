// A shading language evaluates constant expressions when it reads a shader, and those of specialisation
// constants when it makes a pipeline. An index out of range is then an error, even in code that never runs.
// In WGSL, so are overflow and division by zero.
#include "backends/api/text/lowerings.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::text {
namespace {

using namespace ir;

bool hasComponent(const Value *value, llvm::function_ref<bool(uint64_t bits)> isRefused) {
  if (value->is(Op::ConstantComposite))
    return llvm::any_of(value->operands, [&](const Value *part) { return hasComponent(part, isRefused); });
  return value->is(Op::Undef) ? isRefused(0) : value->is(Op::Constant) && isRefused(value->bits);
}

/// Whether a constant is an error as the second operand, whatever the first is.
bool refusesSecond(const Value *instruction) {
  if (instruction->is(Op::Div) || instruction->is(Op::Rem))
    return instruction->type->isInteger() &&
           hasComponent(instruction->operand(1), [](uint64_t bits) { return bits == 0; });
  if (instruction->is(Op::Shl) || instruction->is(Op::Shr))
    return hasComponent(instruction->operand(1), [](uint64_t bits) { return bits >= 32; });
  if (instruction->is(Op::Handle))
    return false;
  const Type *whole = instruction->operand(0)->type;
  const uint32_t count = (whole->isRef() ? whole->element : whole)->count;
  // Compilers take a larger index into an array of no fixed length for a negative one.
  return hasComponent(instruction->operand(1),
                      [&](uint64_t bits) { return bits >= (count ? count : INT32_MAX); });
}

class ConstantHider {
public:
  ConstantHider(Module &module, ConstantChecks checks)
      : builder(module), checksArithmetic(checks == ConstantChecks::All) {}

  void visit(Value *instruction) {
    builder.insertBefore(instruction);
    builder.loc = instruction->loc;
    constexpr OpSet Indexing = {Op::Element, Op::ExtractDynamic, Op::Handle},
                    Arithmetic = {Op::Div, Op::Rem, Op::Shl, Op::Shr};
    if ((Indexing.contains(instruction->op) || (checksArithmetic && Arithmetic.contains(instruction->op))) &&
        (refusesSecond(instruction) || early.contains(instruction->operand(1))))
      hide(instruction, 1);
    if (instruction->operands.empty() ||
        !llvm::all_of(instruction->operands, [&](Value *operand) { return isEarly(operand); }))
      return;
    const bool computes = ComputingOps.contains(instruction->op) ||
                          (instruction->is(Op::Target) && instruction->effect() == Effect::Pure);
    const bool cannotFail = instruction->type->isBool() || instruction->is(Op::Select);
    if (checksArithmetic && computes && !cannotFail)
      hide(instruction, 0);
    else if (isStateless(instruction->effect()) || instruction->is(Op::Load))
      early.insert(instruction);
  }

private:
  bool isEarly(Value *value) const {
    const Global *global = value->asGlobal();
    return global ? global->isConstant || global->space() == Space::SpecConstant
                  : value->isLiteral() || early.contains(value);
  }

  void hide(Value *instruction, unsigned operand) {
    Value *&constant = instruction->operands[operand];
    constant = builder.targetOp(OpCopy, Effect::Pure, constant->type, {constant});
  }

  Builder builder;
  const bool checksArithmetic;
  /// The instructions whose values are known before the shader runs.
  llvm::DenseSet<const Value *> early;
};

} // namespace

void hideConstants(Module &module, Function &function, ConstantChecks checks) {
  ConstantHider hider(module, checks);
  forEachInstruction(function.body, [&](Value *instruction) { hider.visit(instruction); });
}

} // namespace hlslc::text
