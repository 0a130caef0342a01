#pragma once

#include "ir/core/value_map.h"
#include "ir/passes/passes.h"

namespace hlslc::ir {

/// Copies code through a folding builder, which must be appending to a region. It inlines calls, and copies
/// only the arm that a constant picks. A value from outside the copied code stands for itself. The code's
/// debug records must be settled.
class Cloner {
public:
  explicit Cloner(PassContext &context) : builder(context.module, context.folding), context(context) {}

  FoldingBuilder builder;
  /// Asked about each call with its copied arguments. Without this, every call stays.
  llvm::function_ref<bool(const Value &call, llvm::ArrayRef<Value *> arguments)> shouldInline;
  /// For code that has no scope of its own.
  DebugId defaultScope = 0;

  /// Copies the region's instructions, and its terminator, to the builder's position.
  void cloneInstructions(const Region &region);

  /// Copies up to `iterations` turns of `loop`, one after another, into a Block that stands for it.
  Construct *unroll(Construct &loop, uint64_t iterations);

private:
  struct Mapping {
    Value *copy = nullptr;
    Construct *continueBlock = nullptr; ///< Of a loop that is being unrolled: what Continue exits.
    Value *firstExit = nullptr;         ///< Of a new block.
    bool isExitedTwice = false;
  };

  Value *mapped(Value *value);
  Values mapped(llvm::ArrayRef<Value *> values);
  DebugId mappedScope(DebugId scope);
  SourceLoc mapped(SourceLoc loc);
  void cloneRecords(llvm::ArrayRef<DebugRecord> records);
  void bind(llvm::ArrayRef<Value *> originals, llvm::ArrayRef<Value *> copies);
  /// Each of these returns whether control can go on afterwards.
  bool cloneConstruct(Construct &construct);
  bool cloneCall(Value &call, llvm::ArrayRef<Value *> arguments);
  bool cloneLatch(Construct &loop, Construct *whole, Values &arguments);
  void cloneTerminator(Value &terminator);
  void exitTo(Construct *block, llvm::ArrayRef<Value *> values);
  /// Runs `emitBody`, which may exit the block that it is given, and gives the values that it exits with. The
  /// block is only kept if more than the last instruction exits it.
  std::optional<Values> emitInBlock(llvm::function_ref<void(Construct *)> emitBody);

  PassContext &context;
  ValueMap<Mapping> mappings;
  llvm::SmallVector<Construct *> spareBlocks; ///< Those that were not kept.
  Construct *returnBlock = nullptr;           ///< What Return exits, in an inlined function.
  const Function *inlined = nullptr;
  SourceLoc inlinedAt;
  /// The parameters of the functions being inlined that live in their callers' memory.
  DebugRecords borrowers;
};

} // namespace hlslc::ir
