// Chooses among the overloads of a call.
#pragma once

#include "frontend/sema/symbols.h"

namespace hlslc::sema {

class Instantiator;
class Reporter;
class Sema;
class Types;

struct CallSite {
  const Name &name;
  const Expr *object;
  ArrayRef<const Expr *> args;
};

/// The argument itself is passed, and no copy.
inline bool isByReference(const VarDecl &param) {
  return param.has(Modifier::GroupShared) || param.attr(AttrKind::VkExtReference);
}

/// DXC does not check that a method's `out` or `inout` argument can be written, and shipping code relies on
/// that.
inline bool takesUnwritableOutput(const VarDecl &param, const Expr *arg) {
  return isMember(param.parent) && !isa<ConstantExpr>(arg);
}

class OverloadResolver {
public:
  explicit OverloadResolver(Sema &sema);

  /// Null after an error, or in a dry run if the choice depends on a template.
  Function *resolve(Binding *overloads, const CallSite &site);

private:
  struct Candidate {
    Function *function;
    uint64_t cost;
  };

  std::optional<uint64_t> argumentCost(const VarDecl &param, const Expr *arg);
  std::optional<uint64_t> callCost(const Function &function, const CallSite &site);
  Function *chooseBest(ArrayRef<Candidate> candidates, const CallSite &site);
  void reportNoMatch(const Binding *overloads, const CallSite &site);
  std::string whyNotViable(const Function &function, ArrayRef<const Expr *> args);

  Context &context;
  const lex::LanguageOptions &options;
  const Mode &mode;
  Reporter &report;
  Types &types;
  Instantiator &instantiator;
};

} // namespace hlslc::sema
