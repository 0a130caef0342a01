#include "frontend/sema/templates/templates.h"

#include "frontend/ast/constant.h"
#include "frontend/sema/declarations/functions.h"
#include "frontend/sema/declarations/records.h"
#include "frontend/sema/declarations/variables.h"
#include "frontend/sema/expressions/literals.h"
#include "frontend/sema/names/builtins.h"
#include "frontend/sema/names/scopes.h"
#include "frontend/sema/reporter.h"
#include "frontend/sema/templates/deduction.h"
#include "frontend/sema/templates/instantiator.h"
#include "frontend/sema/templates/patterns.h"
#include "frontend/sema/types.h"

namespace hlslc::sema {
namespace {

bool hasDefaults(ArrayRef<TemplateParam> params) {
  return llvm::any_of(params, [](const TemplateParam &param) { return param.defaultTokens; });
}

bool sameKinds(ArrayRef<TemplateParam> a, ArrayRef<TemplateParam> b) {
  return std::equal(
      a.begin(), a.end(), b.begin(), b.end(),
      [](const TemplateParam &x, const TemplateParam &y) { return !x.typeTokens == !y.typeTokens; });
}

bool hasOpaquePart(const Type *type) {
  return type && type->isDependent() &&
         (patternOf(type) == Pattern::Opaque ||
          llvm::any_of(type->args, [](const TemplateArg &arg) { return hasOpaquePart(arg.type); }));
}

/// Whether two declarations are of one function template. What cannot be compared as a type, such as
/// `typename enable_if<...>::type`, might differ: then two definitions are taken for overloads.
bool redeclares(const Template &earlier, const Template &later, bool isDefinition) {
  if (earlier.form != Template::Form::Function || earlier.pattern != later.pattern ||
      earlier.resultPattern != later.resultPattern || earlier.isConstMethod != later.isConstMethod ||
      !sameKinds(earlier.declaration.params, later.declaration.params))
    return false;
  bool mayDiffer =
      hasOpaquePart(later.resultPattern) ||
      llvm::any_of(later.pattern, [](const TemplateArg &arg) { return hasOpaquePart(arg.type); }) ||
      hasDefaults(later.declaration.params);
  if (!mayDiffer)
    return true;
  auto sameText = [](const Token &a, const Token &b) { return a.text() == b.text(); };
  return isDefinition && !earlier.definition.tokens &&
         (!hasOpaquePart(later.resultPattern) || later.isOutOfLine ||
          std::equal(earlier.resultTokens.begin(), earlier.resultTokens.end(), later.resultTokens.begin(),
                     later.resultTokens.end(), sameText));
}

} // namespace

void Templates::bindPatternParameter(const TemplateParam &param, unsigned index) {
  scopes.bindArgument(param,
                      {makePattern(context, Pattern::Parameter, index, {}), 0, param.typeTokens != nullptr});
}

TemplateArg Templates::makeValueArgument(const Expr *value, Loc loc) {
  if (!value)
    return {.isValue = true};
  std::optional<int64_t> constant = evaluateInteger(value);
  if (constant && !isFloat(value->type->scalar))
    return TemplateArg::ofValue(literals.settleLiteral(value)->type->canonical, *constant);
  report.error(loc, "a template argument must be a type or an integer constant");
  return {.isValue = true};
}

const Type *Templates::templateNameType(const Name &name) {
  auto *pattern = cast<Template>(name.found->decl);
  if (!pattern->nameType && pattern->form != Template::Form::StandIn) {
    Record *record = records.makeRecord(pattern->name, pattern->loc);
    record->parent = pattern->parent;
    record->named = pattern;
    pattern->nameType = record->type;
  }
  return pattern->nameType;
}

Template *Templates::makeTemplate(Template::Form form, StringRef name, Loc loc,
                                  const TemplateSource &written) {
  auto *pattern = scopes.makeDecl<Template>(name, loc);
  pattern->form = form;
  pattern->index = templates.size();
  pattern->declaration = written;
  templates.push_back(pattern);
  return pattern;
}

void Templates::declarePartial(Template::Form form, const Name &name, const TemplateSource &written) {
  Template *primary = templateOf(name.found);
  if (!primary || primary->form != form) {
    scopes.reportUndeclared(name, "template");
    return;
  }
  Deduced args(name.args);
  Detour detour(scopes, mode);
  if (name.isUnknowable || mode.isDryRun || !instantiator.completeArguments(*primary, args, name.loc))
    return;
  Template *partial = makeTemplate(form, primary->name, name.loc, written);
  partial->definition = written;
  partial->pattern = context.copy<TemplateArg>(args);
  partial->next = std::exchange(primary->partials, partial);
}

void Templates::declareTemplate(Template::Form form, const Name &name, const TemplateSource &written,
                                bool isDefinition) {
  if (name.hasArgs) {
    if (isDefinition)
      declarePartial(form, name, written);
    return;
  }
  const Binding *previous = name.isQualified ? name.found : scopes.lookupHere(name.ident);
  auto *pattern = previous ? dyn_cast<Template>(previous->decl) : nullptr;
  if (!pattern || pattern->form != form) {
    pattern = makeTemplate(form, name.ident->name, name.loc, written);
    scopes.declare(name.ident, pattern);
  } else if (!sameKinds(pattern->declaration.params, written.params)) {
    report.error(name.loc,
                 "the parameters of template " + quote(pattern->name) + " differ from those declared before");
    return;
  } else if (isDefinition && pattern->definition.tokens) {
    scopes.reportRedefinition(pattern->name, name.loc, pattern);
    return;
  } else if (hasDefaults(written.params)) {
    pattern->declaration = written;
  }
  if (isDefinition)
    pattern->definition = written;
}

void Templates::declareOutOfLineMember(const Name &name, const TemplateSource &written) {
  const Type *qualifier = name.dependentQualifier;
  if (patternOf(qualifier) != Pattern::Instance) {
    report.error(name.loc, "the qualifier of this declaration does not name a struct template");
    return;
  }
  Template &owner = *templates[qualifier->count];
  Template *member = makeTemplate(Template::Form::OutOfLineMember, name.ident->name, name.loc, written);
  member->definition = written;
  member->pattern = qualifier->args;
  member->next = std::exchange(owner.outOfLineMembers, member);
  for (const Record *instance = owner.instances; instance; instance = instance->nextInstance)
    if (instance->isComplete)
      instantiator.instantiateOutOfLine(*member, *instance);
}

void Templates::declareFunctionTemplate(const FunctionHeader &header, const TemplateSource &written,
                                        ArrayRef<Token> resultTokens) {
  SmallVector<TemplateArg, 8> parameterTypes;
  for (const VarDecl *param : header.params)
    parameterTypes.push_back(TemplateArg::ofType(param->type ? param->type->canonical : opaqueType(context)));
  Scopes::Guard saved(scopes);
  scopes.enterQualifier(header.qualifier);
  functions.checkFunctionHeader(header);
  Template *pattern = makeTemplate(Template::Form::Function, header.name(), header.loc, written);
  pattern->pattern = context.copy<TemplateArg>(parameterTypes);
  pattern->resultPattern = header.type ? header.type->canonical : nullptr;
  pattern->resultTokens = resultTokens;
  pattern->isConstMethod = header.isConstMethod;
  pattern->isOutOfLine = header.qualifier != nullptr;
  pattern->intrinsic = builtins.intrinsicNamed(header.ident);

  const Binding *previous = scopes.lookupHere(header.ident);
  while (previous && !(isa<Template>(previous->decl) &&
                       redeclares(*cast<Template>(previous->decl), *pattern, header.bodyTokens)))
    previous = previous->next;
  if (previous)
    pattern = cast<Template>(previous->decl);
  else if (header.qualifier)
    report.error(header.loc, quote(qualifiedName(*header.qualifier)) + " declares no template " +
                                 quote(header.name()) + " with these parameters");
  else if (scopes.declare(header.ident, pattern) && !isPredeclared(pattern) && !isMember(pattern))
    instantiator.addRepeatable(*pattern);
  if (header.bodyTokens && pattern->definition.tokens)
    scopes.reportRedefinition(pattern->name, header.loc, pattern);
  else if (header.bodyTokens)
    pattern->definition = written;
}

Record *Templates::specializeStruct(const Name &name, bool isDefinition) {
  Template *primary = templateOf(name.found);
  if (!primary || primary->form != Template::Form::Struct || !name.hasArgs)
    return scopes.reportUndeclared(name, "struct template");
  if (!name.type)
    return nullptr;
  auto *record = const_cast<Record *>(static_cast<const Record *>(name.type->structDecl));
  if (record->isStarted && (isDefinition || !record->isExplicitSpecialization))
    return report.error(name.loc, quote(name.type) + " is specialised after it has been defined or used");
  record->isExplicitSpecialization = true;
  record->loc = name.loc;
  return record;
}

Function *Templates::findInstance(const Name &name, const FunctionHeader &header) {
  SmallVector<const Type *, 8> types;
  for (const VarDecl *param : header.params)
    types.push_back(param->type);
  if (name.isUnknowable || mode.isDryRun || !header.type || llvm::is_contained(types, nullptr))
    return nullptr;
  Function *best = nullptr;
  bool hasTemplates = false;
  for (const Binding *binding = name.found; binding; binding = binding->next) {
    auto *pattern = dyn_cast<Template>(binding->decl);
    if (!pattern || pattern->form != Template::Form::Function || pattern->pattern.size() != types.size())
      continue;
    hasTemplates = true;
    Function *function = instantiator.deduceCall(*pattern, name, types, header.type);
    auto matches = [](const Type *type, const VarDecl *param) { return sameType(type, param->type); };
    if (function && !function->isInvalid &&
        std::equal(types.begin(), types.end(), function->params.begin(), matches) &&
        (!function->result || sameType(function->result, header.type)) &&
        (!best || isMoreSpecialized(context, *pattern, *best->origin)))
      best = function;
  }
  // `template <> void Box<int>::method()` specialises an ordinary member.
  if (!hasTemplates && header.qualifier)
    return functions.declareFunction(header);
  return best ? best
              : report.error(header.loc,
                             quote(header.name()) + " has no instance with these parameters and this result");
}

void Templates::instantiateExplicitly(const Name &name, const FunctionHeader &header) {
  if (Function *function = findInstance(name, header)) {
    function->isDefinedApart = true;
    instantiator.requireBody(*function, header.loc);
  }
}

void Templates::instantiateExplicitly(const Type *type, Loc loc) {
  if (type)
    types.requireComplete(type, loc, "this instance");
}

Function *Templates::specializeFunction(const Name &name, const FunctionHeader &header) {
  Function *best = findInstance(name, header);
  if (!best || !best->origin)
    return best;
  if (best->isStarted)
    return report.error(header.loc, "this specialisation of " + quote(header.name()) + " has a body already");
  best->isExplicitSpecialization = true;
  best->bodyTokens = nullptr;
  best->modifiers.remove(Modifier::Inline); // It says that for itself.
  functions.redeclareFunction(*best, header);
  best->isDefinedApart |= !llvm::isa_and_nonnull<StructDecl>(best->parent);
  if (context.options.isLibrary() && context.isExportedByDefault(*best))
    instantiator.requireBody(*best, header.loc);
  return best;
}

void Templates::specializeVariable(const Name &name, const Declaration &declaration,
                                   const Initializer &initializer) {
  Template *primary = templateOf(name.found);
  if (!primary || primary->form != Template::Form::Variable) {
    variables.initializeVariable(variables.declareVariable(declaration), declaration, initializer);
    return;
  }
  Deduced args(name.args);
  if (Detour detour(scopes, mode);
      name.isUnknowable || !instantiator.completeArguments(*primary, args, name.loc))
    return;
  Declaration instance = declaration;
  instance.modifiers.add(Modifier::Static);
  VarDecl *var = variables.makeVariable(instance);
  variables.initializeVariable(var, instance, initializer);
  if (!instantiator.addVariableInstance(*primary, args, var))
    report.error(name.loc, quote(primary->name) + " is specialised after it has been defined or used");
}

void Templates::checkUnusedTemplate(const Template &pattern) {
  const TemplateSource &written = pattern.definition;
  const auto *owner = llvm::dyn_cast_or_null<StructDecl>(pattern.parent);
  if (pattern.isUsed || !written.tokens || (owner && !owner->templateArgs.empty()))
    return;
  Detour detour(scopes, mode);
  mode = {.isDryRun = true};
  scopes.turnTo(written.environment);
  scopes.enterTemplateParameters();
  for (const TemplateParam &param : written.params)
    scopes.bindArgument(param, {.isValue = param.typeTokens != nullptr});
  size_t functionCount = context.unit.functions.size(), globalCount = context.unit.globals.size();
  // A base may declare any name.
  if (pattern.form == Template::Form::Struct && !written.tokens->is(lex::Tok::Colon))
    replayer.replayStructBody(*records.makeRecord(pattern.name, pattern.loc), written.tokens);
  if (FunctionHeader header;
      pattern.form == Template::Form::Function && replayer.replayFunctionHeader(written.tokens, header)) {
    scopes.enterQualifier(header.qualifier);
    replayer.replayFunctionBody(*functions.makeFunction(header));
  }
  context.unit.functions.resize(functionCount);
  context.unit.globals.resize(globalCount);
}

void Templates::checkUnusedTemplates() {
  for (size_t i = 0, count = templates.size(); i < count && !report.stopped(); ++i)
    checkUnusedTemplate(*templates[i]);
}

} // namespace hlslc::sema
