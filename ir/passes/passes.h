// The shared passes. pass_table.cpp names them and gives their contracts, and optimize.cpp orders them.
#pragma once

#include "ir/passes/assign_bindings.h"
#include "ir/passes/optimize.h"
#include "ir/passes/rewrite/folding_builder.h"

namespace hlslc::ir {

/// What the passes of one run share.
struct PassContext {
  Module &module;
  Diagnostics &diagnostics;
  OptimizeOptions options;
  FoldOptions folding;
  const BindingOptions *bindings = nullptr;
  /// If set, the one function that passes work on.
  Function *scope = nullptr;
  /// Set by `orderFunctions`, which also notes whether there is precise code.
  bool isOrdered = false;
  bool hasPrecise = false;
  bool hasAggregateVariables = false;
  /// Set by a pass that promotes a variable or unrolls a loop.
  bool hasProgress = false;
  /// Unmarked loops may be copies of one that was unrolled, so they are unrolled only if they are tiny.
  bool hasUnrolled = false;
  /// An [unroll] could not be done, at least at some time.
  bool hasRolledMarkedLoops = false;

  /// Spends steps of work from the module's meter. If they are not there, it reports that `work` makes the
  /// shader too large, and returns false.
  bool spend(uint64_t steps, SourceLoc loc, llvm::StringRef work);
};

struct SharedPass {
  PassInfo info;
  /// The forms that it cannot work on.
  Forms refuses;
  void (*run)(PassContext &);
};

/// In the order in which `optimize` first runs them.
llvm::ArrayRef<SharedPass> sharedPasses();
/// Null if there is none of that name.
const SharedPass *findSharedPass(llvm::StringRef name);

inline bool isPrecise(const Value &instruction) {
  return instruction.op == Op::Precise || instruction.has(FlagPrecise);
}

/// Whether a link may join this module's code to that of others. See link_marks.cpp.
bool awaitsLink(const PassContext &context);

// Legalising.

/// The functions of entry points, and the exported ones.
std::vector<Function *> rootsOf(const Module &module);

/// Drops the functions that no entry point or export reaches, and lists the others with callees first.
/// Reports recursion.
void orderFunctions(PassContext &context);

/// Reads a copy of an input or of a read-only buffer from the original. An input must be read so to be
/// interpolated, and a buffer may be too large to copy.
void forwardReadOnlyCopies(PassContext &context, Function &function);

/// Turns each Var that is only loaded and stored, with constant array indices, into values. A long vector
/// must also be written at constant indices.
void promoteVariables(PassContext &context, Function &function);

/// Replaces every call to a function that has a body, but those that the target keeps, and drops the
/// functions that are no longer called.
void inlineCalls(PassContext &context);

/// The first step of that. It moves the code of each latch that may end the shader into its loop's body, as a
/// latch is left only through its terminator. Needs callees listed first.
void emptyLatches(Module &module);

/// Marks the statics that nothing writes as constant, and gives each entry function its own Var for the
/// others.
void localizeStatics(PassContext &context);

/// The first step of that. It refuses an exported function that needs a resource to stay in a static.
void checkObjectStatics(PassContext &context);

/// Gives ops that take a whole variable (a call, TraceRay) a copy, if their ref is anything else.
void copyWholeOperands(PassContext &context, Function &function);

/// Splits loads, stores and merges of aggregates into their scalars, vectors and proper matrices.
void splitAggregates(PassContext &context, Function &function);

/// Turns a variable that holds structs into one for each member, within the same arrays.
void splitVariables(PassContext &context, Function &function);
void splitGlobals(PassContext &context);

/// Unrolls the loops of constant trip count that are marked [unroll], or must be unrolled to be legal.
void unrollRequiredLoops(PassContext &context, Function &function);

/// Turns Precise ops and precise outputs into flags on everything that they depend on.
void propagatePrecise(PassContext &context, Function &function);

/// In a debug build, lets go of the values that only variables keep alive, where they would make the shader
/// use another resource or an op that it may not have. Without a target that takes it, ends the debug build.
void limitDebugBuild(PassContext &context);

/// Traces the operand of each Interpolate to its input.
void resolveInterpolation(PassContext &context, Function &function);

/// Traces each handle to its resource: a merge of handles becomes a merge of indices. Turns NonUniform ops
/// into flags.
void resolveHandles(PassContext &context, Function &function);

/// Puts Vars first, replaces undefined operands, marks used resources, drops unused globals, and checks the
/// stage's rules and the size of the code.
void finishModule(PassContext &context);

/// Turns each long vector of a legal module into an array of scalars in memory, and into short vectors where
/// it is computed with.
void splitLongVectors(PassContext &context);
/// Visits what `removeDeadCode` would keep if this were no debug build.
void forEachNeeded(Module &module, Function &function, llvm::function_ref<void(Value *)> visit);

// Optimising.

/// Reads an aggregate variable that is only written whole, before it is read, from where its value came from:
/// memory that does not change meanwhile, a constant table, or the value itself.
void forwardCopies(PassContext &context, Function &function);

/// Reads an array Var whose elements all come from the same elements of read-only memory from there.
void forwardArrayCopies(PassContext &context, Function &function);

/// `unrollRequiredLoops`, and also unrolls those that are small.
void unrollLoops(PassContext &context, Function &function);

/// Turns each array Var in which every scalar only ever gets one constant into a constant table.
void makeTables(PassContext &context, Function &function);

/// Replaces each result, loop parameter and Select that one constant alone can reach, through any number of
/// others.
void propagateConstants(PassContext &context, Function &function);

/// Folds what the ranges of integers decide, and cuts array Vars to the elements that can be reached.
void useRanges(PassContext &context, Function &function);

/// Leaves a direction unnormalised where dividing what is computed from it takes fewer steps.
void regroupDirections(PassContext &context, Function &function);

/// Regroups float products and sums, so that they take fewer scalar steps.
void reassociate(PassContext &context, Function &function);

/// Moves work that every turn of a loop repeats before the loop.
void hoistFromLoops(PassContext &context, Function &function);

/// Reads constant buffers within the branches of a loop that would otherwise keep too many of their values.
void reloadConstants(PassContext &context, Function &function);

/// Drops the stores to groupshared variables that are read only to be written again.
void dropUnreadShared(PassContext &context);

/// Cuts vectors loose from the components that nothing reads, so that what computes those becomes dead.
void dropDeadComponents(PassContext &context, Function &function);

/// Folds, prunes control flow and removes dead code, and makes the optimisations that `options` lists.
void simplify(Module &module, Function &function, FoldOptions options);

} // namespace hlslc::ir
