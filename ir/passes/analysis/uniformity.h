#pragma once

#include "ir/core/module.h"

namespace hlslc::ir {

/// Which values may differ between the threads of a group or a draw, and which instructions only some of them
/// may reach. It is never more hopeful than WGSL's analysis: threads count as together again after a
/// construct only if nothing within it jumps further, and whatever is computed while they are apart varies.
class Uniformity {
public:
  /// Inputs and writable memory may differ between threads, as may the results of wave ops, derivatives and
  /// whatever has an effect. `isKnownUniform` is asked about each such instruction, and may excuse it.
  Uniformity(const Module &module, llvm::function_ref<bool(const Value &)> isKnownUniform);

  bool isUniform(const Value *value) const { return !causes[value->id]; }
  /// Null if all threads reach the instruction together; otherwise an If or Switch that may part them.
  const Value *divergenceAt(const Value *instruction) const { return causes[controls[instruction->id]]; }

private:
  class Graph;

  /// For each node, why it varies; null if it does not. The values come first, and then points of control.
  std::vector<const Value *> causes;
  std::vector<uint32_t> controls; ///< For each instruction, the node of its point of control.
};

} // namespace hlslc::ir
