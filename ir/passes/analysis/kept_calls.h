#pragma once

#include "ir/core/module.h"

namespace hlslc::ir {

/// Which calls can stay as calls. The rest have to be inlined for the module to be legal, or to mean the
/// same. It takes the front end's functions, with callees first and with their variables promoted.
class KeptCallFinder {
public:
  explicit KeptCallFinder(const Module &module);

  /// `caller` holds the call in the source; `arguments` are as inlining has made them.
  bool canKeep(const Value &call, llvm::ArrayRef<Value *> arguments, const Function &caller) const;

private:
  /// What a function holds, with all that it calls.
  struct Facts {
    /// It has an op that only an entry point's own code may have.
    bool belongsToEntry = false;
    /// It may be legal only once constants have reached it, and its dead branches are gone.
    bool needsConstants = false;
    /// It reads something that no constant can decide.
    bool readsOutside = false;
  };

  void visit(const Value &instruction, Facts &own);
  void visitGlobal(const Global &global, Facts &own) const;

  const Module &module;
  /// Absent if the code may run in several.
  std::optional<Stage> stage;
  std::vector<Facts> facts; ///< By Function::id.
  bool keepsNone = false;
};

/// Whether its parameters and its result are scalars, or arrays of them with one dimension.
bool passesOnlyScalars(const Function &function);

} // namespace hlslc::ir
