// The IR constants of expressions and variables that can be evaluated at compile time.
#pragma once

#include "frontend/ast/expr.h"
#include "ir/core/module.h"

#include <llvm/ADT/DenseMap.h>

namespace hlslc::lower {

class ProgramLowering;

class Constants {
public:
  explicit Constants(ProgramLowering &program) : program(program) {}

  /// The value of a const variable whose initialiser is constant, and otherwise null.
  ir::Value *valueOf(const ast::VarDecl *var);
  /// The value of `expr` if it is constant, and otherwise null.
  ir::Value *valueOf(const ast::Expr *expr);
  /// A constant or a specialisation constant, for inline SPIR-V. Null after an error.
  ir::Value *idOf(const ast::Expr *expr);
  /// Memory that holds a constant.
  ir::Global *table(ir::Value *constant, llvm::StringRef name);

private:
  ProgramLowering &program;
  llvm::DenseMap<const ast::VarDecl *, ir::Value *> variables;
  llvm::DenseMap<ir::Value *, ir::Global *> tables;
};

} // namespace hlslc::lower
