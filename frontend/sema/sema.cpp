// Ties the parts together. Their constructors only keep references, so the order does not matter.
#include "frontend/sema/sema.h"

#include "frontend/lex/source.h"

namespace hlslc::sema {

Sema::Sema(lex::Source &source, Context &context, Replayer &replayer)
    : source(source), context(context), options(context.options), replayer(replayer) {}

void Sema::finishTranslationUnit() {
  instantiator.instantiatePendingBodies();
  templates.checkUnusedTemplates();
  if (report.stopped())
    return;
  callGraph.checkCallGraph();
  subobjects.parseEntryRootSignatures();
  subobjects.checkSubobjectNames();
  bodyChecks.run();
}

Reporter::Reporter(Sema &sema)
    : mode(sema.mode), source(sema.source), diagnostics(sema.source.diagnostics()),
      meter(sema.context.meter) {}

Scopes::Scopes(Sema &sema)
    : source(sema.source), context(sema.context), mode(sema.mode), report(sema.report),
      builtins(sema.builtins) {}

Builtins::Builtins(Sema &sema)
    : context(sema.context), options(sema.options), replayer(sema.replayer), mode(sema.mode),
      scopes(sema.scopes) {}

Types::Types(Sema &sema)
    : context(sema.context), mode(sema.mode), report(sema.report), scopes(sema.scopes), nodes(sema.nodes),
      literals(sema.literals), instantiator(sema.instantiator) {}

Nodes::Nodes(Sema &sema) : context(sema.context), report(sema.report) {}

Literals::Literals(Sema &sema)
    : context(sema.context), options(sema.options), report(sema.report), nodes(sema.nodes) {}

Conversions::Conversions(Sema &sema)
    : context(sema.context), mode(sema.mode), report(sema.report), scopes(sema.scopes), types(sema.types),
      nodes(sema.nodes), literals(sema.literals) {}

Initializers::Initializers(Sema &sema)
    : context(sema.context), report(sema.report), types(sema.types), nodes(sema.nodes),
      literals(sema.literals), conversions(sema.conversions) {}

Access::Access(Sema &sema)
    : context(sema.context), options(sema.options), mode(sema.mode), report(sema.report), scopes(sema.scopes),
      types(sema.types), nodes(sema.nodes), literals(sema.literals), conversions(sema.conversions),
      calls(sema.calls), instantiator(sema.instantiator) {}

Operators::Operators(Sema &sema)
    : context(sema.context), options(sema.options), mode(sema.mode), report(sema.report), nodes(sema.nodes),
      literals(sema.literals), conversions(sema.conversions), calls(sema.calls) {}

OverloadResolver::OverloadResolver(Sema &sema)
    : context(sema.context), options(sema.options), mode(sema.mode), report(sema.report), types(sema.types),
      instantiator(sema.instantiator) {}

Calls::Calls(Sema &sema)
    : source(sema.source), context(sema.context), options(sema.options), mode(sema.mode), report(sema.report),
      scopes(sema.scopes), types(sema.types), nodes(sema.nodes), conversions(sema.conversions),
      access(sema.access), operators(sema.operators), resolver(sema.resolver), functions(sema.functions),
      callGraph(sema.callGraph), instantiator(sema.instantiator) {}

Statements::Statements(Sema &sema)
    : context(sema.context), mode(sema.mode), report(sema.report), scopes(sema.scopes),
      literals(sema.literals), conversions(sema.conversions), lints(sema.lints), bodyChecks(sema.bodyChecks) {
}

Lints::Lints(Sema &sema) : source(sema.source), mode(sema.mode), report(sema.report) {}

BodyChecks::BodyChecks(Sema &sema)
    : source(sema.source), context(sema.context), mode(sema.mode), report(sema.report), scopes(sema.scopes),
      callGraph(sema.callGraph) {}

Attributes::Attributes(Sema &sema)
    : context(sema.context), options(sema.options), mode(sema.mode), report(sema.report), scopes(sema.scopes),
      literals(sema.literals) {}

Variables::Variables(Sema &sema)
    : context(sema.context), options(sema.options), report(sema.report), scopes(sema.scopes),
      types(sema.types), nodes(sema.nodes), literals(sema.literals), initializers(sema.initializers),
      attributes(sema.attributes) {}

Records::Records(Sema &sema)
    : context(sema.context), options(sema.options), mode(sema.mode), report(sema.report), scopes(sema.scopes),
      types(sema.types), attributes(sema.attributes) {}

Functions::Functions(Sema &sema)
    : context(sema.context), options(sema.options), mode(sema.mode), report(sema.report), scopes(sema.scopes),
      builtins(sema.builtins), types(sema.types), initializers(sema.initializers),
      attributes(sema.attributes) {}

Subobjects::Subobjects(Sema &sema)
    : source(sema.source), context(sema.context), options(sema.options), report(sema.report),
      scopes(sema.scopes) {}

CallGraph::CallGraph(Sema &sema) : context(sema.context), options(sema.options), report(sema.report) {}

Templates::Templates(Sema &sema)
    : context(sema.context), replayer(sema.replayer), mode(sema.mode), report(sema.report),
      scopes(sema.scopes), builtins(sema.builtins), types(sema.types), literals(sema.literals),
      variables(sema.variables), records(sema.records), functions(sema.functions),
      instantiator(sema.instantiator) {}

Instantiator::Instantiator(Sema &sema)
    : source(sema.source), context(sema.context), replayer(sema.replayer), mode(sema.mode),
      report(sema.report), scopes(sema.scopes), variables(sema.variables), records(sema.records),
      functions(sema.functions) {}

} // namespace hlslc::sema
