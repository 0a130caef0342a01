#include "ir/passes/lowerings.h"

#include "ir/passes/expand.h"
#include "ir/passes/folding_builder.h"
#include "ir/passes/regions.h"

namespace hlslc::ir {
namespace {

bool refuseAll(Op) { return false; }

/// Lowerings may move the builder anywhere, so it reuses values only just before the instruction being
/// lowered.
class LoweringBuilder : public FoldingBuilder {
public:
  using Lowering = llvm::function_ref<Value *(Builder &, const Prototype &)>;

  /// `lowerNew` is offered each instruction that is about to be made.
  explicit LoweringBuilder(Module &module, Lowering lowerNew = nullptr)
      : FoldingBuilder(module, {module.options.optimizationLevel > 0, refuseAll}), lowerNew(lowerNew) {}

  Value *emit(const Prototype &prototype) override {
    reusesValues = position().before == current;
    if (!lowerNew)
      return FoldingBuilder::emit(prototype);
    if (Value *folded = fold(prototype))
      return folded;
    Value *lowered = lowerNew(*this, prototype);
    return lowered ? lowered : emitUnfolded(prototype);
  }

  void run(Function &function, llvm::function_ref<Value *(Builder &, Value *)> lower) {
    forEachInstruction(function.body, [&](Value *instruction) {
      forwardOperands(instruction);
      current = instruction;
      insertBefore(instruction);
      loc = instruction->loc;
      flags = instruction->flags & FlagPrecise;
      if (Value *lowered = lower(*this, instruction); lowered && lowered != instruction)
        replace(instruction, lowered);
    });
  }

  /// Offers `lowerNew` the existing instructions too, after folding them with their new operands.
  void runToFixedPoint(Function &function) {
    run(function, [&](Builder &, Value *instruction) -> Value * {
      Prototype prototype = Prototype::of(instruction, instruction->operands);
      if (instruction->effect() >= Effect::Structure)
        return nullptr;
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
  LoweringBuilder(module).run(function, lower);
}

void expandOps(Module &module, Function &function, llvm::function_ref<bool(const Prototype &)> isNative) {
  auto lower = [&](Builder &builder, const Prototype &prototype) {
    bool mayExpand = prototype.op >= Op::Add
                         ? prototype.op <= Op::Msad
                         : prototype.op >= Op::Insert && prototype.op <= Op::InsertDynamic;
    return mayExpand && !isNative(prototype) ? expand(builder, prototype) : nullptr;
  };
  LoweringBuilder(module, lower).runToFixedPoint(function);
}

void scalarize(Module &module, Function &function) {
  splitMerges(module, function, [](const Type *type) { return type->isVector() || type->isMatrix(); });
  auto lower = [](Builder &builder, const Prototype &prototype) {
    bool splits = prototype.op == Op::Select || isComponentwise(prototype.op);
    return splits && prototype.type->isComposite() ? splitByPart(builder, prototype) : nullptr;
  };
  LoweringBuilder(module, lower).runToFixedPoint(function);
}

} // namespace hlslc::ir
