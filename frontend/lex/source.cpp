#include "frontend/lex/source.h"

#include "frontend/lex/preprocess/preprocessor.h"
#include "frontend/lex/preprocess/scanner.h"
#include "frontend/lex/spans.h"

#include <deque>

namespace hlslc::lex {

static FileOffset offsetInFile(FilePlace place) {
  return {place.reading->isFile ? place.reading->path : "", place.offset};
}

struct Source::State {
  State(const Source &source, SourceOptions sourceOptions)
      : options(withMeter(std::move(sourceOptions))),
        store(options.cache ? *options.cache->store : ownStore.emplace()),
        diagnostics(source, options.warnings), preprocessor(options, store, diagnostics) {
    if (options.cache)
      store.restart();
  }

  SourceOptions withMeter(SourceOptions given) {
    if (!given.meter)
      given.meter = &ownMeter;
    return given;
  }

  Meter ownMeter;
  SourceOptions options;
  std::optional<TokenStore> ownStore;
  TokenStore &store;
  SourceMap &map = store.map;
  Diagnostics diagnostics;
  Preprocessor preprocessor;
  SpanFinder spans{map};
  std::unique_ptr<File> ownedMainFile;
  const File *mainFile = nullptr;
  std::string mainName;
  /// Of each `expandMacro`.
  std::deque<std::vector<Token>> expansions;
  /// By file, line and column; made when `locationAt` first needs it.
  llvm::DenseMap<std::tuple<llvm::StringRef, unsigned, unsigned>, Loc> tokenPlaces;
};

Source::Source(SourceOptions options, llvm::StringRef fileName, const File &file)
    : state(std::make_unique<State>(*this, std::move(options))) {
  state->mainName = fileName;
  state->mainFile = &file;
}

Source::Source(SourceOptions options, llvm::StringRef fileName, llvm::StringRef text)
    : Source(std::move(options), fileName, *new File(text)) {
  state->ownedMainFile.reset(const_cast<File *>(state->mainFile));
}

Source::~Source() = default;

const LanguageOptions &Source::language() const { return state->options.language; }

Diagnostics &Source::diagnostics() { return state->diagnostics; }

Meter &Source::meter() { return *state->options.meter; }

const Token &Source::preprocess() {
  if (state->preprocessor.tokens.empty()) {
    if (!state->mainFile->problem().empty())
      state->diagnostics.fatal({}, "cannot read '" + state->mainName + "': " + state->mainFile->problem());
    state->preprocessor.run(state->mainName, *state->mainFile);
  }
  return state->preprocessor.tokens.back();
}

llvm::ArrayRef<Token> Source::tokenize() {
  std::ignore = preprocess();
  state->preprocessor.joinRuns();
  return state->preprocessor.tokens;
}

std::string Source::preprocessedText() {
  std::ignore = tokenize();
  return printPreprocessed(state->preprocessor, *this);
}

llvm::ArrayRef<Token> Source::expandMacro(llvm::StringRef name) {
  const Macro *macro = state->store.words.get(name).macro;
  if (!macro || macro->isFunctionLike || macro->builtin != Macro::Builtin::None)
    return {};
  return state->expansions.emplace_back(state->preprocessor.expandBody(*macro));
}

void Source::releaseTokens() {
  if (!state->preprocessor.hasLineDirectives)
    std::ignore = llvm::SmallVector<Token, 0>(std::move(state->preprocessor.tokens));
}

llvm::ArrayRef<TokenRun> Source::runs() const { return state->preprocessor.runs; }

Digest Source::digest() const { return state->preprocessor.digest; }

llvm::ArrayRef<IncludedFile> Source::files() const { return state->preprocessor.included; }

Identifier *Source::identifier(llvm::StringRef name) { return &state->store.words.get(name); }

Identifier *Source::willBind(Identifier *word) {
  return state->options.cache ? state->store.boundWords.emplace_back(static_cast<Word *>(word)) : word;
}

std::vector<llvm::StringRef> Source::identifiers() const {
  std::vector<llvm::StringRef> names;
  for (const Word *word : state->store.words.all())
    names.push_back(word->name);
  return names;
}

Position Source::position(Loc loc) const {
  return loc.valid() ? state->map.positionOf(state->map.useOf(loc)) : Position();
}

Span Source::span(const Range &range) const { return state->spans.find(range); }

FileOffset Source::useOf(Loc loc) const {
  return loc.valid() ? offsetInFile(state->map.useOf(loc)) : FileOffset();
}

FileOffset Source::spellingOf(Loc loc) const {
  const std::optional<FilePlace> place = loc.valid() ? state->map.spellingOf(loc) : std::nullopt;
  return place ? offsetInFile(*place) : FileOffset();
}

Loc Source::locationAt(const Position &place) {
  if (place.line == 0)
    return {};
  Preprocessor &preprocessor = state->preprocessor;
  const unsigned column = std::max(place.column, 1U);
  if (preprocessor.included.empty())
    preprocessor.addFile(state->mainName, *state->mainFile, {});

  if (const Reading *reading = preprocessor.firstReadingOf(place.file);
      reading && place.line <= reading->text->lineStarts().size()) {
    const size_t offset = reading->text->lineStarts()[place.line - 1] + size_t(column) - 1;
    const Loc loc = reading->start.offset(std::min(offset, reading->text->bytes.size()));
    if (Position at = position(loc); at.line == place.line && at.column == column && at.file == place.file)
      return loc;
  }
  // After `#line`, only the tokens know their places.
  if (preprocessor.hasLineDirectives) {
    if (state->tokenPlaces.empty())
      for (const Token &token : tokenize()) {
        Position at = position(token.loc);
        state->tokenPlaces.try_emplace({at.file, at.line, at.column}, token.loc);
      }
    if (Loc loc = state->tokenPlaces.lookup({place.file, place.line, column}); loc.valid())
      return loc;
  }

  // A blank line that claims to be there.
  llvm::StringSaver &saver = preprocessor.maker.saver;
  Reading *blank = state->map.read(state->map.borrow(saver.save("\n" + std::string(column, ' '))), "", {});
  if (!blank)
    return {};
  blank->notes.push_back({0, place.line, saver.save(place.file)});
  return blank->start.offset(column);
}

Loc Source::endOfToken(Loc loc) const {
  if (!loc.valid())
    return loc;
  const FilePlace last = state->map.endOfUseOf(loc);
  return last.reading->start.offset(last.offset + (endOfTokenAt(last.data()) - last.data()));
}

Loc Source::locationInToken(Loc token, unsigned byte) const {
  // A token that `#` made is nowhere in the user's text.
  const std::optional<FilePlace> place = token.valid() ? state->map.spellingOf(token) : std::nullopt;
  return place ? token.offset(advanceInToken(place->data(), byte) - place->data()) : token;
}

bool Source::isBefore(Loc first, Loc second) const {
  return first.valid() && second.valid() && state->map.isBefore(first, second);
}

bool Source::isInMacro(Loc loc) const { return loc.raw > SourceMap::MaxNumber; }

llvm::StringRef Source::lineText(Loc loc) const {
  if (!loc.valid())
    return "";
  const FilePlace place = state->map.useOf(loc);
  const Text &text = *place.reading->text;
  // A generated shader may be one huge line with many warnings, so its end is not searched for far.
  constexpr size_t Reach = 1024;
  return text.bytes.slice(text.lineStarts()[text.lineOf(place.offset)],
                          place.offset + text.bytes.substr(place.offset, Reach).take_until(isLineEnd).size());
}

Loc Source::includeLocation(Loc loc) const {
  return loc.valid() ? state->map.useOf(loc).reading->includedAt : Loc();
}

std::vector<MacroStep> Source::macroSteps(Loc loc) const {
  std::vector<MacroStep> steps;
  while (SourceMap::isInBody(loc)) {
    const Expansion &expansion = state->map.expansionOf(loc);
    if (const std::optional<FilePlace> place = state->map.spellingOf(loc))
      steps.push_back({expansion.macro->name, place->reading->start.offset(place->offset)});
    loc = expansion.first;
  }
  std::reverse(steps.begin(), steps.end());
  return steps;
}

} // namespace hlslc::lex
