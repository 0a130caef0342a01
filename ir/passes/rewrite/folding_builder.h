#pragma once

#include "ir/core/builder.h"
#include "ir/support/reuse_table.h"

#include <llvm/ADT/SmallPtrSet.h>

namespace hlslc::ir {

/// What folding and `simplify` may do beyond what legal code needs.
enum Optimization : uint8_t {
  ApplyRules = 1,
  MergeValues = 2,
  ForwardLoads = 4, ///< Needs MergeValues, so that equal refs are one value.
  UseKnownConditions = 8,
  NestGuards = 16,
  FlattenBranches = 32,
  AllOptimizations = 63,
};

struct FoldOptions {
  uint8_t optimizations = 0;
  /// Any float may yet turn out to be precise. So none is approximated, and none is merged with an equal one,
  /// which could make it precise for the other's sake.
  bool awaitsPrecise = false;
  /// The ops beyond the basic ones (see `simplify`) that a rewrite may introduce. Null allows them all.
  llvm::function_ref<bool(Op)> canEmit = nullptr;

  /// What the module's optimisation level asks for.
  static FoldOptions of(const Module &module, llvm::function_ref<bool(Op)> canEmit = nullptr) {
    return {module.options.optimizationLevel > 0 ? AllOptimizations : Optimization{}, false, canEmit};
  }
  bool has(Optimization wanted) const { return (optimizations & wanted) != 0; }
  bool allows(Op op) const;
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

  /// About how many instructions it will see.
  void expect(size_t instructions) {
    if (options.has(MergeValues))
      earlierValues.expect(instructions);
  }

  /// Tells `revisit` that the walk enters or leaves a loop. It shares only a few reads across one, as each
  /// takes registers all through it.
  void passLoopBoundary();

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
  bool mayMerge(const Prototype &prototype) const;
  Value **findSlot(const Prototype &prototype);
  bool makeVisible(Value *earlier);
  bool shareRead(Value *earlier, const Value &again);

  ReuseTable<Value> earlierValues;
  llvm::SmallPtrSet<const Value *, 16> recentReads; ///< Those within constructs that may move out of them.
};

// Each gives what replaces the instruction, or null.
Value *foldComposite(FoldingBuilder &builder, const Prototype &instruction);
Value *foldMemory(FoldingBuilder &builder, const Prototype &instruction);

} // namespace hlslc::ir
