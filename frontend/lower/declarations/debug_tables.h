// Fills the IR's tables of debug information from the declarations that lowering meets.
#pragma once

#include "frontend/ast/decl.h"
#include "ir/core/module.h"

namespace hlslc::lower {

class ProgramLowering;

/// Each entry is made once, however often its function is lowered.
class DebugTables {
public:
  explicit DebugTables(ProgramLowering &program);

  /// The scope of a function's body.
  ir::DebugId scopeOf(const ast::FunctionDecl *decl);
  /// The scope, within `outer`, of a statement that starts at `loc`.
  ir::DebugId scopeOf(const void *statement, ast::Loc loc, ir::DebugId outer);

  /// Says that a local variable or a parameter, from 1, is `value` or lives in it.
  ir::DebugRecord record(const ast::VarDecl *var, ir::DebugId scope, ir::Value *value,
                         uint32_t parameter = 0);
  ir::DebugRecord recordOfThis(const ast::FunctionDecl *method, ir::DebugId scope, ir::Value *ref);
  /// For a static or groupshared variable.
  void addGlobal(const ast::VarDecl *var, ir::Global *memory);
  /// For a `static const` that code names, and that has become `constant`.
  void addConstant(const ast::VarDecl *var, ir::Value *constant);
  /// Shows those as variables of each entry point, once all code is lowered.
  void showConstants();
  /// For every resource and constant buffer, once they are declared.
  void addUniforms();

private:
  ir::DebugId add(ir::DebugType type);
  /// The type of a variable, a field or a typedef, with the name that it was written by.
  ir::DebugId typeOf(const ast::Decl &decl, const ast::Type *type);
  ir::DebugId typeOf(const ast::Type *type, const ast::TypedefDecl *writtenAs = nullptr);
  ir::DebugId aliasOf(const ast::TypedefDecl *alias);
  ir::DebugType describe(const ast::Type *type);
  void addMembers(const ast::StructDecl *decl, ir::DebugType &described);
  void addArguments(llvm::ArrayRef<ast::TemplateArg> arguments, ir::DebugType &described);
  void addBlock(ir::Global *global, ir::DebugId contents);
  ir::DebugRecord whole(ir::DebugVariable variable, const void *key, ir::DebugId scope, ir::Value *value);

  ProgramLowering &program;
  ir::DebugInfo &debug;
  llvm::DenseMap<std::pair<const ast::Type *, const ast::TypedefDecl *>, ir::DebugId> types;
  llvm::DenseMap<const void *, ir::DebugId> aliases, scopes, variables;
  llvm::DenseSet<const ast::StructDecl *> openStructs;
  ir::DebugRecords constants;
};

} // namespace hlslc::lower
