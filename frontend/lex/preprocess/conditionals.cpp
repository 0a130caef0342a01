// `#if` and its kin, and the text that they leave out.
#include "frontend/lex/preprocess/condition.h"
#include "frontend/lex/preprocess/preprocessor.h"
#include "frontend/lex/preprocessing_record.h"

namespace hlslc::lex {
namespace {

/// The macro of `!defined X` or `!defined(X)`.
Word *macroThatMustBeUndefined(llvm::ArrayRef<Token> line) {
  const bool isParenthesized = line.size() == 5 && line[2].is(Tok::LParen) && line[4].is(Tok::RParen);
  if ((line.size() != 3 && !isParenthesized) || !line[0].is(Tok::Exclaim) || line[1].text() != "defined")
    return nullptr;
  const Token &name = line[2 + isParenthesized];
  return name.isWord() ? &wordOf(name) : nullptr;
}

} // namespace

bool Preprocessor::readCondition(Directive kind, const Token &directive) {
  using enum Directive;
  bool holds = false;
  Word *undefined = nullptr;
  if (kind == If || kind == ElseIf) {
    Loc end;
    const std::vector<Token> line = readLine(end);
    if (!meter.spendSteps(line.size()))
      diagnostics.fatal(directive.loc, Meter::tooLarge("reading this source"));
    const Expander::Enclosure enclosure(expander, line, end);
    holds = evaluateCondition(*this);
    undefined = macroThatMustBeUndefined(line);
  } else if (const std::optional<Token> name = readMacroName(directive)) {
    expectEnd(directive, lexer().next());
    holds = isDefined(*name) == (kind == IfDefined || kind == ElseIfDefined);
    undefined = kind == IfUndefined ? &wordOf(*name) : nullptr;
  }
  if (Progress &progress = open.back().progress; progress.conditionals.empty()) {
    progress.guard = undefined && progress.guard == Progress::Guard::Expected ? Progress::Guard::Open
                                                                              : Progress::Guard::None;
    progress.guardMacro = undefined;
  }
  return holds;
}

void Preprocessor::beginConditional(Directive kind, const Token &hash, const Token &directive) {
  const bool holds = readCondition(kind, directive);
  open.back().progress.conditionals.push_back({directive.loc, false, holds});
  if (!holds)
    skipGroups(hash.loc);
}

/// For `#elif`, `#else` and `#endif`. Returns whether the text after it is read.
bool Preprocessor::continueConditional(Directive kind, const Token &directive) {
  Progress &progress = open.back().progress;
  if (progress.conditionals.empty()) {
    diagnostics.error(directive.loc, "this #" + directive.text() + " has no #if before it in its file");
    return true;
  }
  if (progress.conditionals.size() == 1 && progress.guard == Progress::Guard::Open)
    progress.guard = kind == Directive::EndIf ? Progress::Guard::Closed : Progress::Guard::None;
  if (kind == Directive::EndIf) {
    expectEnd(directive, lexer().next());
    progress.conditionals.pop_back();
    return true;
  }
  Conditional &conditional = progress.conditionals.back();
  if (conditional.hasElse)
    diagnostics.error(directive.loc, "this #" + directive.text() + " follows an #else, which must come last");
  conditional.hasElse |= kind == Directive::Else;
  if (conditional.wasTaken)
    return false;
  if (kind == Directive::Else)
    expectEnd(directive, lexer().next());
  return conditional.wasTaken = kind == Directive::Else || readCondition(kind, directive);
}

/// Stops within the directive that ends what is left out.
void Preprocessor::skipGroups(Loc hash) {
  using enum Directive;
  Lexer &text = lexer();
  Token name;
  for (unsigned depth = 0;;) {
    text.endDirective();
    text.isSilent = true;
    name = text.skipToDirective();
    const bool isAtEnd = name.is(Tok::Eof);
    text.beginDirective();
    name = text.next();
    text.isSilent = false;
    if (isAtEnd)
      break;
    const Directive kind = directiveOf(name);
    if (kind >= If && kind <= IfUndefined)
      ++depth;
    else if (kind == EndIf && depth != 0)
      --depth;
    else if (kind >= ElseIf && kind <= EndIf && depth == 0 && continueConditional(kind, name))
      break;
  }
  if (options.record)
    options.record->skipped.push_back({hash, name.loc});
}

} // namespace hlslc::lex
