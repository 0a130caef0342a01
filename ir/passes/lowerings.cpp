#include "ir/passes/lowerings.h"

#include "ir/evaluate/expand.h"
#include "ir/passes/analysis/regions.h"
#include "ir/passes/rewrite/folding_builder.h"

namespace hlslc::ir {
namespace {

bool refuseAll(Op) { return false; }

Value *expandUnlessNative(Builder &builder, const Prototype &prototype,
                          llvm::function_ref<bool(const Prototype &)> isNative) {
  constexpr OpSet Expandable = ComputingOps | OpSet{Op::Insert, Op::ExtractDynamic, Op::InsertDynamic};
  if (!Expandable.contains(prototype.op))
    return nullptr;
  // A step within a precise op is precise too.
  Prototype asMade = prototype;
  asMade.flags |= builder.flags;
  return isNative(asMade) ? nullptr : expand(builder, prototype);
}

/// Lowerings may move the builder anywhere, so it reuses values only just before the instruction being
/// lowered.
class LoweringBuilder : public FoldingBuilder {
public:
  using Lowering = llvm::function_ref<Value *(Builder &, const Prototype &)>;

  /// `lowerNew` is offered each instruction that is about to be made.
  explicit LoweringBuilder(Module &module, Lowering lowerNew = nullptr)
      : FoldingBuilder(module, FoldOptions::of(module, refuseAll)), lowerNew(lowerNew) {}

  Value *emit(const Prototype &prototype) override {
    reusesValues = position().before == current;
    if (!lowerNew)
      return FoldingBuilder::emit(prototype);
    if (Value *folded = fold(prototype))
      return folded;
    Value *lowered = lowerNew(*this, prototype);
    return lowered ? lowered : emitUnfolded(prototype);
  }

  void run(Function &function, const OpSet &ops, llvm::function_ref<Value *(Builder &, Value *)> lower) {
    forEachInstruction(function.body, [&](Value *instruction) {
      forwardOperands(instruction);
      if (!ops.contains(instruction->op))
        return;
      current = instruction;
      insertBefore(instruction);
      loc = instruction->loc;
      flags = instruction->flags & FlagPrecise;
      if (Value *lowered = lower(*this, instruction); lowered && lowered != instruction)
        replace(instruction, lowered);
    });
  }

  /// Offers `lowerNew` the existing instructions too, after folding them with their new operands.
  /// Constructs and terminators go to `lowerControl` instead.
  void runToFixedPoint(Function &function, llvm::function_ref<void(Value *)> lowerControl = nullptr) {
    expect(function.sizeHint);
    run(function, OpSet::all(), [&](Builder &, Value *instruction) -> Value * {
      if (isControl(instruction->effect())) {
        if (lowerControl)
          lowerControl(instruction);
        return nullptr;
      }
      Prototype prototype = Prototype::of(instruction, instruction->operands);
      Value *folded = fold(prototype);
      return folded ? folded : lowerNew(*this, prototype);
    });
  }

private:
  Lowering lowerNew;
  Value *current = nullptr;
};

} // namespace

void rewrite(Module &module, Function &function, llvm::function_ref<Value *(Builder &, Value *)> lower) {
  LoweringBuilder(module).run(function, OpSet::all(), lower);
}

void rewrite(Module &module, Function &function, const OpSet &ops,
             llvm::function_ref<Value *(Builder &, Value *)> lower) {
  if (module.mayHave(ops))
    LoweringBuilder(module).run(function, ops, lower);
}

void expandOps(Module &module, Function &function, llvm::function_ref<bool(const Prototype &)> isNative) {
  auto lower = [&](Builder &builder, const Prototype &prototype) {
    return expandUnlessNative(builder, prototype, isNative);
  };
  LoweringBuilder(module, lower).runToFixedPoint(function);
}

void scalarize(Module &module, Function &function, llvm::function_ref<bool(const Prototype &)> isNative) {
  auto lower = [&](Builder &builder, const Prototype &prototype) {
    if (Value *expanded = isNative ? expandUnlessNative(builder, prototype, isNative) : nullptr)
      return expanded;
    bool splits = prototype.op == Op::Select || isComponentwise(prototype.op);
    splits &= !(prototype.type->isLongVector() && isNative && isNative(prototype));
    return splits && prototype.type->isComposite() ? splitByPart(builder, prototype) : nullptr;
  };
  LoweringBuilder(module, lower).runToFixedPoint(function, [&](Value *instruction) {
    splitMerges(module, instruction, [&](const Type *type) {
      return type->isLongVector() ? !isNative : type->isVector() || type->isMatrix();
    });
  });
}

} // namespace hlslc::ir
