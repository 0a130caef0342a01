// The warnings that need whole functions, and those that they call. They come when all the unit is read.
#pragma once

#include "frontend/sema/symbols.h"

#include <llvm/ADT/DenseSet.h>

namespace hlslc::sema {

class CallGraph;
class Reporter;
class Scopes;
class Sema;

class BodyChecks {
public:
  explicit BodyChecks(Sema &sema);

  /// For a local whose initialiser has just been read.
  void noteVariable(const VarDecl &var);
  /// For a call that is a whole statement.
  void noteDroppedResult(const CallExpr &call);
  void run();

private:
  /// Most of a shader is unused includes. These are the rest: what is reached, or is in the main file.
  std::vector<bool> findFunctionsOfInterest() const;
  void checkDroppedResults(const std::vector<bool> &isOfInterest);

  const lex::Source &source;
  Context &context;
  const Mode &mode;
  Reporter &report;
  Scopes &scopes;
  CallGraph &callGraph;

  llvm::DenseSet<const VarDecl *> selfInitialized;
  std::vector<std::pair<const Function *, const CallExpr *>> droppedResults;
};

} // namespace hlslc::sema
