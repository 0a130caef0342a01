#pragma once

#include "ir/passes/assign_bindings.h"
#include "ir/passes/pass.h"

namespace hlslc::ir {

/// The calls that a target wants left in place.
enum class KeptCalls : uint8_t { None, NoInline, All };

struct OptimizeOptions {
  /// The target hands [unroll] on to its driver, which knows better how large a loop may become.
  bool keepsUnrollHints = false;
  KeptCalls keptCalls = KeptCalls::None;
  bool passesOnlyScalars = false; ///< In those calls; arrays of scalars count.
  bool keepsSteps = false;        ///< Otherwise a debug build becomes a plain one.
  /// The resources in use decide the registers of the others, so a debug build must use no more of them.
  bool packsRegisters = false;
  bool mayBeLinked = false; ///< It is a library whose target stores its IR.
  /// Each loop that has [unroll(n)], with its n, which only warnings read.
  llvm::ArrayRef<std::pair<SourceLoc, uint32_t>> unrollCounts;
  /// DXC would end those loops after n turns.
  bool warnsOfUnrollCounts = false;

  static OptimizeOptions of(const TargetDescription &target, const ModuleOptions &options);
};

/// Whether `optimize` has yet to run, or ran for a target that takes more than this one does.
bool needsOptimizing(const Module &module, OptimizeOptions options);

/// Turns the front end's module into what targets receive. At level 0 it only makes the module legal. Returns
/// false after an error. A legal module keeps the default Contract:
///
/// - The only functions are those of entry points, exported ones and external ones. The only calls are to
///   external functions, and their ref arguments are whole Vars.
/// - Unless the target keeps calls, and `keepsFunctions` is set. Other functions then come before their
///   callers. They take and give no handles, and touch no input, output or payload. A ref argument is a whole
///   Var or a parameter, and Private globals may be written.
/// - There is no dead code, and no NonUniform or Precise op: those are flags. But see `dropLinkMarks`.
/// - Each handle operand is a Handle or HeapHandle op (or, in a library, a parameter), and each ray query
///   operand a RayQueryCreate. No handle is stored, loaded, selected or merged. `used` and `hasCounter` are
///   set. But under ModuleOptions::passesHandles, those of the types that cross to another library are
///   values.
/// - Each Input or Output global with elements has exactly one, and holds no struct.
/// - Values are scalars, vectors and proper matrices (Type::isProperMatrix). Any other composite appears only
///   as a global's initializer, or as an operand or result of a Call, Return, Param, Spirv op or transform
///   query; there it is made by Construct or is a constant, and is used only by Extract and those ops.
/// - Matrices are operands only of Construct, Extract, Store, MatMul, Transpose, Determinant and terminators.
///   ExtractDynamic and InsertDynamic take vectors. A Select's condition has its values' shape, or is a
///   scalar.
/// - A Var remains only if it is indexed dynamically or its ref is an operand of some op but Load and Store.
///   Vars come first in their function, and their names are kept.
/// - Indexed Vars and Private and Workgroup globals hold no structs: each is a scalar, vector or matrix, or
///   arrays of one. What is passed whole (a payload, a call's argument) keeps its type.
/// - Outside libraries, Private globals are constant tables or inline SPIR-V. Unused globals are gone,
///   but for resources, interface globals and specialisation constants.
/// - A constant index is within its vector, matrix or array, unless that is an array in a buffer.
/// - Only a long vector has an Insert, and Undef is an operand only of terminators and loops.
/// - Debug records are settled; see ir/core/debug_records.h.
/// - Each op is allowed in the stages that reach it. Whether the shader model has it is for targets to say.
bool optimize(Module &module, Diagnostics &diagnostics, const PassControl &control = {},
              OptimizeOptions options = {});

/// Removes what a library that exports or imports functions keeps for a link: its NonUniform and Precise ops,
/// and the initialiser of its statics. A target with Feature::Linking calls this once it has stored the IR.
/// No other target receives them.
void dropLinkMarks(Module &module);
/// Makes Members of each Base op, but for those in buffers if `keepsThoseInBuffers`.
void expandBases(Module &module, bool keepsThoseInBuffers);

/// Runs `change`, after which each resource that was used still counts as used. Reflection describes the
/// module that a target is given, so its output must declare them all.
void keepingResourcesUsed(Module &module, llvm::function_ref<void()> change);

/// Rids a legal module of long vectors, for a target that has none. Returns false after an error.
bool splitLongVectors(Module &module, Diagnostics &diagnostics, const PassControl &control = {});

/// The passes that `optimize`, `assignBindings` and `splitLongVectors` run.
std::vector<llvm::StringRef> sharedPassNames();

/// Runs only those that `control` names, each of which must be one of them.
bool runSharedPasses(Module &module, Diagnostics &diagnostics, const PassControl &control,
                     OptimizeOptions options, const BindingOptions &bindings);

/// Folds, prunes control flow and removes dead code; above level 0 it also optimises. It keeps the
/// guarantees above, and makes no op that `canEmit` refuses and no vector op from scalar ones, so a target
/// may run it after its own lowerings. Ops that it may introduce without asking: Add, Sub, Mul, Div, And, Or,
/// Xor, Shl, Shr, Select, Convert, Bitcast, the comparisons, Construct and Extract.
void simplify(Module &module, Function &function, llvm::function_ref<bool(Op)> canEmit = nullptr);

/// Removes instructions, results, parameters of loops, and constructs that nothing with an effect depends on.
void removeDeadCode(Module &module, Function &function);

} // namespace hlslc::ir
