#include "frontend/sema/expressions/calls.h"

#include "frontend/effects/walk.h"
#include "frontend/lex/source.h"
#include "frontend/sema/declarations/call_graph.h"
#include "frontend/sema/declarations/functions.h"
#include "frontend/sema/declarations/payloads.h"
#include "frontend/sema/expressions/access.h"
#include "frontend/sema/expressions/conversion_rules.h"
#include "frontend/sema/expressions/conversions.h"
#include "frontend/sema/expressions/lvalues.h"
#include "frontend/sema/expressions/nodes.h"
#include "frontend/sema/expressions/operators.h"
#include "frontend/sema/expressions/overloads.h"
#include "frontend/sema/names/scopes.h"
#include "frontend/sema/reporter.h"
#include "frontend/sema/templates/instantiator.h"
#include "frontend/sema/types.h"

namespace hlslc::sema {
namespace {

constexpr lex::Warning ConstOutput{.name = "const-output", .isOurOwn = true};

/// The built-in function that `decl` is, or has the name of.
std::optional<uint32_t> intrinsicOf(const Decl *decl) {
  if (const auto *builtin = dyn_cast<Builtin>(decl))
    return builtin->form == Builtin::Form::Function ? std::optional(builtin->value) : std::nullopt;
  if (const auto *pattern = dyn_cast<Template>(decl))
    return pattern->intrinsic;
  return isa<FunctionDecl>(decl) ? static_cast<const Function *>(decl)->intrinsic : std::nullopt;
}

} // namespace

const Expr *Calls::makeCall(const Name &name, ArrayRef<const Expr *> args) {
  bool isValid = !name.isUnknowable && !llvm::is_contained(args, nullptr);
  const Decl *decl = name.found ? name.found->decl : nullptr;
  std::optional<uint32_t> intrinsic = decl ? intrinsicOf(decl) : std::nullopt;
  if (decl && !intrinsic && !isOverloadable(decl))
    return isa<Builtin>(decl) ? scopes.reportUndeclared(name, "function")
                              : makeValueCall(access.makeNameRef(name), args, name.loc);
  if (!isValid)
    return nullptr;
  if (decl && !intrinsic && !name.isQualified && !isMember(decl))
    intrinsic = scopes.usedIntrinsic(name.ident);

  // A choice between literals is a literal too, which a call cannot be.
  if (intrinsic && args.size() == 3 && args[1]->type->isLiteral() && args[2]->type->isLiteral() &&
      name.ident->name == "select")
    return operators.conditionalNode(args[0], args[1], args[2], false, name.loc);

  CallSite site{name, nullptr, args};
  intrinsics::Failure failure;
  // As in DXC, a built-in that accepts the arguments wins over the user's function of the same name.
  if (intrinsic && (!name.qualifier || !decl->parent || !decl->parent->loc.valid())) {
    if (auto call = intrinsics::resolveFunction(context, *intrinsic, {args, name.args}, failure))
      return builtinCallNode(*call, site);
  }
  Binding *overloads =
      name.isQualified || (decl && isMember(decl)) ? name.found : scopes.addAssociatedFunctions(name, args);
  if (!overloads)
    return scopes.reportUndeclared(name, "identifier");
  if (isa<Builtin>(overloads->decl))
    return reportFailure(failure, site);
  if (decl && isMember(decl) && scopes.function() && scopes.function()->thisStruct)
    site.object = access.makeThis(name.loc);
  return callOverloads(overloads, site);
}

const Expr *Calls::makeHeapAccess(const Name &heap, const Expr *index) {
  if (!index)
    return nullptr;
  CallSite site{heap, nullptr, index};
  intrinsics::Failure failure;
  auto call =
      intrinsics::resolveFunction(context, cast<Builtin>(heap.found->decl)->value, {site.args}, failure);
  return call ? builtinCallNode(*call, site) : reportFailure(failure, site);
}

const Expr *Calls::makeMethodCall(const Expr *object, const Name &name, ArrayRef<const Expr *> args) {
  if (!object || name.isUnknowable || llvm::is_contained(args, nullptr))
    return nullptr;
  object = nodes.openBuffer(object);
  CallSite site{name, object, args};
  if (object->type->isObject() && intrinsics::hasMethod(object->type, name.ident->name)) {
    intrinsics::Failure failure;
    auto call =
        intrinsics::resolveMethod(context, object->type, name.ident->name, {args, name.args}, failure);
    return call ? builtinCallNode(*call, site) : reportFailure(failure, site);
  }
  if (intrinsics::isObject(object->type, intrinsics::ObjectKind::HitObject)) {
    Name member = name;
    member.found = scopes.lookupIn(scopes.hitObjectStatics(), name.ident);
    if (member.found)
      return nodes.afterEffectsOf(object, makeCall(member, args));
  }
  if (object->type->isStruct()) {
    Binding *overloads =
        name.isQualified ? name.found : scopes.lookupIn(object->type->structDecl, name.ident);
    if (overloads && isOverloadable(overloads->decl) && isMember(overloads->decl))
      return callOverloads(overloads, site);
  }
  return makeValueCall(access.makeMember(object, name), args, name.loc);
}

const Expr *Calls::makeValueCall(const Expr *callee, ArrayRef<const Expr *> args, Loc loc) {
  if (!callee || llvm::is_contained(args, nullptr))
    return nullptr;
  if (std::optional<const Expr *> call = tryOperator("()", callee, args, loc))
    return *call;
  return report.error(loc, "a value of type " + quote(callee->type) + " cannot be called");
}

const Expr *Calls::passOutput(const Expr *arg, const Type *type, bool isCopiedIn) {
  return requireModifiable(report, options, arg, arg->loc) ? convertOutput(arg, type, isCopiedIn) : nullptr;
}

const Expr *Calls::convertOutput(const Expr *arg, const Type *type, bool isCopiedIn) {
  Conversion inward = classify(options, arg->type, type, false);
  if (inward == Conversion::Identity || inward == Conversion::ToBase)
    return conversions.apply(inward, arg, type);
  if (inward == Conversion::Numeric && type->components() < arg->type->components())
    return report.error(report.rangeOf(arg), quote(arg->type) + " has more components than the " +
                                                 quote(type) +
                                                 " that is written to it; pick some with a swizzle");
  auto *node = nodes.makeExpr<OutArgExpr>(type, arg->loc);
  node->target = nodes.adopt(node, arg);
  if (isCopiedIn &&
      !(node->copyIn = conversions.convert(nodes.makeExpr<OpaqueExpr>(arg->type, arg->loc), type)))
    return nullptr;
  const Expr *result = nodes.makeExpr<OpaqueExpr>(type, arg->loc);
  // As in DXC, narrowing on the way out draws no warning.
  node->copyOut = inward == Conversion::Numeric && type->components() == arg->type->components()
                      ? conversions.apply(inward, result, arg->type)
                      : conversions.convert(result, arg->type);
  return node->copyOut ? node : nullptr;
}

const Expr *Calls::passUnwritableOutput(const Expr *arg, const VarDecl &param) {
  const VarDecl *root = arg->isLValue ? rootVariable(arg) : nullptr;
  SmallVector<ScalarValue, 4> value;
  // As in DXC, a variable that has storage of its own is written. A constant has none.
  if (root && (root->storage == Storage::Parameter ||
               (root->storage == Storage::Local && !(root->init && evaluate(root->init, value))))) {
    report.warning(ConstOutput, arg->loc,
                   "the method may change this argument, although it is const; remove the 'const'");
    return convertOutput(arg, param.type, param.has(Modifier::In));
  }
  report.warning(ConstOutput, arg->loc,
                 "the method gets a copy of this argument, so what it writes is lost; pass a variable");
  arg = conversions.convert(arg, param.type);
  if (!arg || !arg->isLValue)
    return arg;
  return nodes.castNode(arg->type->isNumeric() ? CastKind::Convert : CastKind::Flat, arg,
                        arg->type->canonical);
}

void Calls::useDefaultArgument(const Function &function, const Expr *value, Loc loc) {
  functions.countDefaultArgument(value, loc);
  // An instance's signature is made on trial, which asks for no bodies.
  if (!function.origin || mode.isUnevaluated || mode.isMuted || report.stopped())
    return;
  for (effects::Walk walk(value); const Expr *expr = walk.next();) {
    if (const auto *call = dyn_cast<CallExpr>(expr)) {
      auto &callee = const_cast<Function &>(static_cast<const Function &>(*call->callee));
      instantiator.requireBody(callee, loc);
      callGraph.addCall(scopes.function(), callee);
    }
  }
}

const Expr *Calls::callNode(Function &function, const CallSite &site) {
  Loc loc = site.name.loc;
  instantiator.requireBody(function, loc);
  if (!function.result->isVoid() && !types.requireComplete(function.result, loc, "the result"))
    return nullptr;
  auto *call = nodes.makeExpr<CallExpr>(function.result, loc);
  call->callee = &function;
  if (const StructDecl *self = function.thisStruct) {
    const StructDecl *given = site.object ? site.object->type->structDecl : nullptr;
    if (!given || (given != self && !isDerivedFrom(given, self)))
      return report.error(loc,
                          quote(function.name) + " needs an object; call it on one, or declare it 'static'");
    call->object = nodes.adopt(call, nodes.toBase(site.object, self));
  }
  SmallVector<const Expr *, 8> args;
  for (const VarDecl *param : function.params) {
    const Expr *arg = args.size() < site.args.size() ? site.args[args.size()] : param->init;
    if (param->type->isUnsizedArray() && !containsObject(param->type))
      return report.error(report.rangeOf(arg), "an array is passed as a copy, so the parameter " +
                                                   quote(param->name) + " needs a size");
    if (arg == param->init)
      useDefaultArgument(function, arg, loc);
    if (param->has(Modifier::Out) && !isByReference(*param) && !whyNotModifiable(options, arg).empty() &&
        takesUnwritableOutput(*param, arg))
      arg = passUnwritableOutput(arg, *param);
    else if (!isByReference(*param))
      arg = param->has(Modifier::Out) ? passOutput(arg, param->type, param->has(Modifier::In))
            : function.thisStruct     ? conversions.convertPart(arg, param->type)
                                      : conversions.convert(arg, param->type);
    if (!arg)
      return nullptr;
    args.push_back(nodes.adopt(call, arg));
  }
  call->args = context.copy<const Expr *>(args);
  if (!mode.isUnevaluated && !mode.isMuted)
    callGraph.addCall(scopes.function(), function);
  return site.object && !function.thisStruct ? nodes.afterEffectsOf(site.object, call) : call;
}

const Expr *Calls::builtinCallNode(const intrinsics::Call &call, const CallSite &site) {
  if (call.folded)
    return nodes.makeConstant(call.result, *call.folded, site.name.loc);
  const Type *result = call.result;
  if (!site.object)
    result = conversions.promotedLikeOperands(asComposed(context, result), site.args);
  else if (!site.object->type->args.empty())
    result = context.promotedLike(result, site.object->type->args.front().type);
  auto *node = nodes.makeExpr<BuiltinCallExpr>(result, site.name.loc);
  node->intrinsic = call.intrinsic;
  node->isLValue = call.isLValue;
  node->object = site.object ? nodes.adopt(node, site.object) : nullptr;
  node->templateArgs = site.name.args;
  SmallVector<const Expr *, 8> args;
  for (size_t i = 0; i < site.args.size(); ++i) {
    const intrinsics::Parameter &param = call.parameters[i];
    const Expr *arg = site.args[i];
    switch (param.direction) {
    case intrinsics::Direction::In: arg = conversions.convert(arg, param.type); break;
    case intrinsics::Direction::Out: arg = passOutput(arg, param.type, false); break;
    case intrinsics::Direction::InOut: arg = passOutput(arg, param.type, true); break;
    case intrinsics::Direction::Ref:
      arg = requireModifiable(report, options, arg, arg->loc) ? arg : nullptr;
      break;
    }
    if (!arg)
      return nullptr;
    args.push_back(nodes.adopt(node, arg));
  }
  if (options.payloadQualifiers && site.name.ident && !site.object &&
      (site.name.ident->name == "TraceRay" || site.name.ident->name == "Invoke"))
    checkPayloadArgument(report, scopes.function(), args.back());
  node->args = context.copy<const Expr *>(args);
  return node;
}

std::nullptr_t Calls::reportFailure(const intrinsics::Failure &failure, const CallSite &site) {
  bool blamesArgument = failure.argument && *failure.argument < site.args.size();
  return report.error(blamesArgument ? report.rangeOf(site.args[*failure.argument]) : site.name.loc,
                      failure.message);
}

std::optional<const Expr *> Calls::tryOperator(StringRef spelling, const Expr *object,
                                               ArrayRef<const Expr *> args, Loc loc) {
  object = nodes.openBuffer(object);
  if (!object->type->isStruct())
    return std::nullopt;
  Name name{.ident = source.identifier(("operator" + spelling).str()), .loc = loc};
  Binding *overloads = scopes.lookupIn(object->type->structDecl, name.ident);
  if (!overloads)
    return std::nullopt;
  return callOverloads(overloads, {name, object, args});
}

const Expr *Calls::makeObjectSubscript(const Expr *base, StringRef member, ArrayRef<const Expr *> indices,
                                       Loc loc) {
  if (llvm::is_contained(indices, nullptr))
    return nullptr;
  intrinsics::Failure failure;
  std::optional<intrinsics::Call> call = intrinsics::resolveSubscript(context, base->type, member, failure);
  if (!call)
    return report.error(loc, failure.message);
  for (auto [index, param] : llvm::zip(indices, call->parameters))
    if (index->type->isNumeric() && index->type->components() > param.type->components())
      return report.error(report.rangeOf(index), quote(base->type) + " is indexed by " + quote(param.type) +
                                                     ", not " + quote(index->type));
  return builtinCallNode(*call, {Name{.loc = loc}, base, indices});
}

const Expr *Calls::callOverloads(Binding *overloads, const CallSite &site) {
  Function *best = resolver.resolve(overloads, site);
  return best ? callNode(*best, site) : nullptr;
}

} // namespace hlslc::sema
