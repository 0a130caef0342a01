#pragma once

#include "ir/core/builder.h"

// Lowerings that targets share. Each takes an optimised module's function, and leaves dead code behind: run
// `simplify` after the last one.

namespace hlslc::ir {

/// The frame of a lowering. It visits each instruction in order, with operands already replaced, and with a
/// folding builder that inserts before it and has its location and Precise flag. `lower` returns null to keep
/// the instruction, or what replaces it (Module::none() if it has no result). New instructions are not
/// visited.
void rewrite(Module &module, Function &function, llvm::function_ref<Value *(Builder &, Value *)> lower);

/// The same for a lowering of these ops alone. It costs nothing in a module that has none.
void rewrite(Module &module, Function &function, const OpSet &ops,
             llvm::function_ref<Value *(Builder &, Value *)> lower);

/// Rewrites the ops that `isNative` refuses in terms of simpler ones, and those again if need be. It can
/// expand: Neg, Not, Abs, Sign, Clamp, Saturate, Mad, float Rem, Exp, Log, Pow, Tan, Atan2, Lerp, Step,
/// SmoothStep, IsFinite, IsNormal, Any, All, Dot, Length, Distance, Normalize, Cross, Reflect, Refract,
/// FaceForward, MatMul, Transpose, Determinant, Dot4Add, Dot2Add, Msad, Pack8, Unpack8, ExtractDynamic,
/// InsertDynamic, Insert, and 16- and 64-bit CountBits, ReverseBits, FirstBitLow and FirstBitHigh. Other ops
/// are kept whatever it says. It is asked about an instruction that does not exist yet.
void expandOps(Module &module, Function &function, llvm::function_ref<bool(const Prototype &)> isNative);

/// Splits componentwise ops, Select, Insert, and the results and parameters of constructs into scalars.
/// Vectors and matrices remain only where other ops need them: as operands, they are Constructs, constants or
/// the results of such ops; as results, Extract takes them apart.
/// With `isNative`, it does the work of `expandOps` in the same walk; and long vectors stay whole in merges,
/// and in the ops that it accepts.
void scalarize(Module &module, Function &function,
               llvm::function_ref<bool(const Prototype &)> isNative = nullptr);

/// `split-globals` leaves whole the groupshared structs that a link may join. This splits them, for a target
/// that has stored the IR. It shows `notePart` each new variable, with its member, in no fixed order.
void splitLinkableStructs(Module &module,
                          llvm::function_ref<void(const Global &, const StructMember &)> notePart);

/// In a debug build, gives each variable that lives in values a Var of its own type, which is written
/// wherever a record gave it a value. Debuggers follow memory better than values.
void storeVariables(Module &module, Function &function);

} // namespace hlslc::ir
