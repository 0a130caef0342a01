#include "frontend/parse/checked_functions.h"

#include <llvm/ADT/STLExtras.h>

#include <span>

namespace hlslc::parse {
namespace {

using lex::Identifier;
using lex::Tok;
using lex::Token;
using llvm::ArrayRef;

template <typename Visit>
void forEachWord(lex::Source &source, llvm::StringRef text, Visit visit) {
  auto isSeparator = [](char c) { return llvm::isASCII(c) && !llvm::isAlnum(c) && c != '_' && c != '$'; };
  while (!(text = text.drop_while(isSeparator)).empty()) {
    const llvm::StringRef word = text.take_until(isSeparator);
    visit(source.identifier(word));
    text = text.drop_front(word.size());
  }
}

/// Strings name functions too, in attributes and subobjects.
template <typename Visit>
void forEachWord(lex::Source &source, ArrayRef<Token> tokens, Visit visit) {
  while (!tokens.empty()) {
    size_t count = 1;
    if (tokens.front().isWord()) {
      visit(tokens.front().ident);
    } else if (tokens.front().is(Tok::String)) {
      const ArrayRef<Token> pieces =
          tokens.take_while([](const Token &token) { return token.is(Tok::String); });
      forEachWord(source, lex::decodeString(pieces), visit);
      count = pieces.size();
    }
    tokens = tokens.drop_front(count);
  }
}

/// With these, a function is called without its name, or may declare something that outlasts it.
bool mayMatterUnnamed(const Token &token) {
  return token.isAny(Tok::KwOperator, Tok::KwTemplate, Tok::KwStruct, Tok::KwClass, Tok::KwInterface,
                     Tok::KwEnum, Tok::KwExtern);
}

} // namespace

/// For each function of the known runs, in order. Until the parser starts, a word's `tag` is free to head the
/// list of the functions of that name that nothing has named yet.
std::vector<bool> Omission::findNamed(ArrayRef<const CheckedFunctions::Run *> known) {
  struct Candidate {
    Identifier *name;
    ArrayRef<Identifier *> words;
    uint32_t next;
  };
  std::vector<Candidate> candidates;
  std::vector<ArrayRef<Identifier *>> pending;
  for (const CheckedFunctions::Run *run : known) {
    if (!run)
      continue;
    uint32_t first = 0;
    for (const CheckedFunctions::Function &function : run->functions) {
      candidates.push_back(
          {function.name, ArrayRef(run->words).slice(first, function.wordsEnd - first), function.name->tag});
      function.name->tag = candidates.size();
      first = function.wordsEnd;
    }
    pending.push_back(ArrayRef(run->words).drop_front(first));
  }
  std::vector<bool> isNamed(candidates.size());
  auto mention = [&](Identifier *word) {
    for (; word->tag != 0; word->tag = candidates[word->tag - 1].next) {
      isNamed[word->tag - 1] = true;
      pending.push_back(candidates[word->tag - 1].words);
    }
  };
  forEachWord(source, source.language().entryPoint, mention);
  for (auto [run, summary] : llvm::zip(source.runs(), known))
    if (!summary)
      forEachWord(source, source.tokenize().slice(run.begin, run.end - run.begin), mention);
  while (!pending.empty()) {
    const ArrayRef<Identifier *> words = pending.back();
    pending.pop_back();
    llvm::for_each(words, mention);
  }
  for (const Candidate &candidate : candidates)
    candidate.name->tag = 0;
  return isNamed;
}

ArrayRef<Token> Omission::tokens() {
  const ArrayRef<Token> all = source.tokenize();
  std::vector<const CheckedFunctions::Run *> known;
  for (const lex::TokenRun &run : source.runs()) {
    const auto found = checked.runs.find(flags.then(run.history));
    known.push_back(found == checked.runs.end() ? nullptr : &found->second);
  }
  const std::vector<bool> isNamed = findNamed(known);
  kept.reserve(all.size());
  size_t copied = 0, candidate = 0;
  auto copyUpTo = [&](size_t end) {
    kept.insert(kept.end(), all.begin() + std::exchange(copied, end), all.begin() + end);
  };
  for (auto [run, summary] : llvm::zip(source.runs(), known)) {
    if (!summary && !run.isInMainFile)
      newRuns.emplace_back(&run, kept.size() + run.begin - copied);
    if (!summary)
      continue;
    for (const CheckedFunctions::Function &function : summary->functions) {
      if (isNamed[candidate++])
        continue;
      copyUpTo(run.begin + function.begin);
      copied = run.begin + function.end;
    }
  }
  copyUpTo(all.size());
  return kept;
}

void Omission::offer(const Token *begin, const Token *end, Identifier *name) {
  // Built-ins are declared from other tokens.
  if (!newRuns.empty() && !std::less()(begin, kept.data()) && std::less()(end, kept.data() + kept.size()) &&
      (offers.empty() || offers.back().end <= size_t(begin - kept.data())) &&
      std::none_of(begin, end, mayMatterUnnamed))
    offers.push_back(
        {size_t(begin - kept.data()), size_t(end - kept.data()), size_t(end - kept.data()), name});
}

void Omission::checkedLater(const Token *body, const Token *reached, bool leftTrace) {
  const auto found = llvm::partition_point(
      offers, [&](const Offer &offer) { return !std::less<const Token *>()(body, kept.data() + offer.end); });
  if (found == offers.end() || std::less<const Token *>()(body, kept.data() + found->begin))
    return;
  found->reached = reached - kept.data();
  if (leftTrace)
    found->name = nullptr;
}

/// Of `kept` from `begin` up to `end`. It takes the offers that start there from `rest`.
CheckedFunctions::Run Omission::summarize(size_t begin, size_t end, ArrayRef<Offer> &rest) {
  CheckedFunctions::Run run;
  auto addWords = [&](ArrayRef<ArrayRef<Token>> pieces) {
    const size_t first = run.words.size();
    for (ArrayRef<Token> piece : pieces)
      forEachWord(source, piece, [&](Identifier *word) {
        if (std::exchange(word->tag, 1) == 0)
          run.words.push_back(word);
      });
    for (Identifier *word : llvm::drop_begin(run.words, first))
      word->tag = 0;
  };
  std::vector<ArrayRef<Token>> others;
  size_t last = begin;
  for (; !rest.empty() && rest.front().begin < end; rest = rest.drop_front()) {
    const Offer &offer = rest.front();
    if (!offer.name || offer.begin < begin || offer.reached > end)
      continue;
    others.push_back(ArrayRef(kept).slice(last, offer.begin - last));
    last = offer.end;
    addWords(ArrayRef(kept).slice(offer.begin, offer.end - offer.begin));
    run.functions.push_back(
        {uint32_t(offer.begin - begin), uint32_t(offer.end - begin), offer.name, uint32_t(run.words.size())});
  }
  others.push_back(ArrayRef(kept).slice(last, end - last));
  addWords(others);
  return run;
}

void Omission::remember() {
  ArrayRef<Offer> rest = offers;
  for (auto [run, begin] : newRuns) {
    CheckedFunctions::Run summary = summarize(begin, begin + run->end - run->begin, rest);
    checked.bytesHeld +=
        sizeof(summary) + std::span(summary.functions).size_bytes() + std::span(summary.words).size_bytes();
    checked.runs.emplace(flags.then(run->history), std::move(summary));
  }
}

} // namespace hlslc::parse
