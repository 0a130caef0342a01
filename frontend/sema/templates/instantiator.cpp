#include "frontend/sema/templates/instantiator.h"

#include "frontend/ast/constant.h"
#include "frontend/lex/source.h"
#include "frontend/sema/declarations/functions.h"
#include "frontend/sema/declarations/records.h"
#include "frontend/sema/declarations/variables.h"
#include "frontend/sema/names/scopes.h"
#include "frontend/sema/reporter.h"
#include "frontend/sema/templates/deduction.h"
#include "frontend/sema/templates/patterns.h"

namespace hlslc::sema {
namespace {

/// Beside one for each token. It is how many tokens could be parsed in the time that it takes to set one up.
constexpr unsigned StepsOfAnInstance = 32;

/// Whether a parameter that was not given explicitly can be deduced from `pattern`.
bool mentionsParameterFrom(const Type *pattern, size_t first) {
  if (!pattern->isDependent())
    return false;
  if (patternOf(pattern) == Pattern::Parameter)
    return pattern->count >= first;
  return llvm::any_of(pattern->args,
                      [=](const TemplateArg &arg) { return mentionsParameterFrom(arg.type, first); });
}

} // namespace

bool Instantiator::enterTemplate(const TemplateSource &written, const Decl *subject, Loc loc) {
  // `noteRequest` has seen to the signature of a function.
  context.lastingEffects += !isOverloadable(subject);
  unsigned depth = mode.instantiation ? mode.instantiation->depth + 1 : 1;
  if (depth > Meter::MaxDepth)
    report.tooDeep(loc, "instances of templates");
  if (!report.afford(StepsOfAnInstance, loc, "instantiating templates"))
    return false;
  auto *step = context.make<Instantiation>();
  *step = {loc, subject, mode.instantiation, depth};
  mode = {.instantiation = step, .isMuted = mode.isMuted};
  scopes.turnTo(written.environment);
  scopes.enterTemplateParameters();
  return true;
}

bool Instantiator::enterInstance(const TemplateSource &written, ArrayRef<TemplateArg> args,
                                 const Decl *subject, Loc loc) {
  if (!enterTemplate(written, subject, loc))
    return false;
  for (auto [param, arg] : llvm::zip(written.params, args))
    scopes.bindArgument(param, arg);
  return true;
}

bool Instantiator::completeArgument(const Template &owner, const TemplateParam &param, TemplateArg &arg,
                                    Loc loc) {
  if (!arg.type) {
    if (!param.defaultTokens)
      return bool(report.error(loc, quote(owner.name) + " needs an argument for its parameter " +
                                        Twine(&param - owner.declaration.params.data() + 1) +
                                        ", which has no default"));
    arg = replayer.replayTemplateArgument(param.defaultTokens);
    if (!arg.type || (arg.isValue && arg.type == opaqueType(context)))
      return false;
  }
  if (arg.isValue != (param.typeTokens != nullptr))
    return bool(report.error(loc, "a template argument of " + quote(owner.name) + " must be " +
                                      (arg.isValue ? "a type" : "an integer constant")));
  if (const auto *record = static_cast<const Record *>(arg.type->structDecl);
      !arg.type->isDependent() && param.isTemplate != (record && record->named))
    return bool(report.error(loc, "a template argument of " + quote(owner.name) + " must be " +
                                      (param.isTemplate ? "a template" : "a type")));
  if (!arg.isValue) {
    arg.type = asArgument(context, arg.type, arg.type->isConst);
    return true;
  }
  const Type *type = replayer.replayType(param.typeTokens);
  if (!type || type->isDependent() || arg.type->isDependent())
    return type != nullptr;
  if (!type->isScalar() || isFloat(type->scalar))
    return bool(report.error(param.loc,
                             "a template takes integers, bools and enums as values, and not " + quote(type)));
  arg.value = convertScalar({.integer = arg.value}, ScalarKind::Int64, type->scalar).integer;
  arg.type = type->canonical;
  return true;
}

bool Instantiator::completeArguments(const Template &owner, Deduced &args, Loc loc) {
  ArrayRef<TemplateParam> params = owner.declaration.params;
  if (args.size() > params.size())
    return bool(report.error(loc, quote(owner.name) + " has " + counted(params.size(), "template parameter") +
                                      ", and is given " + Twine(args.size())));
  args.resize(params.size());
  if (!enterTemplate(owner.declaration, &owner, loc))
    return false;
  bool isDependent = false;
  for (auto [param, arg] : llvm::zip(params, args)) {
    unsigned errors = report.errorCount();
    if (!completeArgument(owner, param, arg, loc)) {
      // A default that is made from dependent arguments has no value yet.
      if (!isDependent || report.errorCount() != errors)
        return false;
      arg = {opaqueType(context), 0, param.typeTokens != nullptr};
    }
    isDependent |= arg.type->isDependent();
    scopes.bindArgument(param, arg);
  }
  return true;
}

const Type *Instantiator::instantiateType(Template &owner, const Name &name) {
  if (!name.hasArgs && !owner.declaration.params.front().defaultTokens)
    return report.error(name.loc, quote(owner.name) + " is a template; give its arguments in <...>");
  const Type *written = makePattern(context, Pattern::Instance, owner.index, name.args);
  if (const Decl *known = instances.lookup(written))
    return cast<StructDecl>(known)->type;
  Deduced args(name.args);
  Detour detour(scopes, mode);
  if (!completeArguments(owner, args, name.loc))
    return nullptr;
  if (owner.form == Template::Form::Alias)
    return replayer.replayType(owner.definition.tokens);
  const Type *key = makePattern(context, Pattern::Instance, owner.index, args);
  if (anyDependent(args))
    return key;
  Decl *instance = instances.lookup(key);
  if (!instance) {
    Record *record = records.makeRecord(owner.name, owner.loc);
    record->parent = owner.parent;
    record->origin = &owner;
    record->templateArgs = key->args;
    record->nextInstance = std::exchange(owner.instances, record);
    scopes.declareMember(record, source.identifier(owner.name), record);
    instances[key] = instance = record;
  }
  instances[written] = instance;
  return cast<StructDecl>(instance)->type;
}

Template *Instantiator::choosePartial(Template &owner, ArrayRef<TemplateArg> args, Deduced &deduced,
                                      Loc loc) {
  SmallVector<std::pair<Template *, Deduced>, 2> matches;
  for (Template *partial = owner.partials; partial && context.meter.spendSteps(1); partial = partial->next)
    if (Deduced attempt; matchesPartial(*partial, args, attempt, loc))
      matches.push_back({partial, attempt});
  if (!report.afford(matches.size() * matches.size(), loc, "choosing a specialisation"))
    return nullptr;
  for (const auto &match : matches) {
    if (llvm::all_of(matches, [&](const auto &other) {
          return &other == &match || isMoreSpecialized(context, *match.first, *other.first);
        })) {
      deduced = match.second;
      return match.first;
    }
  }
  if (!matches.empty())
    return report.error(loc, "ambiguous: several specialisations of " + quote(owner.name) +
                                 " fit these arguments, and none is the closest");
  deduced.assign(args.begin(), args.end());
  return &owner;
}

bool Instantiator::matchesPartial(const Template &partial, ArrayRef<TemplateArg> args, Deduced &deduced,
                                  Loc loc) {
  deduced.resize(partial.declaration.params.size());
  if (!deduceAll(context, partial.pattern, args, deduced))
    return false;
  Detour detour(scopes, mode);
  Reporter::Trial trial(report);
  // Parts of the pattern that deduce nothing must come out as the arguments.
  bool matches = completeArguments(partial, deduced, loc);
  if (matches) {
    ArrayRef<TemplateArg> substituted = replayer.replayTemplateArguments(partial.declaration.argumentTokens);
    matches = !trial.hasFailed();
    for (auto [written, actual] : llvm::zip(substituted, args))
      matches =
          matches && written.type &&
          (written.isValue
               ? convertScalar({.integer = written.value}, ScalarKind::Int64, actual.type->scalar).integer ==
                     actual.value
               : asArgument(context, written.type, written.type->isConst) == actual.type);
  }

  return matches;
}

void Instantiator::instantiateRecord(Record &record, Loc loc) {
  if (record.isExplicitSpecialization)
    return;
  Deduced args;
  Template *chosen = choosePartial(*record.origin, record.templateArgs, args, loc);
  if (!chosen || !chosen->definition.tokens)
    return;
  {
    Detour detour(scopes, mode);
    mode.isMuted = false;
    if (!enterInstance(chosen->definition, args, &record, loc))
      return;
    chosen->isUsed = true;
    record.attrs = chosen->definition.attrs;
    record.isClass = chosen->definition.isClass;
    replayer.replayStructBody(record, chosen->definition.tokens);
  }
  SmallVector<const Template *, 8> outOfLine;
  for (const Template *member = record.origin->outOfLineMembers; member; member = member->next)
    outOfLine.push_back(member);
  for (const Template *member : llvm::reverse(outOfLine))
    instantiateOutOfLine(*member, record);
}

void Instantiator::instantiateOutOfLine(const Template &member, const Record &record) {
  Deduced args(member.definition.params.size());
  if (record.isExplicitSpecialization || !deduceAll(context, member.pattern, record.templateArgs, args))
    return;
  // It belongs to the partial specialisation, or the primary template, that has the same pattern.
  Deduced unused;
  const Template *chosen = choosePartial(*record.origin, record.templateArgs, unused, member.loc);
  if (chosen && chosen != record.origin && chosen->pattern != member.pattern)
    return;
  Detour detour(scopes, mode);
  mode.isMuted = false;
  if (llvm::all_of(args, [](const TemplateArg &arg) { return arg.type; }) &&
      enterInstance(member.definition, args, &record, member.loc))
    replayer.replayDeclaration(member.definition.tokens);
}

const VarDecl *Instantiator::instantiateVariable(Template &owner, const Name &name) {
  if (!name.hasArgs)
    return report.error(name.loc, quote(owner.name) + " is a template; give its arguments in <...>");
  Deduced args(name.args), bound;
  if (Detour detour(scopes, mode); !completeArguments(owner, args, name.loc) || anyDependent(args))
    return nullptr;
  const Type *key = makePattern(context, Pattern::Instance, owner.index, args);
  if (auto known = instances.find(key); known != instances.end())
    return llvm::cast_or_null<VarDecl>(known->second);
  const Template *chosen = choosePartial(owner, args, bound, name.loc);
  Detour detour(scopes, mode);
  mode.isMuted = false;
  Declaration declaration;
  Initializer initializer;
  if (!chosen || !enterInstance(chosen->definition, bound, &owner, name.loc) ||
      !replayer.replayVariable(chosen->definition.tokens, declaration, initializer))
    return nullptr;
  declaration.modifiers.add(Modifier::Static);
  VarDecl *var = variables.makeVariable(declaration);
  variables.initializeVariable(var, declaration, initializer);
  instances[key] = var;
  return var;
}

Function *Instantiator::instantiateSignature(Template &owner, Deduced &args, Loc loc) {
  const Type *written = nullptr;
  if (llvm::all_of(args, [](const TemplateArg &arg) { return arg.type; })) {
    written = makePattern(context, Pattern::Instance, owner.index, args);
    if (auto known = instances.find(written); known != instances.end())
      return static_cast<Function *>(known->second);
  }
  noteRequest(&owner, args, false, loc);
  Detour detour(scopes, mode);
  Reporter::Trial trial(report);
  Function *function = nullptr;
  if (completeArguments(owner, args, loc)) {
    const Type *key = makePattern(context, Pattern::Instance, owner.index, args);
    function = static_cast<Function *>(instances.lookup(key));
    FunctionHeader header;
    if (!function && replayer.replayFunctionHeader(owner.declaration.tokens, header) && !trial.hasFailed()) {
      function = functions.makeFunction(header);
      function->origin = &owner;
      function->templateArgs = key->args;
      instances[key] = function = function->isInvalid ? nullptr : function;
    }
  }

  if (written)
    instances[written] = function;
  return function;
}

void Instantiator::requireBody(Function &function, Loc loc) {
  if (!function.isInstantiation || function.neededAt || mode.isMuted || mode.isDryRun || mode.isUnevaluated)
    return;
  auto *step = context.make<Instantiation>();
  *step = {loc, &function, mode.instantiation, mode.instantiation ? mode.instantiation->depth : 0};
  function.neededAt = step;
  noteRequest(function.origin, function.templateArgs, true, loc);
  if (function.origin)
    context.unit.functions.push_back(&function);
  pendingBodies.push_back(&function);
}

void Instantiator::instantiateBody(Function &function) {
  if (function.isStarted || function.isExplicitSpecialization)
    return;
  Detour detour(scopes, mode);
  mode.isMuted = false;
  mode.instantiation = function.neededAt->outer;
  Loc loc = function.neededAt->loc;
  if (!function.origin) {
    if (!function.bodyTokens || !enterTemplate({.environment = function.environment}, &function, loc))
      return;
    replayer.replayFunctionBody(function);
    return;
  }
  function.origin->isUsed = true;
  const TemplateSource &definition = function.origin->definition;
  if (!definition.tokens || !enterInstance(definition, function.templateArgs, &function, loc))
    return;
  if (!function.bodyTokens) {
    FunctionHeader header;
    if (!replayer.replayFunctionHeader(definition.tokens, header))
      return;
    scopes.enterQualifier(header.qualifier);
    functions.redeclareFunction(function, header);
  }
  replayer.replayFunctionBody(function);
}

Function *Instantiator::deduceCall(Template &owner, const Name &name, ArrayRef<const Type *> argumentTypes,
                                   const Type *result) {
  size_t count = owner.declaration.params.size();
  if (name.args.size() > count || argumentTypes.size() > owner.pattern.size())
    return nullptr;
  Deduced args(count);
  auto deduceFrom = [&](const Type *pattern, const Type *type) {
    if (!mentionsParameterFrom(pattern, name.args.size()))
      return true;
    return deduce(context, TemplateArg::ofType(pattern),
                  TemplateArg::ofType(context.promotedLike(type->canonical, type)), args);
  };
  // A literal says what a parameter is only if no other argument does.
  for (auto [pattern, type] : llvm::zip(owner.pattern, argumentTypes))
    if (!type->isLiteral() && !deduceFrom(pattern.type, type))
      return nullptr;
  for (auto [pattern, type] : llvm::zip(owner.pattern, argumentTypes)) {
    Deduced before = args;
    ScalarKind kind = isFloat(type->scalar) ? ScalarKind::Float : ScalarKind::Int;
    if (type->isLiteral() && !deduceFrom(pattern.type, context.withScalar(type, kind)))
      args = before;
  }
  if (result && owner.resultPattern && !deduceFrom(owner.resultPattern, result))
    return nullptr;
  llvm::copy(name.args, args.begin());
  return instantiateSignature(owner, args, name.loc);
}

void Instantiator::instantiatePendingBodies() {
  // Instantiating one body may ask for more.
  for (size_t i = 0; i < pendingBodies.size() && !report.stopped(); ++i)
    instantiateBody(*pendingBodies[i]);
}

bool Instantiator::addVariableInstance(const Template &owner, ArrayRef<TemplateArg> args, VarDecl *var) {
  return instances.try_emplace(makePattern(context, Pattern::Instance, owner.index, args), var).second;
}

} // namespace hlslc::sema
