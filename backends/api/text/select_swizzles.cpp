// The IR spells every swizzle, splat and partial write as a Construct of Extracts.
#include "backends/api/text/lowerings.h"
#include "ir/passes/optimize.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::text {
namespace {

using namespace ir;

/// The vector that `component` was taken from, or null.
Value *vectorBehind(const Value *component) {
  return component->is(Op::Extract) && component->operand(0)->type->isVector() ? component->operand(0)
                                                                               : nullptr;
}

/// One value for components that all come from `source`.
Value *swizzleOf(Builder &builder, Value *source, llvm::ArrayRef<Value *> components) {
  uint64_t picks = 0;
  bool isWhole = components.size() == source->type->count;
  for (auto [index, component] : llvm::enumerate(components)) {
    picks |= uint64_t{component->imm} << 2 * index;
    isWhole &= component->imm == index;
  }
  return isWhole ? source
                 : builder.targetOp(OpSwizzle, Effect::Pure,
                                    builder.module.vectorType(source->type->scalar, components.size()),
                                    {source}, picks);
}

/// What replaces the Construct of a vector, or null.
Value *shorterForm(Builder &builder, Value *vector) {
  if (llvm::all_equal(vector->operands))
    return builder.targetOp(OpSplat, Effect::Pure, vector->type, {vector->operand(0)});
  Values parts;
  for (llvm::ArrayRef<Value *> rest = vector->operands; !rest.empty();) {
    Value *source = vectorBehind(rest[0]);
    llvm::ArrayRef<Value *> run =
        rest.take_while([&](Value *next) { return source && vectorBehind(next) == source; });
    parts.push_back(run.size() > 1 ? swizzleOf(builder, source, run) : rest[0]);
    rest = rest.drop_front(std::max<size_t>(run.size(), 1));
  }
  if (parts.size() == vector->operands.size())
    return nullptr;
  return parts.size() == 1 ? parts[0] : builder.targetOp(OpCompose, Effect::Pure, vector->type, parts);
}

} // namespace

void selectSwizzles(Module &module, Function &function) {
  Builder builder(module);
  forEachInstruction(function.body, [&](Value *instruction) {
    forwardOperands(instruction);
    if (!instruction->is(Op::Construct) || !instruction->type->isVector())
      return;
    builder.insertBefore(instruction);
    builder.loc = instruction->loc;
    Value *before = instruction->previous, *shorter = shorterForm(builder, instruction);
    if (!shorter)
      return;
    if (shorter == before || shorter != instruction->previous) {
      instruction->replacement = shorter;
      return instruction->parent->remove(instruction);
    }
    // In place, so that it keeps its name.
    module.changeOp(instruction, Op::Target);
    module.setOperands(instruction, shorter->operands);
    instruction->imm = shorter->imm;
    instruction->bits = shorter->bits;
    instruction->targetEffect = Effect::Pure;
    shorter->parent->remove(shorter);
  });
  removeDeadCode(module, function);
}

} // namespace hlslc::text
