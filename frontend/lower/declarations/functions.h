// The IR function of each function that code reaches, and the list of those that have no body yet.
#pragma once

#include "frontend/lower/referent.h"
#include "ir/core/builder.h"

#include <llvm/ADT/SetVector.h>

#include <map>

namespace hlslc::lower {

class ProgramLowering;

class Functions {
public:
  explicit Functions(ProgramLowering &program) : program(program) {}

  /// Declares the function, if it is new. `referents` is empty, or has an entry for `this` and for each
  /// parameter. For each that is Recorded, the function takes a record after its own parameters.
  ir::Function *get(const ast::FunctionDecl *decl, llvm::ArrayRef<Referent> referents = {});
  /// `function` is to give a static its first value.
  void addInitializer(const ast::VarDecl *var, ir::Function *function) { pending.push_back({var, function}); }
  /// Gives each function so far its body, and so on for all that those call.
  void lowerPending();
  bool isPassedByRef(const ast::VarDecl *param);

  /// Set by code that reads or changes the entry point. The pending functions are then lowered anew for the
  /// next one.
  bool dependOnEntry = false;
  /// Those that have been given a body, in the order in which they were first asked for.
  llvm::SmallSetVector<const ast::FunctionDecl *, 16> reached;

private:
  struct Pending {
    const ast::Decl *decl;
    ir::Function *function;
    std::vector<Referent> referents;
  };

  ir::Function *declare(const ast::FunctionDecl *decl, llvm::ArrayRef<Referent> referents);

  ProgramLowering &program;
  std::map<std::pair<const ast::FunctionDecl *, std::vector<Referent>>, ir::Function *> instances;
  std::vector<Pending> pending;
};

/// Makes a call that the source does not have, as from an entry point's wrapper to its function.
ir::Value *callUnseen(ir::Builder &builder, ir::Function *callee, llvm::ArrayRef<ir::Value *> arguments = {});

/// Whether the parameter is always another name for its argument.
bool isNeverCopied(const ast::VarDecl *param);
/// Whether passing a value of this type by reference costs less than copying it.
bool isBulky(const ir::Type *type);

} // namespace hlslc::lower
