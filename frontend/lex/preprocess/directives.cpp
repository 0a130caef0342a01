// Every directive but the conditionals and `#pragma`.
#include "frontend/lex/preprocess/preprocessor.h"
#include "frontend/lex/preprocessing_record.h"
#include "ir/support/spelling.h"

namespace hlslc::lex {
namespace {

constexpr std::pair<llvm::StringLiteral, Directive> Directives[] = {{"define", Directive::Define},
                                                                    {"undef", Directive::Undefine},
                                                                    {"if", Directive::If},
                                                                    {"ifdef", Directive::IfDefined},
                                                                    {"ifndef", Directive::IfUndefined},
                                                                    {"elif", Directive::ElseIf},
                                                                    {"elifdef", Directive::ElseIfDefined},
                                                                    {"elifndef", Directive::ElseIfUndefined},
                                                                    {"else", Directive::Else},
                                                                    {"endif", Directive::EndIf},
                                                                    {"include", Directive::Include},
                                                                    {"include_next", Directive::Include},
                                                                    {"pragma", Directive::Pragma},
                                                                    {"line", Directive::Line},
                                                                    {"error", Directive::Error},
                                                                    {"warning", Directive::Warning},
                                                                    {"ident", Directive::Nothing}};

std::string suggestDirective(llvm::StringRef written) {
  Speller speller(written);
  for (const auto &row : Directives)
    speller.offer(row.first);
  return speller.suggestion();
}

} // namespace

Directive directiveOf(const Token &name) {
  if (!name.isWord())
    return name.is(Tok::Eof)      ? Directive::Nothing
           : name.is(Tok::Number) ? Directive::Line
                                  : Directive::Unknown;
  const auto *found =
      llvm::find_if(Directives, [&](const auto &row) { return row.first == name.ident->name; });
  return found == std::end(Directives) ? Directive::Unknown : found->second;
}

bool Preprocessor::obeyDirective(const Token &hash, bool isAnyAllowed, bool isInArguments) {
  using enum Directive;
  lexer().beginDirective();
  const Token name = lexer().next();
  const Directive kind = directiveOf(name);
  if (kind >= Include && !isAnyAllowed) {
    lexer().seek(hash.loc);
    return false;
  }
  if (kind >= Include)
    spoilRecording();
  if (Progress &progress = open.back().progress;
      progress.conditionals.empty() && kind != If && kind != IfUndefined)
    progress.guard = Progress::Guard::None;
  if (isInArguments && (kind == Include || kind == Pragma)) {
    diagnostics.error(name.loc, "#" + name.text() + " cannot stand among the arguments of a macro");
    lexer().endDirective();
    return true;
  }
  switch (kind) {
  case Nothing: break;
  case Define: define(name); break;
  case Undefine: undefine(name); break;
  case If:
  case IfDefined:
  case IfUndefined: beginConditional(kind, hash, name); break;
  case ElseIf:
  case ElseIfDefined:
  case ElseIfUndefined:
  case Else:
  case EndIf:
    if (!continueConditional(kind, name))
      skipGroups(hash.loc);
    break;
  // It ends its own line, before the next file opens.
  case Include: obeyInclude(name); return true;
  case Pragma: obeyPragma(hash.loc, lexer()); break;
  case Line: obeyLine(name); break;
  case Error:
  case Warning:
    if (std::string text = lexer().restOfLine();
        text = text.empty() ? "#" + name.text().str() : text, kind == Error)
      diagnostics.error(name.loc, text);
    else
      diagnostics.warning({"#warnings"}, name.loc, text);
    break;
  case Unknown:
    diagnostics.error(name.loc,
                      "there is no directive '#" + name.text() + "'" + suggestDirective(name.text()));
    break;
  }
  lexer().endDirective();
  return true;
}

std::vector<Token> Preprocessor::readLine(Loc &end) {
  std::vector<Token> line;
  Token token;
  while (!(token = lexer().next()).is(Tok::Eof))
    line.push_back(token);
  end = token.loc;
  return line;
}

std::optional<Token> Preprocessor::readMacroName(const Token &directive) {
  const Token name = lexer().next();
  if (name.isWord())
    return name;
  diagnostics.error(name.loc, "expected a macro's name after #" + directive.text());
  return std::nullopt;
}

void Preprocessor::expectEnd(const Token &directive, const Token &next) {
  if (!next.is(Tok::Eof))
    diagnostics.warning({"extra-tokens"}, next.loc,
                        "#" + directive.text() +
                            " ignores the rest of its line; remove that, or make it a comment");
}

void Preprocessor::define(const Token &directive) {
  const std::optional<Token> name = readMacroName(directive);
  if (name && name->text() == "defined")
    return diagnostics.error(name->loc, "'defined' is an operator of #if, so no macro can have that name");
  Macro *macro = name ? readMacro(lexer(), name->loc, maker) : nullptr;
  if (!macro)
    return;
  if (!meter.spendSteps(2 + macro->body.size() + macro->parameters.size()))
    diagnostics.fatal(name->loc, Meter::tooLarge("reading this source"));
  if (const Macro *earlier = macroOf(wordOf(*name));
      earlier && earlier->builtin == Macro::Builtin::None && !earlier->isSameAs(*macro)) {
    diagnostics.warning({"macro-redefined"}, name->loc,
                        "the macro '" + name->text() +
                            "' has another definition, which this replaces; #undef it first");
    diagnostics.note(earlier->loc, "the other is here");
  }
  setMacro(*name, macro);
}

void Preprocessor::undefine(const Token &directive) {
  if (const std::optional<Token> name = readMacroName(directive)) {
    expectEnd(directive, lexer().next());
    recordUse(*name);
    setMacro(*name, nullptr);
  }
}

void Preprocessor::setMacro(const Token &name, Macro *macro) {
  const Macro *earlier = wordOf(name).macro;
  bindMacro(wordOf(name), macro);
  if (recording)
    recording->define(wordOf(name), macro);
  if (!options.record)
    return;
  std::vector<PreprocessingRecord::Macro> &macros = options.record->macros;
  if (const auto found = recorded.find(earlier); found != recorded.end())
    macros[found->second].endedAt = name.loc;
  if (!macro)
    return;
  recorded[macro] = macros.size();
  macros.push_back({name.text(), macro->loc, macro->last, macro->isFunctionLike});
  for (const Word *parameter : macro->parameters)
    macros.back().parameters.push_back(parameter->name == "__VA_ARGS__" ? "..." : parameter->name);
}

void Preprocessor::addUseToRecord(const Token &name) {
  const Macro *macro = wordOf(name).macro;
  options.record->macroUses.push_back({name.text(), name.loc, macro ? macro->loc : Loc()});
}

bool Preprocessor::isDefined(const Token &name) {
  if (recording)
    recording->need(wordOf(name), true);
  recordUse(name);
  return wordOf(name).macro != nullptr;
}

std::optional<HeaderName> Preprocessor::readHeaderName() {
  const Token first = expander.next();
  if (first.is(Tok::String))
    return HeaderName{first.text().drop_front().drop_back().str(), false, first.loc};
  if (!first.is(Tok::Less))
    return std::nullopt;
  HeaderName name{"", true, first.loc};
  // A name that is written out has no macros in it.
  const bool isWritten = (first.loc.raw & ~SourceMap::MaxNumber) == 0;
  for (Token token; !(token = isWritten ? expander.nextUnexpanded() : expander.next()).is(Tok::Greater);) {
    if (token.is(Tok::Eof))
      return std::nullopt;
    name.text += (token.followsSpace ? " " : "") + token.text().str();
  }
  return name;
}

void Preprocessor::obeyInclude(const Token &directive) {
  std::optional<HeaderName> name;
  if (const std::optional<Token> angled = lexer().takeAngledName())
    name = {angled->text().drop_front().drop_back().str(), true, angled->loc};
  Loc end;
  const std::vector<Token> line = readLine(end);
  lexer().endDirective();
  {
    const Expander::Enclosure enclosure(expander, line, end);
    if (!name)
      name = readHeaderName();
    if (!name || name->text.empty())
      return diagnostics.error(line.empty() ? directive.loc : line.front().loc,
                               "expected #include \"FILE\" or #include <FILE>");
    expectEnd(directive, expander.next());
  }
  name->isNext = directive.text() == "include_next";
  include(*name);
}

/// `# 12 "file" 1` is how other preprocessors write it.
void Preprocessor::obeyLine(const Token &directive) {
  Loc end;
  const std::vector<Token> line = readLine(end);
  const Expander::Enclosure enclosure(expander, line, end);
  const Token number = directive.is(Tok::Number) ? directive : expander.next(), file = expander.next();
  unsigned next = 0;
  if (!number.is(Tok::Number) || number.text().getAsInteger(10, next))
    return diagnostics.error(number.loc, "expected the number of the next line, in decimal digits");
  if (!file.isAny(Tok::String, Tok::Eof))
    return diagnostics.error(file.loc,
                             "expected a file's name in quotes, or nothing, after the line's number");
  if (!directive.is(Tok::Number))
    expectEnd(directive, expander.next());
  if (options.ignoreLineDirectives)
    return;
  const FilePlace place = store.map.useOf(end);
  const llvm::StringRef name =
      file.is(Tok::String) ? maker.saver.save(decodeString(file)) : store.map.positionOf(place).file;
  open.back().reading->notes.push_back({place.offset, next, name});
  hasLineDirectives = true;
  addToDigests("line " + llvm::Twine(place.offset) + " " + llvm::Twine(next) + " " + name);
}

} // namespace hlslc::lex
