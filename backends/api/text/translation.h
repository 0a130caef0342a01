// The kit for targets that write source. docs/plugins.md shows how its parts go together.
#pragma once

#include "backends/api/target.h"
#include "backends/api/text/buffer_views.h"
#include "ir/core/builder.h"

#include <llvm/ADT/StringMap.h>

namespace hlslc::text {

/// The Target ops that the kit makes. Their `imm` is one of these, or FirstPattern plus a pattern's number.
enum KitOp : uint32_t {
  OpSwizzle = 1, ///< (vector): two bits of `bits` for each component of the result.
  OpSplat,       ///< (scalar)
  OpCompose,     ///< (scalars and vectors...): one vector of all their components.
  OpCopy,        ///< (value): the same, under a name of its own. No compiler takes that for a constant.
  OpView,        ///< (handle): a ref to a buffer, as its BufferView declares it.
  OpCounterView, ///< (handle): a ref to a buffer's counter, which is an atomic uint32.
  FirstPattern,
};

inline bool isKitOp(const ir::Value *value, KitOp op) {
  return value->is(ir::Op::Target) && value->imm == op;
}

/// What the lowerings and the writer of one compile share. A target may derive its own state from it.
class Translation {
public:
  Translation(ir::Module &module, const TargetDescription &target, ir::Diagnostics &diagnostics)
      : module(module), target(target), diagnostics(diagnostics) {}

  ir::Module &module;
  const TargetDescription &target;
  ir::Diagnostics &diagnostics;
  BufferViews views; ///< Filled by lowerBuffers.

  /// Reports "the target 'NAME' " and then `lack`, such as "has no ray queries".
  void refuse(ir::SourceLoc loc, const llvm::Twine &lack);
  /// The same at an instruction. Gives a stand-in for its result.
  ir::Value *refuse(const ir::Value *instruction, const llvm::Twine &lack);

  /// An instruction that is written as `pattern`, with {0}, {1}... standing for its operands: "{0}.length()".
  /// An operand gets parentheses where it needs them, and a name if it appears twice. `effect` says how it
  /// may be moved; a Read must have what it reads as its first operand.
  ir::Value *spell(ir::Builder &builder, llvm::StringRef pattern, ir::Effect effect, const ir::Type *type,
                   llvm::ArrayRef<ir::Value *> operands);
  /// The same for `function(operands...)`. Operands that are `none` are left out. `function` may go on into
  /// the list, as "gather(2, " does.
  ir::Value *call(ir::Builder &builder, llvm::StringRef function, ir::Effect effect, const ir::Type *type,
                  llvm::ArrayRef<ir::Value *> operands);
  /// Of an instruction that one of those made; otherwise empty.
  llvm::StringRef patternOf(const ir::Value *instruction) const;

  /// The listing for -passes: the IR, with a comment that spells each of the kit's ops.
  std::string loweredText() const;

  /// Whether a call to it changes nothing that its caller can see. Ask only once it is lowered.
  bool hasNoEffect(const ir::Function *function);

  /// Makes sourceNameOf know the function's values, if the target has Feature::SourceNames. Call it once the
  /// function is lowered.
  void findSourceNames(const ir::Function &function);
  /// What the source called a value; empty if that is not known. Such a value is written under its name.
  llvm::StringRef sourceNameOf(const ir::Value *value) const;
  void setSourceName(const ir::Value *value, std::string name) { sourceNames[value] = std::move(name); }

private:
  llvm::DenseSet<const ir::Function *> namedFunctions;
  llvm::DenseMap<const ir::Value *, std::string> sourceNames;
  llvm::DenseMap<const ir::Function *, bool> effectless;
  llvm::StringMap<uint32_t> patternNumbers;
  std::vector<llvm::StringRef> patterns;
};

/// For a table of lowerings: runs `Lower(state, function)` on each function that has a body.
template <class State, auto Lower>
void eachFunction(State &state) {
  for (ir::Function *function : state.module.functions)
    if (!function->isExternal)
      Lower(state, *function);
}

} // namespace hlslc::text
