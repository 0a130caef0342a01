// Notes stretches and plays them back, and tells later stages which tokens they have seen before.
#include "frontend/lex/preprocess/preprocessor.h"

namespace hlslc::lex {

void Preprocessor::readStretch() {
  if (!options.cache)
    return readText();
  const Loc start = lexer().here();
  const Progress &progress = open.back().progress;
  if (const Stretch *stretch = store.find(start, progress, packMatrix, options.expandsPastedArguments))
    return playBack(*stretch);

  const size_t first = tokens.size();
  const uint64_t bytesLeft = meter.bytesLeft();
  const unsigned messages = diagnostics.offeredCount();
  recording.emplace(
      Stretch{.before = progress, .packMatrix = packMatrix, .expandsPasted = options.expandsPastedArguments},
      store.lastRecording += 2);
  readText();
  Recording finished = *std::exchange(recording, std::nullopt);
  const llvm::ArrayRef<Token> run = llvm::ArrayRef(tokens).drop_front(first);
  Stretch &stretch = finished.stretch;
  stretch.digest = digestOf(run);
  addRun(stretch.digest, run.size(), nullptr);
  if (finished.isSpoilt || diagnostics.offeredCount() != messages || diagnostics.stopped())
    return;
  stretch.after = progress;
  stretch.end = lexer().here();
  stretch.tokens = run;
  stretch.meterBytes = bytesLeft - meter.bytesLeft();
  store.keep(start, std::move(stretch));
}

void Preprocessor::playBack(const Stretch &stretch) {
  if (!meter.spend(stretch.meterBytes))
    return diagnostics.fatal(lexer().here(), Meter::tooLarge("reading this source"));
  for (auto [word, macro] : stretch.definitions)
    bindMacro(*word, macro);
  playedCount += stretch.tokens.size();
  open.back().progress = stretch.after;
  lexer().seek(stretch.end);
  // A compile comes to a place once, so it never drops a stretch that it has played.
  addRun(stretch.digest, stretch.tokens.size(), stretch.tokens.data());
}

/// It is the same in every cache, so it holds no address and no Loc.
Digest Preprocessor::digestOf(llvm::ArrayRef<Token> run) const {
  std::vector<uint32_t> facts;
  facts.reserve(run.size());
  std::string spellings;
  for (const Token &token : run) {
    // The text at its place says what a token is, unless a macro gave it.
    facts.push_back(store.map.useOf(token.loc).offset | (token.loc.raw & ~SourceMap::MaxNumber));
    if (SourceMap::isInBody(token.loc)) {
      facts.push_back(token.text().size());
      spellings += token.text();
    }
  }
  return open.back()
      .reading->text->digest
      .then({reinterpret_cast<const char *>(facts.data()), facts.size() * sizeof(uint32_t)})
      .then(spellings);
}

void Preprocessor::addRun(const Digest &own, size_t size, const Token *played) {
  if (size == 0)
    return;
  const bool isInMainFile = open.size() == 1;
  history = history.then(own).then(isInMainFile ? "main" : "include");
  digest = digest.then(own);
  runs.push_back({played, size, history, isInMainFile});
}

void Preprocessor::placeRuns() {
  const Token *next = tokens.data();
  for (TokenRun &run : runs)
    if (!run.first)
      run.first = std::exchange(next, next + run.size);
}

void Preprocessor::joinRuns() {
  if (playedCount == 0)
    return;
  llvm::SmallVector<Token, 0> all;
  all.reserve(std::exchange(playedCount, 0) + tokens.size());
  for (TokenRun &run : runs) {
    llvm::append_range(all, run.tokens());
    run.first = nullptr;
  }
  all.push_back(tokens.back());
  tokens = std::move(all);
  placeRuns();
}

void Preprocessor::addToDigests(const llvm::Twine &fact) {
  if (!options.cache)
    return;
  // Within a run, its place matters.
  const std::string text = (fact + " " + llvm::Twine(playedCount + tokens.size())).str();
  history = history.then(text);
  digest = digest.then(text);
}

} // namespace hlslc::lex
