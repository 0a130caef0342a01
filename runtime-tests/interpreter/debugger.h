// Shows a running shader's variables as a debugger does: from its debug module alone.
#pragma once

#include "runtime-tests/interpreter/machine.h"

#include <map>

namespace hlslc::runtime::interpreter {

/// The bits of each scalar by its path, such as "light.color.x", "list[2]" or "m._21". Those that are unknown
/// or undefined have no value. A static is named as it is in the source.
using ShownValues = std::map<std::string, std::optional<uint64_t>>;

/// One lane's variables, as its dbg.value and dbg.declare calls have placed them.
class VariableTracker {
public:
  VariableTracker(Machine &machine, Lane &lane) : machine(machine), lane(lane) {}

  /// Takes each instruction that the lane is about to run.
  void follow(const dxil::Instruction &inst);
  /// What is in scope at a location. An inner variable hides an outer one.
  ShownValues shownAt(const dxil::DebugLocation &location) const;

private:
  struct Scalar {
    const dxil::Type *type;
    /// Its value, or where it is in memory.
    Cell cell;
    bool isInMemory;
  };
  /// By their offsets in bits.
  using Scalars = std::map<uint64_t, Scalar>;

  Cells cellsOf(const dxil::Value *value) const;
  void placeInMemory(Scalars &scalars, const dxil::Value *pointer, uint64_t offset,
                     const dxil::Metadata *layout) const;
  void show(const Scalars &scalars, const dxil::Metadata *type, uint64_t offset, const std::string &path,
            ShownValues &shown) const;
  std::optional<uint64_t> read(const Scalars &scalars, uint64_t offset, uint64_t width) const;
  void showGlobals(ShownValues &shown, llvm::function_ref<bool(llvm::StringRef)> isFree) const;

  Machine &machine;
  Lane &lane;
  /// By the variable's node, and the call that it was inlined at.
  std::map<std::pair<const dxil::Metadata *, const dxil::Metadata *>, Scalars> variables;
};

/// A lane that is about to run an instruction which has a location.
struct Stop {
  const dxil::Instruction &inst;
  const Lane &lane;
  const VariableTracker &tracker;

  uint32_t line() const { return inst.location->line; }
  /// At -Od, each statement starts with an instruction that does nothing.
  bool startsStatement() const;
  /// The functions of the source that it is in, the innermost first.
  std::vector<std::string> callStack() const;
  ShownValues variables() const { return tracker.shownAt(*inst.location); }
};

using StopHandler = std::function<void(const Stop &)>;

/// What a Machine calls so that `onStop` is.
Watcher watcherFor(Machine &machine, StopHandler onStop);

} // namespace hlslc::runtime::interpreter

namespace hlslc::runtime {

/// The interpreter, on the debug module that a container embeds.
std::unique_ptr<Runner> createDxilDebugger(interpreter::StopHandler onStop);

} // namespace hlslc::runtime
