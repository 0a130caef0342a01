// The kit's lowerings, in the order in which a target runs them. Its own go between.
#pragma once

#include "backends/api/text/translation.h"

namespace hlslc::text {

struct DeferredDiscards {
  ir::Global *flag = nullptr; ///< If they were deferred: whether this lane is discarded.
  /// If they had to stay: a wave op, in which a lane that went on would take part.
  const ir::Value *obstacle = nullptr;
};

/// For a language whose `discard` may end the lane, where Direct3D's leaves it as a helper. If a derivative
/// or a quad op may follow one, the lane goes on without its writes to resources, and the only Discards left
/// are at the Returns of `entry`. It brings Form::Calls and Form::Statics.
DeferredDiscards deferDiscards(ir::Module &module, ir::Function &entry);

/// Run it before ir::switchOnIndices, in whose arms the lanes of a quad may be apart. A Sample through a
/// non-uniform index becomes a SampleGrad if the language `hasGradients` for it. Any other op that takes
/// derivatives through one is done to every element, and the lane picks its own result.
void takeGradients(ir::Module &module, ir::Function &function,
                   llvm::function_ref<bool(const ir::Value &sample)> hasGradients);

/// Chooses a view for each constant, structured and raw buffer: a struct with the source's names where the
/// language can declare its offsets, and words where it cannot. Afterwards each Load, Store and atomic op on
/// a buffer starts at an OpView or an OpCounterView, and BufferSize has become the pattern `lengthPattern` on
/// an OpView. Atomic ops are on integers, and a store of half a word is two of them.
///
/// It refuses descriptor heaps, and sizes if there is no pattern. It leaves dead code, and brings
/// Form::UnboundedArrays.
void lowerBuffers(Translation &translation, const BufferLanguage &language, llvm::StringRef lengthPattern);

/// What a language's loops can do, beside `break` and `continue` in the innermost one.
struct LoopLanguage {
  /// A loop may end with any statements, which `continue` goes to, as in WGSL. If not, it has C's `for`.
  bool hasContinuing = false;
  /// No `continue` is written, and no jump is made early, where a branch will do. The code nests deeper, but
  /// WGSL takes the threads to be together again after a branch that nothing jumps out of.
  bool avoidsJumps = false;
};

/// Leaves only control flow that `if`, `switch`, loops, `break`, `continue` and `return` can spell. Early
/// exits become `else` branches where that needs no flag. Afterwards there is no NextIf, an If is left only
/// from the ends of its own arms, and any other jump is to the innermost construct that can take it.
void shapeControlFlow(ir::Module &module, ir::Function &function, LoopLanguage language = {});

/// What a language refuses in a constant expression.
enum class ConstantChecks : uint8_t {
  Indices, ///< An index out of range.
  All,     ///< That, overflow, division by zero and an oversized shift.
};

/// Puts an OpCopy on each constant that the language might refuse where it stands.
void hideConstants(ir::Module &module, ir::Function &function, ConstantChecks checks);

/// Turns the Constructs of vectors into OpSwizzle, OpSplat and OpCompose, where those are shorter. Folding
/// cannot see through them, so it comes last. It removes dead code.
void selectSwizzles(ir::Module &module, ir::Function &function);

} // namespace hlslc::text
