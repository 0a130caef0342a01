// Makes instances of templates, by parsing them again with their parameters bound.
#include "frontend/ast/constant.h"
#include "frontend/sema/limits.h"
#include "frontend/sema/sema.h"

namespace hlslc::sema {

bool Sema::enterTemplate(const TemplateSource &written, const Decl *subject, Loc loc) {
  unsigned depth = state.instantiation ? state.instantiation->depth + 1 : 1;
  if (depth > limits::templateDepth)
    limitExceeded(loc, "the depth of template instantiation", limits::templateDepth);
  else if (++instantiationCount > limits::templateInstantiations)
    limitExceeded(loc, "the number of template instantiations", limits::templateInstantiations);
  else if (instantiatedTokens > limits::instantiatedTokens)
    limitExceeded(loc, "the number of tokens in instances of templates", limits::instantiatedTokens);
  if (stopped())
    return false;
  auto *step = context.make<Instantiation>();
  *step = {loc, subject, state.instantiation, depth};
  state = {.environment = written.environment,
           .hiddenLocals = uint32_t(locals.size()),
           .isMuted = state.isMuted,
           .instantiation = step};
  enterTemplateParameters();
  return true;
}

bool Sema::enterInstance(const TemplateSource &written, ArrayRef<TemplateArg> args, const Decl *subject,
                         Loc loc) {
  if (!enterTemplate(written, subject, loc))
    return false;
  for (auto [param, arg] : llvm::zip(written.params, args))
    bindArgument(param, arg);
  return true;
}

bool Sema::completeArgument(const Template &owner, const TemplateParam &param, TemplateArg &arg, Loc loc) {
  if (!arg.type) {
    if (!param.defaultTokens)
      return bool(error(loc, quote(owner.name) + " needs an argument for its parameter " +
                                 Twine(&param - owner.declaration.params.data() + 1) +
                                 ", which has no default"));
    arg = replayer.replayTemplateArgument(param.defaultTokens);
    if (!arg.type || (arg.isValue && arg.type == opaqueType()))
      return false;
  }
  if (arg.isValue != (param.typeTokens != nullptr))
    return bool(error(loc, "a template argument of " + quote(owner.name) + " must be " +
                               (arg.isValue ? "a type" : "an integer constant")));
  if (const auto *record = static_cast<const Record *>(arg.type->structDecl);
      !arg.type->isDependent() && param.isTemplate != (record && record->named))
    return bool(error(loc, "a template argument of " + quote(owner.name) + " must be " +
                               (param.isTemplate ? "a template" : "a type")));
  if (!arg.isValue) {
    arg.type = context.withConst(arg.type->canonical, arg.type->isConst);
    return true;
  }
  const Type *type = replayer.replayType(param.typeTokens);
  if (!type || type->isDependent() || arg.type->isDependent())
    return type != nullptr;
  if (!type->isScalar() || isFloat(type->scalar))
    return bool(
        error(param.loc, "a template takes integers, bools and enums as values, and not " + quote(type)));
  arg.value = convertScalar({.integer = arg.value}, ScalarKind::Int64, type->scalar).integer;
  arg.type = type->canonical;
  return true;
}

bool Sema::completeArguments(const Template &owner, Deduced &args, Loc loc) {
  ArrayRef<TemplateParam> params = owner.declaration.params;
  if (args.size() > params.size())
    return bool(error(loc, quote(owner.name) + " has " + counted(params.size(), "template parameter") +
                               ", and is given " + Twine(args.size())));
  args.resize(params.size());
  if (!enterTemplate(owner.declaration, &owner, loc))
    return false;
  bool isDependent = false;
  for (auto [param, arg] : llvm::zip(params, args)) {
    unsigned errors = errorCount;
    if (!completeArgument(owner, param, arg, loc)) {
      // A default that is made from dependent arguments has no value yet.
      if (!isDependent || errorCount != errors)
        return false;
      arg = {opaqueType(), 0, param.typeTokens != nullptr};
    }
    isDependent |= arg.type->isDependent();
    bindArgument(param, arg);
  }
  return true;
}

const Type *Sema::instantiateType(Template &owner, const Name &name) {
  if (!name.hasArgs && !owner.declaration.params.front().defaultTokens)
    return error(name.loc, quote(owner.name) + " is a template; give its arguments in <...>");
  const Type *written = makePattern(Pattern::Instance, owner.index, name.args);
  if (const Decl *known = instances.lookup(written))
    return cast<StructDecl>(known)->type;
  Deduced args(name.args);
  SavedState saved(*this);
  if (!completeArguments(owner, args, name.loc))
    return nullptr;
  if (owner.form == Template::Form::Alias)
    return replayer.replayType(owner.definition.tokens);
  const Type *key = makePattern(Pattern::Instance, owner.index, args);
  if (anyDependent(args))
    return key;
  Decl *instance = instances.lookup(key);
  if (!instance) {
    Record *record = makeRecord(owner.name, owner.loc);
    record->parent = owner.parent;
    record->origin = &owner;
    record->templateArgs = key->args;
    record->nextInstance = std::exchange(owner.instances, record);
    members[{record, source.identifier(owner.name)}] = prepend(record, nullptr);
    instances[key] = instance = record;
  }
  instances[written] = instance;
  return cast<StructDecl>(instance)->type;
}

const Template *Sema::choosePartial(const Template &owner, ArrayRef<TemplateArg> args, Deduced &deduced,
                                    Loc loc) {
  SmallVector<std::pair<const Template *, Deduced>, 2> matches;
  for (const Template *partial = owner.partials; partial; partial = partial->next)
    if (Deduced attempt; matchesPartial(*partial, args, attempt, loc))
      matches.push_back({partial, attempt});
  for (const auto &match : matches) {
    if (llvm::all_of(matches, [&](const auto &other) {
          return &other == &match || isMoreSpecialized(*match.first, *other.first);
        })) {
      deduced = match.second;
      return match.first;
    }
  }
  if (!matches.empty())
    return error(loc, "ambiguous: several specialisations of " + quote(owner.name) +
                          " fit these arguments, and none is the closest");
  deduced.assign(args.begin(), args.end());
  return &owner;
}

bool Sema::matchesPartial(const Template &partial, ArrayRef<TemplateArg> args, Deduced &deduced, Loc loc) {
  deduced.resize(partial.declaration.params.size());
  if (!deduceAll(partial.pattern, args, deduced))
    return false;
  SavedState saved(*this);
  state.isMuted = true;
  unsigned errors = errorCount;
  // Parts of the pattern that deduce nothing must come out as the arguments.
  bool matches = completeArguments(partial, deduced, loc);
  if (matches) {
    ArrayRef<TemplateArg> substituted = replayer.replayTemplateArguments(partial.declaration.argumentTokens);
    matches = errorCount == errors;
    for (auto [written, actual] : llvm::zip(substituted, args))
      matches =
          matches && written.type &&
          (written.isValue
               ? convertScalar({.integer = written.value}, ScalarKind::Int64, actual.type->scalar).integer ==
                     actual.value
               : sameType(written.type, actual.type) && written.type->isConst == actual.type->isConst);
  }
  errorCount = errors;
  return matches;
}

void Sema::instantiateRecord(Record &record, Loc loc) {
  if (record.isExplicitSpecialization)
    return;
  Deduced args;
  const Template *chosen = choosePartial(*record.origin, record.templateArgs, args, loc);
  if (!chosen || !chosen->definition.tokens)
    return;
  {
    SavedState saved(*this);
    state.isMuted = false;
    if (!enterInstance(chosen->definition, args, &record, loc))
      return;
    templates[chosen->index]->isUsed = true;
    record.attrs = chosen->definition.attrs;
    replayer.replayStructBody(record, chosen->definition.tokens);
  }
  SmallVector<const Template *, 8> outOfLine;
  for (const Template *member = record.origin->outOfLineMembers; member; member = member->next)
    outOfLine.push_back(member);
  for (const Template *member : llvm::reverse(outOfLine))
    instantiateOutOfLine(*member, record);
}

void Sema::instantiateOutOfLine(const Template &member, const Record &record) {
  Deduced args(member.definition.params.size());
  if (record.isExplicitSpecialization || !deduceAll(member.pattern, record.templateArgs, args))
    return;
  // It belongs to the partial specialisation, or the primary template, that has the same pattern.
  Deduced unused;
  const Template *chosen = choosePartial(*record.origin, record.templateArgs, unused, member.loc);
  if (chosen && chosen != record.origin && chosen->pattern != member.pattern)
    return;
  SavedState saved(*this);
  state.isMuted = false;
  if (llvm::all_of(args, [](const TemplateArg &arg) { return arg.type; }) &&
      enterInstance(member.definition, args, &record, member.loc))
    replayer.replayDeclaration(member.definition.tokens);
}

const VarDecl *Sema::instantiateVariable(Template &owner, const Name &name) {
  if (!name.hasArgs)
    return error(name.loc, quote(owner.name) + " is a template; give its arguments in <...>");
  Deduced args(name.args), bound;
  if (SavedState saved(*this); !completeArguments(owner, args, name.loc) || anyDependent(args))
    return nullptr;
  const Type *key = makePattern(Pattern::Instance, owner.index, args);
  if (auto known = instances.find(key); known != instances.end())
    return llvm::cast_or_null<VarDecl>(known->second);
  const Template *chosen = choosePartial(owner, args, bound, name.loc);
  SavedState saved(*this);
  state.isMuted = false;
  Declaration declaration;
  Initializer initializer;
  if (!chosen || !enterInstance(chosen->definition, bound, &owner, name.loc) ||
      !replayer.replayVariable(chosen->definition.tokens, declaration, initializer))
    return nullptr;
  declaration.modifiers.add(Modifier::Static);
  VarDecl *var = makeVariable(declaration);
  initializeVariable(var, declaration, initializer);
  instances[key] = var;
  return var;
}

Function *Sema::instantiateSignature(Template &owner, Deduced &args, Loc loc) {
  const Type *written = nullptr;
  if (llvm::all_of(args, [](const TemplateArg &arg) { return arg.type; })) {
    written = makePattern(Pattern::Instance, owner.index, args);
    if (auto known = instances.find(written); known != instances.end())
      return static_cast<Function *>(known->second);
  }
  SavedState saved(*this);
  state.isMuted = true;
  unsigned errors = errorCount;
  Function *function = nullptr;
  if (completeArguments(owner, args, loc)) {
    const Type *key = makePattern(Pattern::Instance, owner.index, args);
    function = static_cast<Function *>(instances.lookup(key));
    FunctionHeader header;
    if (!function && replayer.replayFunctionHeader(owner.declaration.tokens, header) &&
        errorCount == errors) {
      function = makeFunction(header);
      function->origin = &owner;
      function->templateArgs = key->args;
      instances[key] = function = function->isInvalid ? nullptr : function;
    }
  }
  errorCount = errors;
  if (written)
    instances[written] = function;
  return function;
}

void Sema::requireBody(Function &function, Loc loc) {
  if (!function.isInstantiation || function.neededAt || state.isMuted || state.isDryRun ||
      state.isUnevaluated)
    return;
  auto *step = context.make<Instantiation>();
  *step = {loc, &function, state.instantiation, state.instantiation ? state.instantiation->depth : 0};
  function.neededAt = step;
  if (function.origin)
    context.unit.functions.push_back(&function);
  pendingBodies.push_back(&function);
}

void Sema::instantiateBody(Function &function) {
  if (function.isStarted || function.isExplicitSpecialization)
    return;
  SavedState saved(*this);
  state.isMuted = false;
  state.instantiation = function.neededAt->outer;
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
    enterQualifier(header.qualifier);
    redeclareFunction(function, header);
  }
  replayer.replayFunctionBody(function);
}

void Sema::checkUnusedTemplate(const Template &pattern) {
  const TemplateSource &written = pattern.definition;
  const auto *owner = llvm::dyn_cast_or_null<StructDecl>(pattern.parent);
  if (pattern.isUsed || !written.tokens || (owner && !owner->templateArgs.empty()))
    return;
  SavedState saved(*this);
  state = {.environment = written.environment, .isDryRun = true};
  enterTemplateParameters();
  for (const TemplateParam &param : written.params)
    bindArgument(param, {.isValue = param.typeTokens != nullptr});
  size_t functionCount = context.unit.functions.size(), globalCount = context.unit.globals.size();
  // A base may declare any name.
  if (pattern.form == Template::Form::Struct && !written.tokens->is(lex::Tok::Colon))
    replayer.replayStructBody(*makeRecord(pattern.name, pattern.loc), written.tokens);
  if (FunctionHeader header;
      pattern.form == Template::Form::Function && replayer.replayFunctionHeader(written.tokens, header)) {
    enterQualifier(header.qualifier);
    replayer.replayFunctionBody(*makeFunction(header));
  }
  context.unit.functions.resize(functionCount);
  context.unit.globals.resize(globalCount);
}

} // namespace hlslc::sema
