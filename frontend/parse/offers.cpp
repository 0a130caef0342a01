// Picks the declarations that a later compile may leave out; see omission.h.
#include "frontend/effects/effects.h"
#include "frontend/intrinsics/lookup.h"
#include "frontend/parse/omission.h"
#include "frontend/parse/parser.h"

namespace hlslc::parse {
namespace {

/// With these, a declaration may be checked again at the end, or reach past the names that it is known by.
bool mayMatterUnnamed(const Token &token) { return token.isAny(Tok::KwTemplate, Tok::KwExtern); }

bool mayFunctionMatterUnnamed(const Token &token) {
  return mayMatterUnnamed(token) ||
         token.isAny(Tok::KwOperator, Tok::KwStruct, Tok::KwClass, Tok::KwInterface, Tok::KwEnum);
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
  return var && var->storage == Storage::Static && var->type && var->type->isConst && var->init &&
         !containsObject(var->type) && !effects::EffectFinder().hasEffect(var->init);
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
          sema.callGraph.initializerCalls()};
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
  if (function) {
    if (after.functions <= before.functions + 1 && after.globals == before.globals &&
        llvm::none_of(tokens, mayFunctionMatterUnnamed))
      omission->offer(tokens, function, false);
    return;
  }
  auto isPlain = [&](const FunctionDecl *decl) {
    return decl->attrs.empty() && !sema.callGraph.isRoot(*static_cast<const Function *>(decl));
  };
  const ArrayRef<const Decl *> globals = ArrayRef(context.unit.globals).drop_front(before.globals);
  auto isIdle = [&](const Decl *global) {
    return isIdleConstant(global) || isResourcePart(global, globals.front());
  };
  if (llvm::all_of(llvm::drop_begin(context.unit.functions, before.functions), isPlain) &&
      llvm::all_of(globals, isIdle) && !mayDataMatterUnnamed(tokens))
    omission->offer(tokens, ArrayRef(declaredNames).drop_front(nameCount),
                    !llvm::all_of(globals, isIdleConstant));
}

} // namespace hlslc::parse
