#pragma once

#include "ir/core/module.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallPtrSet.h>

namespace hlslc::ir {

/// Which calls can stay as calls. The rest have to be inlined for the module to be legal, or to mean the
/// same. It takes the front end's functions, with callees first and with their variables promoted.
class KeptCallFinder {
public:
  explicit KeptCallFinder(const Module &module);

  /// `arguments` are as inlining has made them.
  bool canKeep(const Value &call, llvm::ArrayRef<Value *> arguments) const;

private:
  /// What a function holds, with all that it calls.
  struct Facts {
    /// It has an op that only an entry point's own code may have.
    bool belongsToEntry = false;
  };

  void visit(const Value &instruction, Facts &own);
  void visitGlobal(const Global &global, Facts &own) const;
  bool takesPartlyReadStruct(const Function &function) const;

  const Module &module;
  /// Absent if the code may run in several.
  std::optional<Stage> stage;
  std::vector<Facts> facts; ///< By Function::id.
  llvm::DenseSet<const Value *> hidingConstants;
  /// Those of inputs that should not be read just to be passed.
  llvm::SmallPtrSet<const Type *, 4> partlyReadStructs;
  bool keepsNone = false;
};

/// Whether it holds an input that a pixel shader may declare, but not read.
bool hasUnreadableInput(const Global &global, Stage stage);

/// Whether its parameters and its result are scalars, or arrays of them with one dimension.
bool passesOnlyScalars(const Function &function);

} // namespace hlslc::ir
