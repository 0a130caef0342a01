// Static and groupshared variables, and the code that gives them their first values.
#pragma once

#include "frontend/ast/decl.h"
#include "ir/core/builder.h"

#include <llvm/ADT/DenseMap.h>

namespace hlslc::lower {

class ProgramLowering;

class Statics {
public:
  explicit Statics(ProgramLowering &program) : program(program) {}

  /// Of a static or groupshared variable, or of one that inline SPIR-V makes global.
  ir::Global *memoryOf(const ast::VarDecl *var);
  /// Under -Gec, code may write to a constant buffer's variable: each thread then has a copy in `memoryOf`.
  bool hasWritableCopy(const ast::VarDecl *var) const;
  /// Whether code has to run to give a static its first value.
  bool needsInitializerCode(const ast::VarDecl *var);
  /// Whether such code has been made for one outside any function.
  bool hasInitializerCode(const ast::VarDecl *var) const { return initializers.contains(var); }
  /// Emits `body` so that each thread runs it at most once for `variable`; null stands for all statics.
  void emitOnce(ir::Builder &builder, const ir::Global *variable, llvm::function_ref<void()> body);

  /// The function that entry points call first.
  ir::Function *entryInitializer();
  /// The same for exported functions. Statics keep their values between calls, so it sets them only once.
  ir::Function *exportInitializer();
  /// Gives those two their bodies, once all code is lowered.
  void finish();

private:
  void declareStatic(const ast::VarDecl *var, ir::Global *global);
  void addInitializer(const ast::VarDecl *var, const ir::Global *global);

  ProgramLowering &program;
  llvm::DenseMap<const ast::VarDecl *, ir::Global *> globals;
  /// For each static that needs one, a function that sets it.
  llvm::DenseMap<const ast::VarDecl *, ir::Function *> initializers;
  llvm::DenseMap<const ir::Global *, ir::Global *> onceFlags;
  ir::Function *initializeAll = nullptr;
  ir::Function *initializeForExport = nullptr;
};

} // namespace hlslc::lower
