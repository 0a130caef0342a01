#include "frontend/lex/legacy_pasting.h"

#include <clang/Lex/MacroArgs.h>

namespace hlslc::lex {

namespace tok = clang::tok;

namespace {

/// The parameter that token `index` of the body names, if it is an operand of `##`.
std::optional<unsigned> pastedParameter(const clang::MacroInfo &macro, size_t index) {
  llvm::ArrayRef<clang::Token> body = macro.tokens();
  const clang::IdentifierInfo *word = body[index].getIdentifierInfo();
  int parameter = word ? macro.getParameterNum(word) : -1;
  auto isAt = [&](size_t at, tok::TokenKind kind) { return at < body.size() && body[at].is(kind); };
  bool isPasted = isAt(index - 1, tok::hashhash) || isAt(index + 1, tok::hashhash);
  // `, ## __VA_ARGS__` joins nothing: it drops the comma if there are no arguments.
  bool dropsComma = macro.isVariadic() && parameter + 1 == int(macro.getNumParams()) &&
                    isAt(index - 1, tok::hashhash) && isAt(index - 2, tok::comma);
  if (parameter < 0 || !isPasted || dropsComma || isAt(index - 1, tok::hash))
    return std::nullopt;
  return parameter;
}

} // namespace

// No program can spell a name that has a space in it.
LegacyPasting::LegacyPasting(clang::Preprocessor &preprocessor)
    : preprocessor(preprocessor), trigger(preprocessor.getIdentifierInfo("legacy pasting")) {
  preprocessor.appendDefMacroDirective(trigger, preprocessor.AllocateMacroInfo({}));
}

LegacyPasting::Twin LegacyPasting::makeTwin(const clang::MacroInfo &macro) {
  Twin twin;
  llvm::SmallVector<clang::IdentifierInfo *> parameters;
  llvm::SmallVector<clang::Token> body(macro.tokens());
  for (size_t i = 0; i < body.size(); ++i) {
    std::optional<unsigned> parameter = pastedParameter(macro, i);
    if (!parameter)
      continue;
    clang::IdentifierInfo *name = preprocessor.getIdentifierInfo("expanded " + std::to_string(*parameter));
    body[i].setIdentifierInfo(name);
    if (!llvm::is_contained(parameters, name)) {
      parameters.push_back(name);
      twin.expanded.push_back(*parameter);
    }
  }
  if (parameters.empty())
    return twin;
  for (const clang::IdentifierInfo *parameter : macro.params())
    parameters.push_back(const_cast<clang::IdentifierInfo *>(parameter));

  llvm::BumpPtrAllocator &arena = preprocessor.getPreprocessorAllocator();
  twin.macro = preprocessor.AllocateMacroInfo(macro.getDefinitionLoc());
  twin.macro->setIsFunctionLike();
  twin.macro->setParameterList(parameters, arena);
  twin.macro->setTokens(body, arena);
  if (macro.isVariadic())
    twin.macro->setIsC99Varargs();

  clang::Token first = body.front();
  first.setKind(tok::identifier);
  first.setIdentifierInfo(trigger);
  twin.swappedBody = preprocessor.AllocateMacroInfo(macro.getDefinitionLoc());
  twin.swappedBody->setTokens(first, arena);
  return twin;
}

uint64_t LegacyPasting::macroExpands(const clang::Token &name, clang::MacroInfo &macro,
                                     clang::SourceLocation end, clang::MacroArgs *arguments) {
  if (name.getIdentifierInfo() == trigger)
    enterTwin();
  if (!arguments)
    return 0;
  if (!twins.contains(&macro))
    twins[&macro] = makeTwin(macro);
  // Expanding an argument may add to `twins`, and may use `pending`.
  const Twin twin = twins[&macro];
  if (llvm::none_of(twin.expanded, [&](unsigned parameter) {
        return arguments->ArgNeedsPreexpansion(arguments->getUnexpArgument(parameter), preprocessor);
      }))
    return 0;

  // Each argument ends with an end of file.
  llvm::SmallVector<clang::Token, 16> tokens;
  for (unsigned parameter : twin.expanded)
    llvm::append_range(tokens, arguments->getPreExpArgument(parameter, preprocessor));
  uint64_t added = tokens.size() * llvm::count_if(macro.tokens(), [](const clang::Token &token) {
                     return token.is(tok::hashhash);
                   });
  for (unsigned parameter = 0; parameter < macro.getNumParams(); ++parameter) {
    const clang::Token *first = arguments->getUnexpArgument(parameter);
    tokens.append(first, first + clang::MacroArgs::getArgLength(first) + 1);
  }
  pending = {&macro, name, end, std::move(tokens), arguments->isVarargsElidedUse()};
  std::swap(macro, *twin.swappedBody);
  return added;
}

void LegacyPasting::enterTwin() {
  const Twin &twin = twins[pending.macro];
  pending.macro->EnableMacro();
  std::swap(*pending.macro, *twin.swappedBody);
  pending.macro->DisableMacro();
  preprocessor.EnterMacro(
      pending.name, pending.end, twin.macro,
      clang::MacroArgs::create(twin.macro, pending.arguments, pending.areVarargsElided, preprocessor));
}

} // namespace hlslc::lex
