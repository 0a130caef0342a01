// Calls: choosing among overloads, and passing arguments.
#include "frontend/sema/sema.h"

namespace hlslc::sema {
namespace {

bool isByReference(const VarDecl &param) {
  return param.has(Modifier::GroupShared) || param.attr(AttrKind::VkExtReference);
}

/// The built-in function that `decl` is, or has the name of.
std::optional<uint32_t> intrinsicOf(const Decl *decl) {
  if (const auto *builtin = dyn_cast<Builtin>(decl))
    return builtin->form == Builtin::Form::Function ? std::optional(builtin->value) : std::nullopt;
  if (const auto *pattern = dyn_cast<Template>(decl))
    return pattern->intrinsic;
  return isa<FunctionDecl>(decl) ? static_cast<const Function *>(decl)->intrinsic : std::nullopt;
}

bool isMember(const Decl *decl) { return llvm::isa_and_nonnull<StructDecl>(decl->parent); }

/// `(float, int2)`, for messages.
std::string describeArguments(ArrayRef<const Expr *> args) {
  std::string text;
  for (const Expr *arg : args)
    text += (text.empty() ? "" : ", ") + toString(arg->type->canonical);
  return "(" + text + ")";
}

size_t requiredArguments(const Function &function) {
  size_t count = function.params.size();
  while (count != 0 && function.params[count - 1]->init)
    --count;
  return count;
}

} // namespace

const Expr *Sema::makeCall(const Name &name, ArrayRef<const Expr *> args) {
  bool isValid = !name.isUnknowable && !llvm::is_contained(args, nullptr);
  const Decl *decl = name.found ? name.found->decl : nullptr;
  std::optional<uint32_t> intrinsic = decl ? intrinsicOf(decl) : std::nullopt;
  if (decl && !intrinsic && !isOverloadable(decl))
    return isa<Builtin>(decl) ? reportUndeclared(name, "function")
                              : makeValueCall(makeNameRef(name), args, name.loc);
  if (!isValid)
    return nullptr;

  // A choice between literals is a literal too, which a call cannot be.
  if (intrinsic && args.size() == 3 && args[1]->type->isLiteral() && args[2]->type->isLiteral() &&
      name.ident->name == "select")
    return conditionalNode(args[0], args[1], args[2], false, name.loc);

  CallSite site{name, nullptr, args};
  intrinsics::Failure failure;
  // As in DXC, a built-in that accepts the arguments wins over the user's function of the same name.
  if (intrinsic && (!name.qualifier || !decl->parent || !decl->parent->loc.valid())) {
    if (auto call = intrinsics::resolveFunction(context, *intrinsic, {args, name.args}, failure))
      return builtinCallNode(*call, site);
  }
  Binding *overloads =
      name.isQualified || (decl && isMember(decl)) ? name.found : addAssociatedFunctions(name, args);
  if (!overloads)
    return reportUndeclared(name, "identifier");
  if (isa<Builtin>(overloads->decl))
    return reportFailure(failure, site);
  if (decl && isMember(decl) && state.function && state.function->thisStruct)
    site.object = makeThis(name.loc);
  return callOverloads(overloads, site);
}

Binding *Sema::addAssociatedFunctions(const Name &name, ArrayRef<const Expr *> args) {
  Binding *overloads = name.found;
  for (const Expr *arg : args) {
    const Type *type = arg->type->innermost();
    const Decl *owner = type->isStruct() ? static_cast<const Decl *>(type->structDecl) : type->enumDecl;
    if (!owner)
      continue;
    while (owner && !isa<NamespaceDecl>(owner))
      owner = owner->parent;
    if (Binding *found = ownMembers(owner, name.ident);
        found && found != overloads && isOverloadable(found->decl))
      overloads = merge(overloads, found);
  }
  return overloads;
}

const Expr *Sema::makeHeapAccess(const Name &heap, const Expr *index) {
  if (!index)
    return nullptr;
  CallSite site{heap, nullptr, index};
  intrinsics::Failure failure;
  auto call =
      intrinsics::resolveFunction(context, cast<Builtin>(heap.found->decl)->value, {site.args}, failure);
  return call ? builtinCallNode(*call, site) : reportFailure(failure, site);
}

const Expr *Sema::makeMethodCall(const Expr *object, const Name &name, ArrayRef<const Expr *> args) {
  if (!object || name.isUnknowable || llvm::is_contained(args, nullptr))
    return nullptr;
  object = openBuffer(object);
  CallSite site{name, object, args};
  if (object->type->isObject() && intrinsics::hasMethod(object->type, name.ident->name)) {
    intrinsics::Failure failure;
    auto call =
        intrinsics::resolveMethod(context, object->type, name.ident->name, {args, name.args}, failure);
    return call ? builtinCallNode(*call, site) : reportFailure(failure, site);
  }
  if (object->type->isStruct()) {
    Binding *overloads = name.isQualified ? name.found : lookupIn(object->type->structDecl, name.ident);
    if (overloads && isOverloadable(overloads->decl) && isMember(overloads->decl))
      return callOverloads(overloads, site);
  }
  return makeValueCall(makeMember(object, name), args, name.loc);
}

const Expr *Sema::makeValueCall(const Expr *callee, ArrayRef<const Expr *> args, Loc loc) {
  if (!callee || llvm::is_contained(args, nullptr))
    return nullptr;
  if (std::optional<const Expr *> call = tryOperator("()", callee, args, loc))
    return *call;
  return error(loc, "a value of type " + quote(callee->type) + " cannot be called");
}

std::optional<uint64_t> Sema::argumentCost(const VarDecl &param, const Expr *arg) {
  const Type *from = arg->type, *to = param.type;
  if (isByReference(param)) {
    const VarDecl *root = rootVariable(arg);
    bool isShared = root && (root->storage == Storage::GroupShared || root->has(Modifier::GroupShared));
    if (!sameType(from, to) || (param.has(Modifier::GroupShared) && !isShared))
      return std::nullopt;
    return 0;
  }
  if (param.has(Modifier::Out) && !whyNotModifiable(arg).empty())
    return std::nullopt;
  if (sameType(from, to))
    return conversionCost(from, to);
  instantiateIfNeeded(to, arg->loc);
  Conversion inward = classify(from, to, false);
  if (inward == Conversion::ToBase || inward == Conversion::Identity)
    return conversionCost(from, to);
  if (inward == Conversion::None)
    return std::nullopt;
  uint64_t cost = param.has(Modifier::In) ? conversionCost(from, to) : 0;
  if (param.has(Modifier::Out)) {
    if (classify(to, from, false) == Conversion::None)
      return std::nullopt;
    cost += conversionCost(to, from);
  }
  return cost;
}

std::optional<uint64_t> Sema::callCost(const Function &function, const CallSite &site) {
  if (site.args.size() > function.params.size() || site.args.size() < requiredArguments(function))
    return std::nullopt;
  // Any method can be called on a const object, but one that agrees with the object is preferred.
  uint64_t total = site.object && site.object->type->isConst != function.isConstMethod;
  for (size_t i = 0; i < site.args.size(); ++i) {
    std::optional<uint64_t> cost = argumentCost(*function.params[i], site.args[i]);
    if (!cost)
      return std::nullopt;
    total += *cost;
  }
  return total;
}

const Expr *Sema::callOverloads(Binding *overloads, const CallSite &site) {
  if (state.isDryRun && (templateOf(overloads) || isMember(overloads->decl)))
    return nullptr;
  SmallVector<Candidate, 4> candidates;
  for (const Binding *binding = overloads; binding; binding = binding->next) {
    Function *function = nullptr;
    if (isa<FunctionDecl>(binding->decl) && !site.name.hasArgs) {
      function = static_cast<Function *>(binding->decl);
    } else if (isa<Template>(binding->decl) && isOverloadable(binding->decl)) {
      SmallVector<const Type *, 8> types;
      for (const Expr *arg : site.args)
        types.push_back(arg->type);
      function = deduceCall(*cast<Template>(binding->decl), site.name, types);
    }
    if (function && function->isInvalid)
      return nullptr;
    if (std::optional<uint64_t> cost = function ? callCost(*function, site) : std::nullopt)
      candidates.push_back({function, *cost});
  }
  if (candidates.empty()) {
    reportNoMatch(overloads, site);
    return nullptr;
  }
  Function *best = chooseBest(candidates, site);
  return best ? callNode(*best, site) : nullptr;
}

Function *Sema::chooseBest(ArrayRef<Candidate> candidates, const CallSite &site) {
  auto isBetter = [&](const Candidate &a, const Candidate &b) {
    if (a.cost != b.cost)
      return a.cost < b.cost;
    const Template *first = a.function->origin, *second = b.function->origin;
    if (first && second)
      return isMoreSpecialized(*first, *second);
    if (first || second)
      return !first;
    // A method hides the one that a using-declaration brings in from a base.
    return a.function->thisStruct && b.function->thisStruct &&
           isDerivedFrom(a.function->thisStruct, b.function->thisStruct);
  };
  const Candidate *best = &candidates.front();
  for (const Candidate &candidate : candidates.drop_front())
    if (isBetter(candidate, *best))
      best = &candidate;
  if (llvm::all_of(candidates,
                   [&](const Candidate &other) { return &other == best || isBetter(*best, other); }))
    return best->function;
  error(site.name.loc, "ambiguous: several overloads of " + quote(site.name.ident->name) + " fit " +
                           describeArguments(site.args) + " equally well; cast an argument to choose one");
  for (const Candidate &candidate : llvm::reverse(candidates))
    if (candidate.cost == best->cost)
      note(candidate.function->loc, "this one fits");
  return nullptr;
}

std::string Sema::whyNotViable(const Function &function, ArrayRef<const Expr *> args) {
  if (args.size() > function.params.size() || args.size() < requiredArguments(function))
    return "it takes " + counted(function.params.size(), "argument") + ", and is given " +
           std::to_string(args.size());
  for (size_t i = 0; i < args.size(); ++i) {
    const VarDecl &param = *function.params[i];
    if (argumentCost(param, args[i]))
      continue;
    std::string which = "argument " + std::to_string(i + 1);
    if (isByReference(param))
      return which + " must be a " + (param.has(Modifier::GroupShared) ? "groupshared " : "") +
             "variable of type " + quote(param.type);
    if (std::string reason = param.has(Modifier::Out) ? whyNotModifiable(args[i]) : ""; !reason.empty())
      return which + " is an output: " + reason;
    return which + " has type " + quote(args[i]->type) + ", where it takes " + quote(param.type);
  }
  return "it is not a template";
}

void Sema::reportNoMatch(const Binding *overloads, const CallSite &site) {
  constexpr unsigned mostNotes = 8;
  error(site.name.loc,
        "no overload of " + quote(site.name.ident->name) + " takes " + describeArguments(site.args));
  for (unsigned notes = 0; overloads && notes < mostNotes; overloads = overloads->next, ++notes) {
    const Decl *decl = overloads->decl;
    if (isa<FunctionDecl>(decl))
      note(decl->loc, "not this one: " + whyNotViable(static_cast<const Function &>(*decl), site.args));
    else if (isOverloadable(decl))
      note(decl->loc, "not this template: it has no instance that takes these arguments");
  }
}

const Expr *Sema::passOutput(const Expr *arg, const Type *type, bool isCopiedIn) {
  if (!requireModifiable(arg, arg->loc))
    return nullptr;
  Conversion inward = classify(arg->type, type, false);
  if (inward == Conversion::Identity || inward == Conversion::ToBase)
    return apply(inward, arg, type);
  if (inward == Conversion::Numeric && type->components() < arg->type->components())
    return error(arg->loc, quote(arg->type) + " has more components than the " + quote(type) +
                               " that is written to it; pick some with a swizzle");
  auto *node = makeExpr<OutArgExpr>(type, arg->loc);
  node->target = adopt(node, arg);
  if (isCopiedIn && !(node->copyIn = convert(makeExpr<OpaqueExpr>(arg->type, arg->loc), type)))
    return nullptr;
  const Expr *result = makeExpr<OpaqueExpr>(type, arg->loc);
  // As in DXC, narrowing on the way out draws no warning.
  node->copyOut = inward == Conversion::Numeric && type->components() == arg->type->components()
                      ? apply(inward, result, arg->type)
                      : convert(result, arg->type);
  return node->copyOut ? node : nullptr;
}

const Expr *Sema::callNode(Function &function, const CallSite &site) {
  Loc loc = site.name.loc;
  requireBody(function, loc);
  if (!function.result->isVoid() && !requireComplete(function.result, loc, "the result"))
    return nullptr;
  auto *call = makeExpr<CallExpr>(function.result, loc);
  call->callee = &function;
  if (const StructDecl *self = function.thisStruct) {
    const StructDecl *given = site.object ? site.object->type->structDecl : nullptr;
    if (!given || (given != self && !isDerivedFrom(given, self)))
      return error(loc, quote(function.name) + " needs an object; call it on one, or declare it 'static'");
    call->object = adopt(call, toBase(site.object, self));
  }
  SmallVector<const Expr *, 8> args;
  for (const VarDecl *param : function.params) {
    const Expr *arg = args.size() < site.args.size() ? site.args[args.size()] : param->init;
    if (arg == param->init)
      state.defaultsUsed += defaultWeights.lookup(arg);
    if (!isByReference(*param))
      arg = param->has(Modifier::Out) ? passOutput(arg, param->type, param->has(Modifier::In))
                                      : convert(arg, param->type);
    if (!arg)
      return nullptr;
    args.push_back(adopt(call, arg));
  }
  call->args = context.copy<const Expr *>(args);
  if (state.function && !state.isUnevaluated)
    callees.push_back(&function);
  return site.object && !function.thisStruct ? afterEffectsOf(site.object, call) : call;
}

const Expr *Sema::builtinCallNode(const intrinsics::Call &call, const CallSite &site) {
  if (call.folded)
    return makeConstant(call.result, *call.folded, site.name.loc);
  const Type *result = call.result;
  if (!site.object)
    result = promotedLikeOperands(result, site.args);
  else if (!site.object->type->args.empty())
    result = context.promotedLike(result, site.object->type->args.front().type);
  auto *node = makeExpr<BuiltinCallExpr>(result, site.name.loc);
  node->intrinsic = call.intrinsic;
  node->isLValue = call.isLValue;
  node->object = site.object ? adopt(node, site.object) : nullptr;
  node->templateArgs = site.name.args;
  SmallVector<const Expr *, 8> args;
  for (size_t i = 0; i < site.args.size(); ++i) {
    const intrinsics::Parameter &param = call.parameters[i];
    const Expr *arg = site.args[i];
    switch (param.direction) {
    case intrinsics::Direction::In: arg = convert(arg, param.type); break;
    case intrinsics::Direction::Out: arg = passOutput(arg, param.type, false); break;
    case intrinsics::Direction::InOut: arg = passOutput(arg, param.type, true); break;
    case intrinsics::Direction::Ref: arg = requireModifiable(arg, arg->loc) ? arg : nullptr; break;
    }
    if (!arg)
      return nullptr;
    args.push_back(adopt(node, arg));
  }
  if (options.payloadQualifiers && site.name.ident && site.name.ident->name == "TraceRay" && !site.object)
    checkPayloadArgument(args.back());
  node->args = context.copy<const Expr *>(args);
  return node;
}

std::nullptr_t Sema::reportFailure(const intrinsics::Failure &failure, const CallSite &site) {
  bool blamesArgument = failure.argument && *failure.argument < site.args.size();
  return error(blamesArgument ? site.args[*failure.argument]->loc : site.name.loc, failure.message);
}

} // namespace hlslc::sema
