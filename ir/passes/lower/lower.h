// Lowerings that several targets choose from. Each takes a legal function.
#pragma once

#include "ir/core/builder.h"
#include "ir/core/target_description.h"

namespace hlslc::ir {

/// How far a target's jumps reach.
struct JumpReach {
  /// A jump may leave or continue a loop from within a Switch or a Block. If not, only a Continue passes
  /// through a Switch, and through just one. Nothing passes through a Block, which in C is a loop that runs
  /// once.
  bool loopsSeeThroughSwitches = false;
  size_t maxSwitchCases = SIZE_MAX; ///< A larger switch is split.
};

/// Afterwards a terminator leaves only its own If, or the innermost Loop, Switch or Block that `reach` lets
/// it. A jump that went further carries a flag through each construct on its way.
void structurize(Module &module, Function &function, JumpReach reach);

/// Makes a chain of Ifs of each Switch that holds a wave op. A driver may split the lanes that take one arm
/// by the value that brought them there, and an If keeps them together. With `isRefused`, it does the same
/// for each Switch that that accepts.
void switchesToIfs(Module &module, Function &function,
                   llvm::function_ref<bool(const Construct &)> isRefused = nullptr);

/// Reads the driver's own GroupIndex or GroupID.
using IdLoader = llvm::function_ref<Value *(Builder &, SystemValue, const Type *)>;

/// Hands out the thread ids of a group that is even in x and y so that four lanes in a row are a square of
/// threads. `threadIdIn` says which id an input holds: DispatchThreadID, GroupThreadID, GroupIndex or None.
void formSquareQuads(Module &module, const EntryPoint &entry,
                     llvm::function_ref<SystemValue(const Global &)> threadIdIn, IdLoader loadId);

/// Gives the members of an array of structs, among the inputs and outputs, their locations struct by struct.
void splitInterleavedVariables(Module &module, EntryPoint &entry);
/// The locations that an input or output of this type takes, in the languages that number them.
uint32_t locationCount(const Type *type);

/// Makes each index into a bounded array of resources a constant, by switching on it at each access.
/// With `isRefused`, only for the Handles that that accepts.
void switchOnIndices(Module &module, Function &function,
                     llvm::function_ref<bool(const Value &)> isRefused = nullptr);

/// Rewrites in terms of plainer wave ops: WaveMatch, WaveMultiPrefix, QuadAny, QuadAll, a WaveAllEqual of a
/// vector, and a QuadReadAt of a variable lane. It leaves the ops in `kept`.
void expandWaveOps(Module &module, Function &function, const OpSet &kept = {});

/// Gives a float32 scalar, vector or matrix, rounded to the nearest half.
using HalfRounding = llvm::function_ref<Value *(Builder &, Value *)>;

/// Computes the 16-bit `kinds` in 32 bits, with the same results, in every function and variable. Buffers
/// must hold none of them by now, and BitScan ops and integer products of them must have been expanded.
void widenScalars(Module &module, EnumSet<ScalarKind> kinds, HalfRounding round = nullptr);

/// Loads a read-only vector or matrix whole where a region reads several of its parts.
void widenLoads(Module &module, Function &function);

} // namespace hlslc::ir
