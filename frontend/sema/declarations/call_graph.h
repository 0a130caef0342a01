// Who calls whom. It refuses recursion among the functions that the output would contain.
#pragma once

#include "frontend/sema/symbols.h"

namespace hlslc::sema {

class Reporter;
class Sema;

inline bool isEntryPoint(const lex::LanguageOptions &options, const FunctionDecl &function) {
  if (!function.body)
    return false;
  return options.isLibrary() ? function.attr(AttrKind::Shader) != nullptr
                             : function.name == options.entryPoint && !function.parent;
}

class CallGraph {
public:
  explicit CallGraph(Sema &sema);

  void checkCallGraph();
  /// `caller` is null in the initialiser of a global, and in a default argument.
  void addCall(Function *caller, const Function &callee);
  /// Whether the output holds it, whatever calls it.
  bool isRoot(const Function &function) const;
  const CallEdge *initializerCalls() const { return callsOfInitializers; }

private:
  void checkPatchFunction(const Function &entry, const Function &patch);
  void reportRecursion(const Twine &root, const Function &recursive);

  Context &context;
  const lex::LanguageOptions &options;
  Reporter &report;

  const CallEdge *callsOfInitializers = nullptr;
};

} // namespace hlslc::sema
