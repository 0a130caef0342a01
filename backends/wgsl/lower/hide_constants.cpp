// WGSL evaluates constant expressions when it reads a shader, and those of overrides when it makes a
// pipeline. Overflow, division by zero and an index out of range are then errors, even in code that never
// runs.
#include "backends/api/text/literals.h"
#include "backends/wgsl/lower/lowerings.h"
#include "ir/core/address.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::wgsl {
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
  if (!instruction->is(Op::Element) && !instruction->is(Op::ExtractDynamic))
    return false;
  const Type *whole = instruction->operand(0)->type;
  const uint32_t count = (whole->isRef() ? whole->element : whole)->count;
  return count != 0 && hasComponent(instruction->operand(1), [&](uint64_t bits) { return bits >= count; });
}

class ConstantHider {
public:
  explicit ConstantHider(Module &module) : builder(module) {}

  void visit(Value *instruction) {
    builder.insertBefore(instruction);
    builder.loc = instruction->loc;
    constexpr OpSet ChecksSecond = {Op::Div, Op::Rem, Op::Shl, Op::Shr, Op::Element, Op::ExtractDynamic};
    if (ChecksSecond.contains(instruction->op) &&
        (refusesSecond(instruction) || early.contains(instruction->operand(1))))
      hide(instruction, 1);
    if (instruction->operands.empty() ||
        !llvm::all_of(instruction->operands, [&](Value *operand) { return isEarly(operand); }))
      return;
    const bool computes = ComputingOps.contains(instruction->op) ||
                          (instruction->is(Op::Target) && instruction->effect() == Effect::Pure);
    const bool cannotFail = instruction->type->isBool() || instruction->is(Op::Select);
    if (computes && !cannotFail)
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
    instruction->operands[operand] = hideConstant(builder, instruction->operand(operand));
  }

  Builder builder;
  /// The instructions whose values WGSL knows before the shader runs.
  llvm::DenseSet<const Value *> early;
};

} // namespace

void hideConstants(Compilation &compilation, Function &function) {
  // A table that holds an infinity or a NaN has to be filled when the shader starts.
  for (Global *global : compilation.module.globals)
    global->isConstant &= !global->initializer || text::isFiniteConstant(global->initializer);
  ConstantHider hider(compilation.module);
  forEachInstruction(function.body, [&](Value *instruction) { hider.visit(instruction); });
}

} // namespace hlslc::wgsl
