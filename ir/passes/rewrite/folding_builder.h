#pragma once

#include "ir/core/builder.h"
#include "ir/support/reuse_table.h"

namespace hlslc::ir {

struct FoldOptions {
  /// Allows rewrites that change a float result, on instructions that are not Precise. It must stay off until
  /// `precise` has been propagated.
  bool inexact = false;
  /// The ops beyond the basic ones (see `simplify`) that a rewrite may introduce. Null allows them all.
  llvm::function_ref<bool(Op)> canEmit = nullptr;
};

/// A builder that evaluates constants, applies the rewrite rules, and reuses an equal value that is in scope.
/// It must be moved through a function in program order.
class FoldingBuilder : public Builder {
public:
  FoldingBuilder(Module &module, FoldOptions options) : Builder(module), options(options) {}

  using Builder::emit;
  Value *emit(const Prototype &prototype) override;

  /// Treats an existing instruction as if it were being emitted where it stands. Gives the instruction
  /// itself, or what should replace it.
  Value *revisit(Value *instruction);

  /// Whether this is a read whose result cannot change while the shader runs.
  static bool isInvariantRead(const Prototype &prototype);

  /// The instruction just before the insertion point, or null.
  Value *lastEmitted() const { return position().before ? position().before->previous : region().last; }

  const FoldOptions options;

protected:
  /// The two halves of `emit`. The first gives null if no rule applies.
  Value *fold(const Prototype &prototype);
  Value *emitUnfolded(const Prototype &prototype);

  /// Off while instructions are not being made in program order.
  bool reusesValues = true;

private:
  Value **findSlot(const Prototype &prototype);
  bool makeVisible(Value *earlier);

  ReuseTable<Value> earlierValues;
};

inline bool isInvariantLoad(const Value *value) {
  return value->op == Op::Load && FoldingBuilder::isInvariantRead(Prototype::of(value, value->operands));
}

// The rules. Each gives what replaces the instruction, or null.
Value *foldArithmetic(FoldingBuilder &builder, const Prototype &instruction);
Value *foldLogic(FoldingBuilder &builder, const Prototype &instruction);
Value *foldComposite(FoldingBuilder &builder, const Prototype &instruction);
Value *foldMemory(FoldingBuilder &builder, const Prototype &instruction);

} // namespace hlslc::ir
