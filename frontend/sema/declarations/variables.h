// Declares variables, typedefs and constant buffers.
#pragma once

#include "frontend/sema/symbols.h"

namespace hlslc::sema {

class Attributes;
class Initializers;
class Literals;
class Nodes;
class Reporter;
class Scopes;
class Sema;
class Types;

class Variables {
public:
  explicit Variables(Sema &sema);

  /// The name is visible in its own initialiser, so a variable is declared in two steps.
  VarDecl *declareVariable(const Declaration &declaration);
  void initializeVariable(VarDecl *var, const Declaration &declaration, const Initializer &initializer);
  void declareTypedef(const Declaration &declaration);
  BufferDecl *beginBuffer(const Declaration &declaration, bool isTextureBuffer);
  void finishBuffer(BufferDecl *buffer);
  void checkStaticAssert(const Expr *condition, StringRef message, Loc loc);
  VarDecl *makeVariable(const Declaration &declaration);

private:
  Storage storageOf(const Declaration &declaration) const;
  bool checkVariableType(const VarDecl &var, bool hasInitializer);
  VarDecl *redeclareVariable(const Declaration &declaration);
  const Type *deduceAuto(const Expr *value, Loc loc);

  Context &context;
  const lex::LanguageOptions &options;
  Reporter &report;
  Scopes &scopes;
  Types &types;
  Nodes &nodes;
  Literals &literals;
  Initializers &initializers;
  Attributes &attributes;
};

} // namespace hlslc::sema
