// -Wdxc-difference: finds the code for which DXC gives other values on the chosen target.
#pragma once

#include "frontend/lex/diagnostics.h"
#include "frontend/lower/differences/variable_uses.h"
#include "frontend/lower/program.h"

namespace hlslc::lower {

/// For a module that is lowered, with no errors.
void warnOfDxcDifferences(ProgramLowering &program, lex::Source &source);

class DifferenceFinder {
public:
  DifferenceFinder(ProgramLowering &program, lex::Source &source) : program(program), source(source) {}

  void run();

private:
  // differences.cpp
  void warn(lex::Range range, const llvm::Twine &message);
  void warn(const ast::Expr *expr, const llvm::Twine &message);
  void checkStatement(const ast::Stmt *stmt);
  void checkExpression(const ast::Expr *expr);
  void checkSkippedOperand(const ast::Expr *whole, const ast::Expr *skipped);
  void checkBitFields(const ast::Expr *whole, llvm::ArrayRef<const ast::Expr *> operands);
  bool hasBitFields(const ast::Type *type);
  void checkInputs(const ast::Decl &decl, const ast::Type *type);

  // builtins.cpp
  void checkBuiltin(const ast::BuiltinCallExpr &call);
  void checkDxilFunction(const ast::BuiltinCallExpr &call, llvm::StringRef name);
  void checkSpirvBuiltin(const ast::BuiltinCallExpr &call);
  void checkExponents(const ast::CallExpr &call);
  void checkAfterDispatchMesh(llvm::ArrayRef<const ast::Stmt *> body);

  // calls.cpp
  void checkCall(const ast::CallExpr &call);
  void checkOrder(const ast::Expr *call, llvm::ArrayRef<const ast::Expr *> args);
  void checkDxilOutput(const ast::CallExpr &call, unsigned index);
  void checkSpirvOutput(const ast::CallExpr &call, unsigned index);
  bool checkOutputInObject(const ast::CallExpr &call, unsigned index);

  // layouts.cpp
  void checkBufferAccess(const ast::BuiltinCallExpr &call, llvm::StringRef name);
  void checkMatrixPart(const ast::Expr *part, const ast::Expr *matrix);
  void checkConstantMatrix(const ast::Expr *matrix);
  void checkBufferType(const ast::Type *type);
  void checkLoadedMatrices();
  void checkPayloadSubscripts();

  // bindings.cpp
  void checkRegisters();
  void checkCounters();

  ProgramLowering &program;
  lex::Source &source;
  const bool isDxil = program.target.has(Feature::ReplacesDxcDxil);
  const bool isSpirv = program.target.has(Feature::ReplacesDxcSpirv);
  VariableUses uses;
  const ast::FunctionDecl *function = nullptr;

  llvm::DenseMap<const ast::StructDecl *, bool> bitFieldStructs;
  /// The types and declarations that have had their one check.
  llvm::SmallPtrSet<const void *, 16> checked;
  llvm::SmallPtrSet<const ast::Type *, 4> payloadTypes, loadedTypes;
  /// Each part of a matrix within a local or a call's result, with the type of that.
  std::vector<std::pair<const ast::Expr *, const ast::Type *>> matrixParts;
  /// Each subscript of a row-major member, with the struct that it is in.
  std::vector<std::pair<const ast::Expr *, const ast::Type *>> rowSubscripts;
  /// The calls of `pow` whose exponent is a parameter, and the calls that pass some constant.
  llvm::SmallDenseMap<const ast::VarDecl *, const ast::Expr *> powers;
  std::vector<const ast::CallExpr *> callsWithConstants;
  /// The first use of each counter that has no binding of its own, and its function.
  llvm::SmallVector<std::pair<const ast::Expr *, const ast::FunctionDecl *>> counters;
};

} // namespace hlslc::lower
