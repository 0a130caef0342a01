#include "frontend/lex/source.h"

#include "frontend/lex/infinity.h"
#include "frontend/lex/limits.h"
#include "frontend/lex/plain_tokens.h"
#include "frontend/lex/preprocessor.h"
#include "frontend/lex/spans.h"

#include <llvm/Support/StringSaver.h>

#include <fmt/core.h>

#include <deque>

namespace hlslc::lex {

namespace tok = clang::tok;

namespace {

constexpr llvm::StringLiteral ReservedWords =
    "asm catch char const_cast delete dynamic_cast explicit friend goto long mutable new private protected "
    "public reinterpret_cast short static_cast throw try typeid union virtual";

/// A small unit's tokens keep its heap compact. A larger unit gets room for many at once, as growing would
/// copy.
constexpr size_t SmallUnitTokens = 1 << 12;
constexpr size_t LargeUnitTokens = 1 << 17;

Tok kindOfNonWord(tok::TokenKind kind) {
  switch (kind) {
#define HLSLC_PUNCTUATOR_CASE(name, text, clangKind)                                                         \
  case tok::clangKind: return Tok::name;
    HLSLC_PUNCTUATORS(HLSLC_PUNCTUATOR_CASE)
  case tok::numeric_constant: return Tok::Number;
  case tok::string_literal: return Tok::String;
  case tok::char_constant: return Tok::Char;
  default: return Tok::Unknown;
  }
}

FileOffset offsetInFile(const clang::SourceManager &sources, clang::SourceLocation loc) {
  auto [file, offset] = sources.getDecomposedLoc(loc);
  clang::OptionalFileEntryRef entry = sources.getFileEntryRefForID(file);
  return {entry ? entry->getName() : "", offset};
}

} // namespace

struct Source::State {
  State(const Source &source, SourceOptions sourceOptions)
      : options(withMeter(std::move(sourceOptions))), diagnostics(source, options.warnings),
        preprocessor(options, diagnostics) {}

  SourceOptions withMeter(SourceOptions given) {
    if (!given.meter)
      given.meter = &ownMeter;
    return given;
  }
  void declareKeywords();
  Identifier *identifier(clang::IdentifierInfo &info);
  void setWord(Token &token, clang::IdentifierInfo &info);
  void setLiteral(Token &token, const clang::Token &from);
  void readPlainTokens(clang::Lexer &lexer, std::vector<Token> &tokens);
  llvm::ArrayRef<Token> readToEnd(std::vector<Token> &tokens);

  Meter ownMeter;
  SourceOptions options;
  Diagnostics diagnostics;
  Preprocessor preprocessor;
  SpanFinder spans{preprocessor.clang()};
  llvm::BumpPtrAllocator arena;
  std::unique_ptr<File> ownedMainFile;
  const File *mainFile = nullptr;
  std::string mainName;
  /// The unit's tokens, then those of each `expandMacro`.
  std::deque<std::vector<Token>> tokenArrays;
  /// By file, line and column; made when `locationAt` first needs it.
  llvm::DenseMap<std::tuple<llvm::StringRef, unsigned, unsigned>, Loc> tokenPlaces;
};

void Source::State::declareKeywords() {
  auto declare = [&](llvm::StringRef word, Tok kind) {
    identifier(*preprocessor.clang().getIdentifierInfo(word))->kind = kind;
  };
  for (llvm::StringRef word : llvm::split(ReservedWords, ' '))
    declare(word, Tok::Reserved);
#define HLSLC_DECLARE_KEYWORD(name, text) declare(text, Tok::Kw##name);
  HLSLC_KEYWORDS(HLSLC_DECLARE_KEYWORD)
  for (llvm::StringRef word : {"Technique", "technique10", "technique11"})
    declare(word, Tok::KwTechnique);
}

Identifier *Source::State::identifier(clang::IdentifierInfo &info) {
  if (!info.getFETokenInfo())
    info.setFETokenInfo(new (arena) Identifier{info.getName()});
  return static_cast<Identifier *>(info.getFETokenInfo());
}

inline void Source::State::setWord(Token &token, clang::IdentifierInfo &info) {
  if (!info.getFETokenInfo() && info.getLength() > MaxIdentifierBytes)
    diagnostics.fatal(token.loc,
                      "the name is longer than the limit of " + llvm::Twine(MaxIdentifierBytes) + " bytes");
  token.ident = identifier(info);
  token.kind = token.ident->kind;
}

void Source::State::setLiteral(Token &token, const clang::Token &from) {
  llvm::StringRef text = from.isLiteral() && from.getLiteralData() && !from.needsCleaning()
                             ? llvm::StringRef(from.getLiteralData(), from.getLength())
                             : llvm::StringSaver(arena).save(preprocessor.clang().getSpelling(from));
  if (text.size() > InfinityForClang.size() && text.contains(InfinityForClang))
    text = llvm::StringSaver(arena).save(showInfinities(text));
  if (text.size() > MaxLiteralBytes)
    diagnostics.fatal(token.loc,
                      fmt::format("the literal is longer than the limit of {} bytes", MaxLiteralBytes));
  token.literal = text.data();
  token.length = std::min<size_t>(text.size(), MaxLiteralBytes);
}

/// Takes the tokens ahead of `lexer` that need no preprocessing, and moves it past them. Clang has just read
/// a token from this file, so it knows that the file has code here when it looks for an include guard.
void Source::State::readPlainTokens(clang::Lexer &lexer, std::vector<Token> &tokens) {
  const char *start = lexer.getBuffer().data();
  const Loc startLoc = fromClang(lexer.getFileLoc());
  clang::IdentifierTable &words = preprocessor.clang().getIdentifierTable();
  PlainTokens plain(lexer.getBufferLocation());
  const size_t room = tokens.size() + options.meter->bytesLeft() / Meter::StepBytes;
  for (Tok kind; (kind = plain.peek()) != Tok::Unknown && tokens.size() <= room; plain.take()) {
    clang::IdentifierInfo *info = kind == Tok::Identifier ? &words.get(plain.text()) : nullptr;
    if (info && info->isHandleIdentifierCase())
      break;
    Token &token = tokens.emplace_back();
    token.kind = kind;
    token.packMatrix = preprocessor.packMatrix();
    token.loc = startLoc.offset(plain.position() - start);
    if (info) {
      setWord(token, *info);
    } else if (kind == Tok::Number) {
      token.literal = plain.position();
      token.length = plain.text().size();
    }
  }
  lexer.seek(plain.position() - start, plain.isAtLineStart());
}

llvm::ArrayRef<Token> Source::State::readToEnd(std::vector<Token> &tokens) {
  clang::Preprocessor &lexer = preprocessor.clang();
  clang::Token from;
  for (lexer.Lex(from); from.isNot(tok::eof) && !diagnostics.stopped(); lexer.Lex(from)) {
    size_t before = tokens.size();
    Token &token = tokens.emplace_back();
    token.loc = fromClang(from.getLocation());
    token.packMatrix = preprocessor.packMatrix();
    if (clang::IdentifierInfo *info = from.getIdentifierInfo()) {
      setWord(token, *info);
    } else {
      token.kind = kindOfNonWord(from.getKind());
      if (token.isLiteral())
        setLiteral(token, from);
    }
    // Only if the token came straight from a file, and Clang has not looked ahead of it for a macro's
    // arguments.
    if (auto *file = static_cast<clang::Lexer *>(lexer.getCurrentLexer());
        file && file->getSourceLocation() == from.getEndLoc())
      readPlainTokens(*file, tokens);
    if (tokens.size() > SmallUnitTokens)
      tokens.reserve(LargeUnitTokens);
    if (!options.meter->spendSteps(tokens.size() - before))
      diagnostics.fatal(tokens.back().loc, Meter::tooLarge("reading this source"));
  }
  if (diagnostics.stopped())
    tokens.clear();
  tokens.emplace_back().loc = fromClang(from.getLocation());
  return tokens;
}

Source::Source(SourceOptions options, llvm::StringRef fileName, const File &file)
    : state(std::make_unique<State>(*this, std::move(options))) {
  state->mainName = fileName;
  state->mainFile = &file;
  state->declareKeywords();
}

Source::Source(SourceOptions options, llvm::StringRef fileName, llvm::StringRef text)
    : Source(std::move(options), fileName, *new File(text)) {
  state->ownedMainFile.reset(const_cast<File *>(state->mainFile));
}

Source::~Source() = default;

const LanguageOptions &Source::language() const { return state->options.language; }

Diagnostics &Source::diagnostics() { return state->diagnostics; }

Meter &Source::meter() { return *state->options.meter; }

void Source::enterMainFile() {
  if (!state->mainFile->problem().empty())
    state->diagnostics.fatal({}, "cannot read '" + state->mainName + "': " + state->mainFile->problem());
  state->preprocessor.enterMainFile(state->mainName, *state->mainFile);
}

llvm::ArrayRef<Token> Source::tokenize() {
  if (!state->tokenArrays.empty())
    return state->tokenArrays.front();
  enterMainFile();
  state->tokenArrays.emplace_back().reserve(SmallUnitTokens * 2);
  return state->readToEnd(state->tokenArrays.back());
}

std::string Source::preprocessedText() {
  enterMainFile();
  return printPreprocessed(state->preprocessor, *this);
}

llvm::ArrayRef<Token> Source::expandMacro(llvm::StringRef name) {
  clang::Preprocessor &lexer = state->preprocessor.clang();
  clang::IdentifierInfo *info = lexer.getIdentifierInfo(name);
  const clang::MacroInfo *macro = lexer.getMacroInfo(info);
  if (!macro || macro->isFunctionLike() || macro->isBuiltinMacro())
    return {};

  // The body is read where it is defined, so messages point into the definition.
  size_t count = macro->getNumTokens() + 1;
  auto body = std::make_unique<clang::Token[]>(count);
  clang::Token *end = llvm::copy(macro->tokens(), body.get());
  end->startToken();
  end->setKind(tok::eof);
  end->setLocation(macro->getDefinitionEndLoc());
  lexer.EnterTokenStream(std::move(body), count, /*DisableMacroExpansion=*/false, /*IsReinject=*/false);
  return state->readToEnd(state->tokenArrays.emplace_back());
}

void Source::releaseTokens() {
  if (!state->preprocessor.sources().hasLineTable())
    state->tokenArrays.clear();
}

llvm::ArrayRef<IncludedFile> Source::files() const { return state->preprocessor.includedFiles(); }

Identifier *Source::identifier(llvm::StringRef name) {
  return state->identifier(*state->preprocessor.clang().getIdentifierInfo(name));
}

std::vector<llvm::StringRef> Source::identifiers() const {
  std::vector<llvm::StringRef> words;
  for (const auto &entry : state->preprocessor.clang().getIdentifierTable())
    if (entry.getValue()->getFETokenInfo())
      words.push_back(entry.getKey());
  return words;
}

Position Source::position(Loc loc) const {
  if (!loc.valid())
    return {};
  const clang::SourceManager &sources = state->preprocessor.sources();
  clang::PresumedLoc presumed =
      sources.getPresumedLoc(sources.getFileLoc(toClang(loc)), !state->options.ignoreLineDirectives);
  if (presumed.isInvalid())
    return {};
  return {presumed.getFilename(), presumed.getLine(), presumed.getColumn()};
}

Span Source::span(const Range &range) const { return state->spans.find(range); }

FileOffset Source::useOf(Loc loc) const {
  const clang::SourceManager &sources = state->preprocessor.sources();
  return loc.valid() ? offsetInFile(sources, sources.getFileLoc(toClang(loc))) : FileOffset();
}

FileOffset Source::spellingOf(Loc loc) const {
  const clang::SourceManager &sources = state->preprocessor.sources();
  return loc.valid() ? offsetInFile(sources, sources.getSpellingLoc(toClang(loc))) : FileOffset();
}

Loc Source::locationAt(const Position &place) {
  if (place.line == 0)
    return {};
  clang::SourceManager &sources = state->preprocessor.clang().getSourceManager();
  unsigned column = std::max(place.column, 1U);
  if (sources.getMainFileID().isInvalid())
    sources.setMainFileID(state->preprocessor.addFile(state->mainName, *state->mainFile));

  for (const IncludedFile &file : files()) {
    if (file.path != place.file)
      continue;
    clang::FileEntryRef entry = *sources.getFileManager().getOptionalFileRef(file.path);
    Loc loc = fromClang(sources.translateFileLineCol(entry, place.line, column));
    if (Position at = position(loc); at.line == place.line && at.column == column && at.file == place.file)
      return loc;
  }
  // After `#line`, only the tokens know their places.
  if (sources.hasLineTable() && !state->tokenArrays.empty()) {
    if (state->tokenPlaces.empty())
      for (const Token &token : state->tokenArrays.front()) {
        Position at = position(token.loc);
        state->tokenPlaces.try_emplace({at.file, at.line, at.column}, token.loc);
      }
    if (Loc loc = state->tokenPlaces.lookup({place.file, place.line, column}); loc.valid())
      return loc;
  }

  // A blank line that claims to be there. Clang can order a buffer of this name against the real files.
  clang::SourceLocation start = sources.getLocForStartOfFile(sources.createFileID(
      llvm::MemoryBuffer::getMemBufferCopy("\n" + std::string(column, ' '), "<built-in>")));
  sources.AddLineNote(start, place.line, static_cast<int>(sources.getLineTableFilenameID(place.file)),
                      /*IsFileEntry=*/false, /*IsFileExit=*/false, clang::SrcMgr::C_User);
  return fromClang(start).offset(column);
}

Loc Source::endOfToken(Loc loc) const {
  Loc end = fromClang(state->preprocessor.clang().getLocForEndOfToken(toClang(loc)));
  return end.valid() ? end : loc;
}

Loc Source::locationInToken(Loc token, unsigned byte) const {
  const clang::SourceManager &sources = state->preprocessor.sources();
  // A token that `#` made is nowhere in the user's text.
  if (!token.valid() || sources.isWrittenInScratchSpace(sources.getSpellingLoc(toClang(token))))
    return token;
  return fromClang(state->preprocessor.clang().AdvanceToTokenCharacter(toClang(token), byte));
}

bool Source::isBefore(Loc first, Loc second) const {
  return first.valid() && second.valid() &&
         state->preprocessor.sources().isBeforeInTranslationUnit(toClang(first), toClang(second));
}

bool Source::isInMacro(Loc loc) const { return toClang(loc).isMacroID(); }

llvm::StringRef Source::lineText(Loc loc) const {
  const clang::SourceManager &sources = state->preprocessor.sources();
  auto [file, offset] = sources.getDecomposedLoc(sources.getFileLoc(toClang(loc)));
  llvm::StringRef text = sources.getBufferData(file);
  // A generated shader may be one huge line with many warnings, so neither end is searched for far.
  constexpr size_t Reach = 1024;
  size_t start = offset + 1 - sources.getColumnNumber(file, offset);
  return text.slice(
      start,
      offset + text.substr(offset, Reach).take_until([](char c) { return c == '\r' || c == '\n'; }).size());
}

Loc Source::includeLocation(Loc loc) const {
  if (!loc.valid())
    return {};
  const clang::SourceManager &sources = state->preprocessor.sources();
  return fromClang(sources.getIncludeLoc(sources.getFileID(sources.getFileLoc(toClang(loc)))));
}

std::vector<MacroStep> Source::macroSteps(Loc loc) const {
  const clang::SourceManager &sources = state->preprocessor.sources();
  const clang::SourceLocation shown =
      loc.valid() ? sources.getFileLoc(toClang(loc)) : clang::SourceLocation();
  std::vector<MacroStep> steps;
  for (clang::SourceLocation at = toClang(loc); at.isMacroID(); at = sources.getImmediateMacroCallerLoc(at)) {
    // An argument is shown where it was written, which says more than the parameter that it replaced.
    if (sources.isMacroArgExpansion(at))
      continue;
    clang::SourceLocation spelling = sources.getSpellingLoc(at);
    if (spelling != shown && !sources.isWrittenInScratchSpace(spelling))
      steps.push_back({state->preprocessor.clang().getImmediateMacroName(at), fromClang(spelling)});
  }
  std::reverse(steps.begin(), steps.end());
  return steps;
}

} // namespace hlslc::lex
