#include "frontend/sema/declarations/functions.h"

#include "frontend/intrinsics/lookup.h"
#include "frontend/sema/declarations/attributes.h"
#include "frontend/sema/expressions/conversion_rules.h"
#include "frontend/sema/expressions/initializers.h"
#include "frontend/sema/expressions/lvalues.h"
#include "frontend/sema/names/builtins.h"
#include "frontend/sema/names/scopes.h"
#include "frontend/sema/reporter.h"
#include "frontend/sema/types.h"

#include <llvm/ADT/StringExtras.h>

namespace hlslc::sema {
namespace {

constexpr lex::Warning GroupSharedParameter{"hlsl-groupshared-202x"};

bool isStream(const Type *type) {
  using enum intrinsics::ObjectKind;
  return type->isObject() && intrinsics::objectKind(type) >= PointStream &&
         intrinsics::objectKind(type) <= TriangleStream;
}

bool isPatch(const Type *type) {
  return intrinsics::isObject(type, intrinsics::ObjectKind::InputPatch) ||
         intrinsics::isObject(type, intrinsics::ObjectKind::OutputPatch);
}

/// As in DXC, functions overload on `in`, `out` and `inout`.
bool sameParameter(const VarDecl *a, const VarDecl *b) {
  return a->type && b->type && sameType(a->type, b->type) &&
         a->type->innermost()->promotedFrom == b->type->innermost()->promotedFrom &&
         a->has(Modifier::In) == b->has(Modifier::In) && a->has(Modifier::Out) == b->has(Modifier::Out) &&
         a->has(Modifier::GroupShared) == b->has(Modifier::GroupShared);
}

Function *findDeclaration(const Binding *overloads, const FunctionHeader &header, const Decl *owner) {
  for (; overloads; overloads = overloads->next) {
    if (!isa<FunctionDecl>(overloads->decl) || overloads->decl->parent != owner)
      continue;
    auto *function = static_cast<Function *>(overloads->decl);
    if (function->isConstMethod == header.isConstMethod &&
        std::equal(header.params.begin(), header.params.end(), function->params.begin(),
                   function->params.end(), sameParameter))
      return function;
  }
  return nullptr;
}

} // namespace

void Functions::checkParameter(const VarDecl &param) {
  const Type *type = param.type;
  bool isIn = param.has(Modifier::In), isOut = param.has(Modifier::Out);
  for (auto [modifier, word] : {std::pair{Modifier::Indices, "indices"},
                                {Modifier::Vertices, "vertices"},
                                {Modifier::Primitives, "primitives"}})
    if (param.has(modifier) && (isIn || !isOut))
      report.error(param.loc,
                   "a mesh shader only writes its " + Twine(word) + "; declare them 'out " + word + "'");
  if (param.has(Modifier::Payload) && isOut)
    report.error(param.loc, "a mesh shader only reads its payload; declare it 'in payload'");
  if (param.has(Modifier::GroupShared) && isOut)
    report.error(param.loc, "a 'groupshared' parameter is never copied; remove its 'out' or 'inout'");
  else if (param.has(Modifier::GroupShared) && options.version < lex::Hlsl202x)
    report.warning(GroupSharedParameter, param.loc,
                   "'groupshared' on a parameter belongs to HLSL 202x; use -HV 202x");
  if (isStream(type) && !(isIn && isOut))
    report.error(param.loc, "a stream changes as it is appended to; declare it 'inout'");
  else if (isPatch(type) && isOut)
    report.error(param.loc, "a patch is read-only; remove its 'out' or 'inout'");
  else if (type->isConst && isOut && !isIn)
    report.error(param.loc, "an 'out' parameter that is 'const' could never be set; remove one of the two");
  else if (type->isString())
    report.error(param.loc, "a string exists only while compiling, so a function cannot take one");
}

VarDecl *Functions::makeParameter(const Declaration &declaration, const Initializer &defaultValue) {
  attributes.checkModifiers(declaration, Subject::Parameter, "parameter");
  auto *param = context.makeDecl<Parameter>(declaration.name(), declaration.loc);
  param->ident = declaration.ident;
  param->writtenAs = declaration.writtenAs;
  param->storage = Storage::Parameter;
  param->modifiers = declaration.modifiers;
  if (!param->has(Modifier::Out))
    param->modifiers.add(Modifier::In);
  param->attrs = attributes.attributesFor(declaration.attrs, Subject::Parameter);
  param->annotations = declaration.annotations;
  param->type = declaration.type;
  if (declaration.isAuto)
    report.error(param->loc, "a parameter cannot be 'auto'; name its type, or write a template");
  if (param->type && param->type->isVoid())
    param->type = report.error(param->loc, "'void' has no values to pass; remove this parameter");
  if (!param->type || param->type->isDependent())
    return param;
  checkParameter(*param);
  // A template's default need not suit the instances that are given the argument.
  if (mode.instantiation && defaultValue.form == Initializer::Form::Value && defaultValue.values.front() &&
      classify(options, defaultValue.values.front()->type, param->type, false) == Conversion::None)
    return param;
  param->init = initializers.initialize(param->type, defaultValue);
  // A default argument is lowered anew at each use, so those that use others multiply.
  if (param->init)
    defaultWeights[param->init] = defaultsUsed + 1;
  return param;
}

void Functions::countDefaultArgument(const Expr *value, Loc loc) {
  uint64_t weight = defaultWeights.lookup(value);
  if (report.afford(weight, loc, "filling in default arguments"))
    defaultsUsed += weight;
}

void Functions::checkOperator(const FunctionHeader &header) {
  StringRef spelling = header.name().drop_front(StringRef("operator").size());
  bool isAssignment =
      spelling.ends_with("=") && spelling != "==" && spelling != "!=" && spelling != "<=" && spelling != ">=";
  if (isAssignment || spelling == "++" || spelling == "--" || spelling == "->")
    report.error(header.loc, quote(header.name()) +
                                 " would have to return a reference, which HLSL lacks; write a named method");
  else if (!scopes.currentRecord())
    report.error(header.loc,
                 quote(header.name()) + " must be a method; move it into the struct of its first operand");
  else if (header.modifiers.has(Modifier::Static))
    report.error(header.loc, quote(header.name()) + " acts on an object; remove 'static'");
  else if (spelling != "()" && header.params.size() > 1)
    report.error(header.loc, quote(header.name()) +
                                 " has its object as the first operand, so it takes one parameter at most");
}

void Functions::checkFunctionHeader(const FunctionHeader &header) {
  attributes.checkModifiers(header, Subject::Function, "function");
  StringRef name = header.name();
  if (name.starts_with("operator") && name.size() > 8 && !llvm::isAlnum(name.back()) && name.back() != '_')
    checkOperator(header);
  if (header.isAuto)
    report.error(header.loc, "a function's result cannot be 'auto'; name its type");
  if (header.type && header.type->isString())
    report.error(header.loc, "a string exists only while compiling, so a function cannot return one");
  if (header.isConstMethod && (!scopes.currentRecord() || header.modifiers.has(Modifier::Static)))
    report.error(header.loc, "only a method that is not static can be const");
}

Function *Functions::makeFunction(const FunctionHeader &header) {
  auto *function = scopes.makeDecl<Function>(header.name(), header.loc);
  function->result = header.type;
  function->isConstMethod = header.isConstMethod;
  function->isInstantiation = mode.instantiation != nullptr;
  function->thisStruct = header.modifiers.has(Modifier::Static) ? nullptr : scopes.currentRecord();
  redeclareFunction(*function, header);
  function->firstParams = function->params;
  return function;
}

void Functions::redeclareFunction(Function &function, const FunctionHeader &header) {
  function.isInvalid |=
      !header.type || llvm::any_of(header.params, [](const VarDecl *param) { return !param->type; });
  function.modifiers.bits |= header.modifiers.bits;
  ArrayRef<Attr> attrs = attributes.attributesFor(header.attrs, Subject::Function);
  if (function.attrs.empty() || attrs.empty()) {
    function.attrs = attrs.empty() ? function.attrs : attrs;
  } else {
    SmallVector<Attr, 8> merged(attrs);
    llvm::copy_if(function.attrs, std::back_inserter(merged),
                  [&](const Attr &attr) { return !findAttr(attrs, attr.kind); });
    function.attrs = context.copy<Attr>(merged);
  }
  for (auto [earlier, param] : llvm::zip(function.params, header.params))
    earlier->init = param->init = param->init ? param->init : earlier->init;
  bool hasDefault = false;
  for (VarDecl *param : header.params) {
    if (hasDefault && !param->init && param->type && !mode.isDryRun && !mode.instantiation)
      report.error(param->loc,
                   quote(param->name) + " follows a parameter that has a default, so it needs one too");
    hasDefault |= param->init != nullptr;
    param->parent = &function;
  }
  if (function.bodyTokens)
    return;
  function.loc = header.loc;
  function.result = header.type;
  function.params = context.copy<VarDecl *>(header.params);
  if (header.annotations != &NoAnnotations)
    function.annotations = header.annotations;
  function.bodyTokens = header.bodyTokens;
  function.isDefinedApart |= header.bodyTokens && header.qualifier && !mode.instantiation;
  function.environment = scopes.currentEnvironment();
}

Function *Functions::declareFunction(const FunctionHeader &header) {
  checkFunctionHeader(header);
  if (scopes.inBlock() && header.bodyTokens)
    return report.error(header.loc, "a function cannot be defined inside another");
  Scopes::Guard saved(scopes);
  // A declaration in a block declares the function for the whole namespace.
  if (scopes.inBlock())
    scopes.leaveForNamespace();
  Function *function = findDeclaration(scopes.lookupHere(header.ident), header, scopes.currentOwner());
  if (!function) {
    if (header.qualifier)
      return report.error(header.loc, quote(qualifiedName(*header.qualifier)) + " declares no " +
                                          quote(header.name()) + " with these parameters");
    function = makeFunction(header);
    function->intrinsic = builtins.intrinsicNamed(header.ident);
    scopes.declare(header.ident, function);
    context.unit.functions.push_back(function);
    return function;
  }
  if (function->result && header.type && !sameType(function->result, header.type)) {
    report.error(header.loc, quote(header.name()) + " already returns " + quote(function->result) +
                                 " for these parameters; change them, or the name");
    report.note(function->loc, "it was declared here");
    return makeFunction(header);
  }
  if (function->bodyTokens && header.bodyTokens) {
    // An explicit specialisation of a member replaces what the template says.
    if (!function->isInstantiation || mode.instantiation || function->body) {
      if (!function->isExplicitSpecialization)
        scopes.reportRedefinition(function->name, header.loc, function);
      return function->isExplicitSpecialization ? nullptr : makeFunction(header);
    }
    function->bodyTokens = nullptr;
  }
  function->isExplicitSpecialization |= function->isInstantiation && !mode.instantiation;
  redeclareFunction(*function, header);
  return function;
}

void Functions::beginFunctionBody(Function &function) {
  function.isStarted = true;
  scopes.enterFunction(function);
  if (function.result && !function.result->isVoid() &&
      !types.requireComplete(function.result, function.loc, "the result"))
    function.result = nullptr;
  for (auto [index, decl] : llvm::enumerate(function.params)) {
    auto *param = static_cast<Parameter *>(decl);
    if (param->type && !types.requireComplete(param->type, param->loc, "parameter"))
      param->type = nullptr;
    if (!param->ident)
      continue;
    scopes.declare(param->ident, param);
    if (index < 64 && !param->has(Modifier::In) && param->type && param->type->isScalar() &&
        !param->attr(AttrKind::MaybeUnused))
      function.unsetOutputs |= param->outputBit = uint64_t(1) << index;
    function.hasMeshOutputs |= isMeshOutput(*param);
  }
  function.isInvalid |=
      !function.result || llvm::any_of(function.params, [](const VarDecl *param) { return !param->type; });
  function.errorsBeforeBody = report.errorCount();
}

} // namespace hlslc::sema
