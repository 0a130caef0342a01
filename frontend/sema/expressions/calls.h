// Calls of functions, methods, operators and built-ins, and how their arguments are passed.
#pragma once

#include "frontend/intrinsics/resolve.h"
#include "frontend/sema/expressions/overloads.h"

namespace hlslc::sema {

class Access;
class CallGraph;
class Conversions;
class Functions;
class Instantiator;
class Nodes;
class Operators;
class Reporter;
class Scopes;
class Sema;
class Types;

class Calls {
public:
  explicit Calls(Sema &sema);

  /// `base[i]`, or `base.mips[a][b]`.
  const Expr *makeObjectSubscript(const Expr *base, StringRef member, ArrayRef<const Expr *> indices,
                                  Loc loc);
  const Expr *makeCall(const Name &name, ArrayRef<const Expr *> args);
  const Expr *makeHeapAccess(const Name &heap, const Expr *index);
  const Expr *makeMethodCall(const Expr *object, const Name &name, ArrayRef<const Expr *> args);
  /// `callee(args)` where `callee` is a value.
  const Expr *makeValueCall(const Expr *callee, ArrayRef<const Expr *> args, Loc loc);
  /// Nothing if the struct has no such operator.
  std::optional<const Expr *> tryOperator(StringRef spelling, const Expr *object, ArrayRef<const Expr *> args,
                                          Loc loc);

private:
  const Expr *callOverloads(Binding *overloads, const CallSite &site);
  void useDefaultArgument(const Function &function, const Expr *value, Loc loc);
  const Expr *callNode(Function &function, const CallSite &site);
  const Expr *passOutput(const Expr *arg, const Type *type, bool isCopiedIn);
  const Expr *passUnwritableOutput(const Expr *arg, const VarDecl &param);
  const Expr *convertOutput(const Expr *arg, const Type *type, bool isCopiedIn);
  const Expr *builtinCallNode(const intrinsics::Call &call, const CallSite &site);
  std::nullptr_t reportFailure(const intrinsics::Failure &failure, const CallSite &site);

  lex::Source &source;
  Context &context;
  const lex::LanguageOptions &options;
  const Mode &mode;
  Reporter &report;
  Scopes &scopes;
  Types &types;
  Nodes &nodes;
  Conversions &conversions;
  Access &access;
  Operators &operators;
  OverloadResolver &resolver;
  Functions &functions;
  CallGraph &callGraph;
  Instantiator &instantiator;
};

} // namespace hlslc::sema
