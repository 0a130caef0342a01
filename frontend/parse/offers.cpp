// Picks the declarations that a later compile may leave out; see omission.h.
#include "frontend/effects/effects.h"
#include "frontend/intrinsics/lookup.h"
#include "frontend/parse/omission.h"
#include "frontend/parse/parser.h"

namespace hlslc::parse {
namespace {

/// With these, a declaration may be checked again at the end, or reach past the names that it is known by.
bool mayMatterUnnamed(const Token &token) { return token.isAny(Tok::KwTemplate, Tok::KwExtern); }

bool mayFunctionMatterUnnamed(ArrayRef<Token> tokens) {
  bool isInBody = false;
  return llvm::any_of(tokens, [&](const Token &token) {
    isInBody |= token.is(Tok::LBrace);
    // The body's last token is `}`, so two more follow a name.
    if (token.isAny(Tok::KwStruct, Tok::KwClass, Tok::KwInterface, Tok::KwEnum))
      return !isInBody || !(&token)[1].is(Tok::Identifier) || !(&token)[2].is(Tok::LBrace);
    return mayMatterUnnamed(token) || token.is(Tok::KwOperator);
  });
}

bool mayDataMatterUnnamed(ArrayRef<Token> tokens) {
  // An operator that is a member is reached only through its struct.
  const bool isStruct = tokens.front().isAny(Tok::KwStruct, Tok::KwClass);
  return llvm::any_of(tokens, [&](const Token &token) {
    return mayMatterUnnamed(token) || token.isAny(Tok::KwTypedef, Tok::KwUsing, Tok::KwNamespace) ||
           (!isStruct && token.is(Tok::KwOperator));
  });
}

/// Lowering makes it only where it is named.
bool isIdleConstant(const Decl *global) {
  const auto *var = dyn_cast<VarDecl>(global);
  return var && var->storage == Storage::Static && var->type && var->type->isConst &&
         !containsObject(var->type) && !(var->init && effects::EffectFinder().hasEffect(var->init));
}

/// A resource, a cbuffer, or a member of the cbuffer that starts the same declaration.
bool isResourcePart(const Decl *global, const Decl *first) {
  const auto *var = dyn_cast<VarDecl>(global);
  if (!var)
    return global == first && global->attrs.empty();
  return var->storage == Storage::Uniform && var->type && !var->init && var->attrs.empty() &&
         (var->buffer ? var->buffer == first : intrinsics::isResource(var->type->innermost()));
}

} // namespace

Parser::Traces Parser::traces() const {
  const TranslationUnit &unit = context.unit;
  return {unit.functions.size(), unit.globals.size(),
          unit.subobjects.size() + unit.attributedAliases.size() + context.lastingEffects +
              source.diagnostics().heededCount(),
          sema.callGraph.initializerCalls(), sema.instantiator.requests().size()};
}

SmallVector<const Function *, 8> Parser::functionsSince(const Traces &before) const {
  SmallVector<const Function *, 8> functions;
  for (const FunctionDecl *decl : llvm::drop_begin(context.unit.functions, before.functions))
    if (const auto *function = static_cast<const Function *>(decl); !function->origin)
      functions.push_back(function);
  return functions;
}

void Parser::passOmitted(const Token *reached) {
  if (!sema.mode.instantiation && !sema.mode.isDryRun && !sema.scopes.function())
    omission->repeatRequests(reached, sema.instantiator);
}

void Parser::checkMethodBody(Function &method) {
  passOmitted(method.bodyTokens);
  const Traces before = traces();
  replayFunctionBody(method);
  const Traces after = traces();
  const bool leftTrace = after.globals != before.globals || after.others != before.others ||
                         after.initializerCalls != before.initializerCalls || !functionsSince(before).empty();
  omission->checkedLater(method.bodyTokens, cursor.token, leftTrace,
                         sema.instantiator.requests().drop_front(before.requests));
}

void Parser::offerDeclaration(const Token *start, const Traces &before, size_t nameCount) {
  Identifier *function = std::exchange(mode.definedFunction, nullptr);
  const bool isData = std::exchange(mode.hasDeclaredData, false);
  if ((!function && !isData) || failed() || sema.mode.instantiation || sema.mode.isDryRun ||
      sema.scopes.function() || !omission->isNew(start))
    return;
  const Traces after = traces();
  if (after.others != before.others || after.initializerCalls != before.initializerCalls)
    return;
  const ArrayRef<Token> tokens(start, cursor.token);
  const SmallVector<const Function *, 8> functions = functionsSince(before);
  const ArrayRef<MadeRequest> requests = sema.instantiator.requests().drop_front(before.requests);
  if (function) {
    const bool isAlone = functions.empty() || (functions.size() == 1 && functions[0]->bodyTokens);
    // What a method's header asks for comes before the bodies of all its struct's methods.
    if (isAlone && after.globals == before.globals && (requests.empty() || !mode.deferredBodies) &&
        !mayFunctionMatterUnnamed(tokens))
      omission->offer(tokens, function, false, requests);
    return;
  }
  auto isPlain = [&](const Function *each) { return each->attrs.empty() && !sema.callGraph.isRoot(*each); };
  const ArrayRef<const Decl *> globals = ArrayRef(context.unit.globals).drop_front(before.globals);
  auto isIdle = [&](const Decl *global) {
    return isIdleConstant(global) || isResourcePart(global, globals.front());
  };
  if (llvm::all_of(functions, isPlain) && llvm::all_of(globals, isIdle) && !mayDataMatterUnnamed(tokens))
    omission->offer(tokens, ArrayRef(declaredNames).drop_front(nameCount),
                    !llvm::all_of(globals, isIdleConstant), requests);
}

} // namespace hlslc::parse
