// Declares templates and their specialisations.
#include "frontend/ast/constant.h"
#include "frontend/sema/limits.h"
#include "frontend/sema/sema.h"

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

Environment Sema::currentEnvironment() const {
  return {state.environment.scope, std::min(state.environment.horizon, context.declCount() + 1)};
}

void Sema::enterTemplateParameters() { enterScope(nullptr); }

const Type *Sema::makePattern(Pattern form, uint32_t index, ArrayRef<TemplateArg> args,
                              const intrinsics::ObjectInfo *object) {
  return context.intern(
      {.kind = TypeKind::Dependent, .rows = uint8_t(form), .count = index, .object = object, .args = args});
}

const Type *Sema::opaqueType() { return makePattern(Pattern::Opaque, 0, {}); }

const Type *Sema::dependentArrayOf(const Type *element, TemplateArg count) {
  return element ? makePattern(Pattern::Array, 0, {TemplateArg::ofType(element), count}) : nullptr;
}

void Sema::bindPatternParameter(const TemplateParam &param, unsigned index) {
  bindArgument(param, {makePattern(Pattern::Parameter, index, {}), 0, param.typeTokens != nullptr});
}

void Sema::bindArgument(const TemplateParam &param, TemplateArg arg) {
  if (!param.ident)
    return;
  state.hasDependentArguments |= arg.type && arg.type->isDependent();
  if (param.isTemplate && arg.type && arg.type->isStruct()) {
    declare(param.ident, static_cast<const Record *>(arg.type->structDecl)->named);
  } else if (param.isTemplate) {
    auto *standIn = makeDecl<Template>(param.ident->name, param.loc);
    standIn->form = Template::Form::StandIn;
    standIn->nameType = arg.type;
    declare(param.ident, standIn);
  } else if (arg.isValue) {
    auto *constant = makeDecl<EnumeratorDecl>(param.ident->name, param.loc);
    constant->type = arg.type;
    constant->value = arg.value;
    declare(param.ident, constant);
  } else {
    auto *alias = makeDecl<TypedefDecl>(param.ident->name, param.loc);
    alias->type = arg.type;
    declare(param.ident, alias);
  }
}

std::optional<TemplateArg> Sema::valueParameter(const Name &name) {
  const auto *constant = name.found ? dyn_cast<EnumeratorDecl>(name.found->decl) : nullptr;
  if (!constant || !constant->type || !constant->type->isDependent())
    return std::nullopt;
  return TemplateArg::ofValue(constant->type, 0);
}

TemplateArg Sema::makeValueArgument(const Expr *value, Loc loc) {
  if (!value)
    return {.isValue = true};
  std::optional<int64_t> constant = evaluateInteger(value);
  if (constant && !isFloat(value->type->scalar))
    return TemplateArg::ofValue(settleLiteral(value)->type->canonical, *constant);
  error(loc, "a template argument must be a type or an integer constant");
  return {.isValue = true};
}

Template *Sema::templateOf(const Binding *found) const {
  for (; found; found = found->next) {
    if (auto *pattern = dyn_cast<Template>(found->decl))
      return pattern;
    // Inside an instance, the name of its template means the instance unless arguments follow.
    if (isa<StructDecl>(found->decl))
      return static_cast<const Record *>(found->decl)->origin;
  }
  return nullptr;
}

const Type *Sema::templateNameType(const Name &name) {
  auto *pattern = cast<Template>(name.found->decl);
  if (!pattern->nameType && pattern->form != Template::Form::StandIn) {
    Record *record = makeRecord(pattern->name, pattern->loc);
    record->parent = pattern->parent;
    record->named = pattern;
    pattern->nameType = record->type;
  }
  return pattern->nameType;
}

Template *Sema::makeTemplate(Template::Form form, StringRef name, Loc loc, const TemplateSource &written) {
  auto *pattern = makeDecl<Template>(name, loc);
  pattern->form = form;
  pattern->index = templates.size();
  pattern->declaration = written;
  templates.push_back(pattern);
  return pattern;
}

void Sema::declarePartial(Template::Form form, const Name &name, const TemplateSource &written) {
  Template *primary = templateOf(name.found);
  if (!primary || primary->form != form) {
    reportUndeclared(name, "template");
    return;
  }
  Deduced args(name.args);
  SavedState saved(*this);
  if (name.isUnknowable || state.isDryRun || !completeArguments(*primary, args, name.loc))
    return;
  Template *partial = makeTemplate(form, primary->name, name.loc, written);
  partial->definition = written;
  partial->pattern = context.copy<TemplateArg>(args);
  partial->next = std::exchange(primary->partials, partial);
  unsigned count = 0;
  for (; partial; partial = partial->next)
    ++count;
  if (count > limits::partialSpecializations)
    limitExceeded(name.loc, "the number of partial specialisations", limits::partialSpecializations);
}

void Sema::declareTemplate(Template::Form form, const Name &name, const TemplateSource &written,
                           bool isDefinition) {
  if (name.hasArgs) {
    if (isDefinition)
      declarePartial(form, name, written);
    return;
  }
  const Binding *previous = name.isQualified ? name.found : lookupHere(name.ident);
  auto *pattern = previous ? dyn_cast<Template>(previous->decl) : nullptr;
  if (!pattern || pattern->form != form) {
    pattern = makeTemplate(form, name.ident->name, name.loc, written);
    declare(name.ident, pattern);
  } else if (!sameKinds(pattern->declaration.params, written.params)) {
    error(name.loc,
          "the parameters of template " + quote(pattern->name) + " differ from those declared before");
    return;
  } else if (isDefinition && pattern->definition.tokens) {
    reportRedefinition(pattern->name, name.loc, pattern);
    return;
  } else if (hasDefaults(written.params)) {
    pattern->declaration = written;
  }
  if (isDefinition)
    pattern->definition = written;
}

void Sema::declareOutOfLineMember(const Name &name, const TemplateSource &written) {
  const Type *qualifier = name.dependentQualifier;
  if (patternOf(qualifier) != Pattern::Instance) {
    error(name.loc, "the qualifier of this declaration does not name a struct template");
    return;
  }
  Template &owner = *templates[qualifier->count];
  Template *member = makeTemplate(Template::Form::OutOfLineMember, name.ident->name, name.loc, written);
  member->definition = written;
  member->pattern = qualifier->args;
  member->next = std::exchange(owner.outOfLineMembers, member);
  for (const Record *instance = owner.instances; instance; instance = instance->nextInstance)
    if (instance->isComplete)
      instantiateOutOfLine(*member, *instance);
}

void Sema::declareFunctionTemplate(const FunctionHeader &header, const TemplateSource &written,
                                   ArrayRef<Token> resultTokens) {
  SmallVector<TemplateArg, 8> parameterTypes;
  for (const VarDecl *param : header.params)
    parameterTypes.push_back(TemplateArg::ofType(param->type ? param->type->canonical : opaqueType()));
  SavedState saved(*this);
  enterQualifier(header.qualifier);
  checkFunctionHeader(header);
  Template *pattern = makeTemplate(Template::Form::Function, header.name(), header.loc, written);
  pattern->pattern = context.copy<TemplateArg>(parameterTypes);
  pattern->resultPattern = header.type ? header.type->canonical : nullptr;
  pattern->resultTokens = resultTokens;
  pattern->isConstMethod = header.isConstMethod;
  pattern->isOutOfLine = header.qualifier != nullptr;
  pattern->intrinsic = intrinsicNamed(header.ident);

  const Binding *previous = lookupHere(header.ident);
  while (previous && !(isa<Template>(previous->decl) &&
                       redeclares(*cast<Template>(previous->decl), *pattern, header.bodyTokens)))
    previous = previous->next;
  if (previous)
    pattern = cast<Template>(previous->decl);
  else if (header.qualifier)
    error(header.loc, quote(qualifiedName(*header.qualifier)) + " declares no template " +
                          quote(header.name()) + " with these parameters");
  else
    declare(header.ident, pattern);
  if (header.bodyTokens && pattern->definition.tokens)
    reportRedefinition(pattern->name, header.loc, pattern);
  else if (header.bodyTokens)
    pattern->definition = written;
}

Record *Sema::specializeStruct(const Name &name, bool isDefinition) {
  Template *primary = templateOf(name.found);
  if (!primary || primary->form != Template::Form::Struct || !name.hasArgs)
    return reportUndeclared(name, "struct template");
  if (!name.type)
    return nullptr;
  // No argument is ever a reference, so this one is never chosen.
  if (llvm::any_of(name.args, [](const TemplateArg &arg) { return arg.type && arg.type->isReference; }))
    return makeRecord(primary->name, name.loc);
  auto *record = const_cast<Record *>(static_cast<const Record *>(name.type->structDecl));
  if (record->isStarted && (isDefinition || !record->isExplicitSpecialization))
    return error(name.loc, quote(name.type) + " is specialised after it has been defined or used");
  record->isExplicitSpecialization = true;
  record->loc = name.loc;
  return record;
}

Function *Sema::findInstance(const Name &name, const FunctionHeader &header) {
  SmallVector<const Type *, 8> types;
  for (const VarDecl *param : header.params)
    types.push_back(param->type);
  if (name.isUnknowable || state.isDryRun || !header.type || llvm::is_contained(types, nullptr))
    return nullptr;
  Function *best = nullptr;
  bool hasTemplates = false;
  for (const Binding *binding = name.found; binding; binding = binding->next) {
    auto *pattern = dyn_cast<Template>(binding->decl);
    if (!pattern || pattern->form != Template::Form::Function || pattern->pattern.size() != types.size())
      continue;
    hasTemplates = true;
    Function *function = deduceCall(*pattern, name, types, header.type);
    auto matches = [](const Type *type, const VarDecl *param) { return sameType(type, param->type); };
    if (function && !function->isInvalid &&
        std::equal(types.begin(), types.end(), function->params.begin(), matches) &&
        (!function->result || sameType(function->result, header.type)) &&
        (!best || isMoreSpecialized(*pattern, *best->origin)))
      best = function;
  }
  // `template <> void Box<int>::method()` specialises an ordinary member.
  if (!hasTemplates && header.qualifier)
    return declareFunction(header);
  return best ? best
              : error(header.loc,
                      quote(header.name()) + " has no instance with these parameters and this result");
}

void Sema::instantiateExplicitly(const Name &name, const FunctionHeader &header) {
  if (Function *function = findInstance(name, header))
    requireBody(*function, header.loc);
}

void Sema::instantiateExplicitly(const Type *type, Loc loc) {
  if (type)
    requireComplete(type, loc, "this instance");
}

Function *Sema::specializeFunction(const Name &name, const FunctionHeader &header) {
  Function *best = findInstance(name, header);
  if (!best || !best->origin)
    return best;
  if (best->isStarted)
    return error(header.loc, "this specialisation of " + quote(header.name()) + " has a body already");
  best->isExplicitSpecialization = true;
  best->bodyTokens = nullptr;
  redeclareFunction(*best, header);
  return best;
}

void Sema::specializeVariable(const Name &name, const Declaration &declaration,
                              const Initializer &initializer) {
  Template *primary = templateOf(name.found);
  if (!primary || primary->form != Template::Form::Variable) {
    initializeVariable(declareVariable(declaration), declaration, initializer);
    return;
  }
  Deduced args(name.args);
  if (SavedState saved(*this); name.isUnknowable || !completeArguments(*primary, args, name.loc))
    return;
  Declaration instance = declaration;
  instance.modifiers.add(Modifier::Static);
  VarDecl *var = makeVariable(instance);
  initializeVariable(var, instance, initializer);
  if (!instances.try_emplace(makePattern(Pattern::Instance, primary->index, args), var).second)
    error(name.loc, quote(primary->name) + " is specialised after it has been defined or used");
}

} // namespace hlslc::sema
