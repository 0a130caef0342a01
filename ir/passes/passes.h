#pragma once

#include "ir/passes/optimize.h"
#include "ir/passes/rewrite/folding_builder.h"

// The steps of `optimize`, in the order in which it first runs them. Each has a file of its own name.

namespace hlslc::ir {

/// The most instructions that inlining, unrolling and the splitting of aggregates may make in one module.
constexpr uint64_t MaxInstructions = 3'000'000;
/// The most values that they may pass to merges, or copy as parts of aggregates. One instruction can hold
/// any number: a switch whose arms each set another variable passes every variable from every arm.
constexpr uint64_t MaxMovedValues = 10'000'000;
/// The deepest nesting of control flow, and of calls, after inlining.
constexpr unsigned MaxControlDepth = 4096;
constexpr unsigned MaxCallDepth = 30'000;

/// What the passes of one run share.
struct PassContext {
  Module &module;
  Diagnostics &diagnostics;
  OptimizeOptions options;
  FoldOptions folding;
  uint64_t budget = MaxInstructions;
  uint64_t movesLeft = MaxMovedValues;

  /// Takes `count` from the budget. Reports an error, and returns false, if it is not there.
  bool spend(uint64_t count, SourceLoc loc);
  /// The same, from `movesLeft`.
  bool spendMoves(uint64_t count, SourceLoc loc);
};

/// The functions that entry points and exports reach, callees first. Reports recursion, and shows each of
/// their instructions to `inspect`.
std::vector<Function *> orderFunctions(PassContext &context, llvm::ArrayRef<Function *> roots,
                                       llvm::function_ref<void(Value *)> inspect);

constexpr OpSet ShaderEndingOps = {Op::IgnoreHit, Op::AcceptHitAndEndSearch};

/// Moves the code of each latch that may end the shader into its loop's body, as a latch is left only through
/// its terminator. Needs callees listed first.
void emptyLatches(Module &module);

/// Reads an aggregate variable that is only written whole, before it is read, from where its value came from:
/// memory that does not change meanwhile, a constant table, or the value itself.
void forwardCopies(PassContext &context, Function &function);

/// Turns each Var that is only loaded and stored, with constant array indices, into values. Returns whether
/// there was one.
bool promoteVariables(PassContext &context, Function &function);

/// Replaces every call to a function that has a body. Needs a module without recursion.
void inlineCalls(PassContext &context, Function &function);

/// Marks the statics that nothing writes as constant, and gives each entry function its own Var for the
/// others. Needs every call inlined.
void localizeStatics(Module &module);

/// Gives ops that take a whole variable (a call, TraceRay) a copy, if their ref is anything else.
void copyWholeOperands(Module &module, Function &function);

/// Splits loads, stores and merges of aggregates into their scalars, vectors and proper matrices.
void splitAggregates(PassContext &context, Function &function);

/// Turns a variable that holds structs into one for each member, within the same arrays. They need aggregates
/// split.
void splitVariables(Module &module, Function &function);
void splitGlobals(Module &module);

/// Unrolls loops whose trip count is constant, if they are marked [unroll], must be unrolled to be legal, or
/// are small. After the first time, unmarked loops may be copies of one, so they must be tiny. Returns
/// whether there was one.
bool unrollLoops(PassContext &context, Function &function, bool isFirstTime);

/// Turns Precise ops and precise outputs into flags on everything that they depend on. Needs globals split.
void propagatePrecise(Module &module, Function &function);

/// Traces each handle to its resource: a merge of handles becomes a merge of indices. Turns NonUniform ops
/// into flags. Needs aggregates split.
void resolveHandles(PassContext &context, Function &function);

/// Traces the operand of each Interpolate to its input. Needs globals split.
void resolveInterpolation(PassContext &context, Function &function);

/// Replaces each result, loop parameter and Select that one constant alone can reach, through any number of
/// others. Needs `simplify` after it.
void propagateConstants(Function &function);

/// Turns each array Var in which every scalar only ever gets one constant into a constant table. Needs
/// `simplify` after it.
void makeTables(Module &module, Function &function);

/// Cuts vectors loose from the components that nothing reads, so that what computes those becomes dead.
void dropDeadComponents(Function &function);

/// Puts Vars first, replaces undefined operands, marks used resources, drops unused globals and checks
/// the size of the code.
void finishModule(PassContext &context);

/// `simplify`, with the caller's choice of rules.
void simplify(Module &module, Function &function, FoldOptions options);

} // namespace hlslc::ir
