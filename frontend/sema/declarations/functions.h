// Declares functions and their parameters.
#pragma once

#include "frontend/sema/symbols.h"

namespace hlslc::sema {

class Attributes;
class Builtins;
class Initializers;
class Reporter;
class Scopes;
class Sema;
class Types;

class Functions {
public:
  explicit Functions(Sema &sema);

  void beginDefaultArgument() { defaultsUsed = 0; }
  /// For each call that uses `value`.
  void countDefaultArgument(const Expr *value, Loc loc);
  VarDecl *makeParameter(const Declaration &declaration, const Initializer &defaultValue);
  Function *declareFunction(const FunctionHeader &header);
  void beginFunctionBody(Function &function);
  Function *makeFunction(const FunctionHeader &header);
  void redeclareFunction(Function &function, const FunctionHeader &header);
  void checkFunctionHeader(const FunctionHeader &header);

private:
  void checkParameter(const VarDecl &param);
  void checkOperator(const FunctionHeader &header);

  Context &context;
  const lex::LanguageOptions &options;
  const Mode &mode;
  Reporter &report;
  Scopes &scopes;
  Builtins &builtins;
  Types &types;
  Initializers &initializers;
  Attributes &attributes;

  /// By the default argument that is being read, at every depth.
  uint64_t defaultsUsed = 0;
  /// The same for each default argument, itself included.
  llvm::DenseMap<const Expr *, uint64_t> defaultWeights;
};

} // namespace hlslc::sema
