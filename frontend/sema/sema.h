// Checks what the parser reads, and builds the typed tree. A null type or expression stands for an error that
// has been reported, or for something that depends on a template parameter: every function takes one
// silently.
#pragma once

#include "frontend/sema/checks/body_checks.h"
#include "frontend/sema/declarations/attributes.h"
#include "frontend/sema/declarations/call_graph.h"
#include "frontend/sema/declarations/functions.h"
#include "frontend/sema/declarations/records.h"
#include "frontend/sema/declarations/subobjects.h"
#include "frontend/sema/declarations/variables.h"
#include "frontend/sema/expressions/access.h"
#include "frontend/sema/expressions/calls.h"
#include "frontend/sema/expressions/conversions.h"
#include "frontend/sema/expressions/initializers.h"
#include "frontend/sema/expressions/literals.h"
#include "frontend/sema/expressions/nodes.h"
#include "frontend/sema/expressions/operators.h"
#include "frontend/sema/expressions/overloads.h"
#include "frontend/sema/lints.h"
#include "frontend/sema/names/builtins.h"
#include "frontend/sema/names/scopes.h"
#include "frontend/sema/reporter.h"
#include "frontend/sema/statements.h"
#include "frontend/sema/templates/instantiator.h"
#include "frontend/sema/templates/templates.h"
#include "frontend/sema/types.h"

namespace hlslc::sema {

/// Holds the parts for one translation unit. Each keeps its own state, and a reference to the parts that it
/// uses.
class Sema {
public:
  Sema(lex::Source &source, Context &context, Replayer &replayer);

  /// Runs what has to wait until all of the unit has been read.
  void finishTranslationUnit();

  lex::Source &source;
  Context &context;
  const lex::LanguageOptions &options;
  Replayer &replayer;
  Mode mode;

  Reporter report{*this};
  Scopes scopes{*this};
  Builtins builtins{*this};
  Types types{*this};
  Nodes nodes{*this};
  Literals literals{*this};
  Conversions conversions{*this};
  Initializers initializers{*this};
  Access access{*this};
  Operators operators{*this};
  OverloadResolver resolver{*this};
  Calls calls{*this};
  Statements statements{*this};
  Lints lints{*this};
  BodyChecks bodyChecks{*this};
  Attributes attributes{*this};
  Variables variables{*this};
  Records records{*this};
  Functions functions{*this};
  Subobjects subobjects{*this};
  CallGraph callGraph{*this};
  Templates templates{*this};
  Instantiator instantiator{*this};
};

} // namespace hlslc::sema
