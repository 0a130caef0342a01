#include "frontend/parse/omission.h"

#include <llvm/ADT/STLExtras.h>

#include <span>

namespace hlslc::parse {
namespace {

using lex::Identifier;
using lex::Tok;
using lex::Token;
using llvm::ArrayRef;

/// Of one declaration, as each takes a search of its tokens.
constexpr size_t MaxRequests = 64;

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

} // namespace

/// Finds the items of known runs that the rest of a unit names, or that such an item does. Until the parser
/// starts, a word's `tag` is free to head the list of the items of that name that nothing has named yet.
class Omission::NameFinder {
public:
  explicit NameFinder(ArrayRef<const Run *> known) {
    size_t items = 0;
    for (const Run *run : known)
      items += run ? run->items.size() : 0;
    candidates.reserve(items);
    links.reserve(2 * items);
    for (const Run *run : known)
      if (run)
        addRun(*run);
  }
  ~NameFinder() {
    for (const Link &link : links)
      link.name->tag = 0;
  }

  void mention(Identifier *word) {
    for (; word->tag != 0; word->tag = links[word->tag - 1].next)
      name(links[word->tag - 1].candidate);
  }

  void finish() {
    while (!pending.empty())
      for (Identifier *word : pending.pop_back_val())
        mention(word);
  }

  /// The items of all the runs are numbered in order.
  bool isKept(size_t item) const { return candidates[item].isKept; }

private:
  struct Candidate {
    const Item *item;
    Identifier *const *words;
    bool isNamed = false, isOuterKept = false, isKept = false;
  };
  struct Link {
    Identifier *name;
    uint32_t candidate, next;
  };

  void addRun(const Run &run) {
    const size_t first = candidates.size();
    for (const Item &item : run.items) {
      for (Identifier *name : ArrayRef(run.words).slice(item.names, item.words - item.names)) {
        links.push_back({name, uint32_t(candidates.size()), name->tag});
        name->tag = links.size();
      }
      candidates.push_back({&item, run.words.data()});
    }
    open(first, candidates.size());
    pending.push_back(ArrayRef(run.words).drop_front(run.otherWords));
  }

  /// Of the outermost items among these.
  void open(size_t first, size_t end) {
    for (size_t index = first; index < end; index += 1 + candidates[index].item->innerCount) {
      candidates[index].isOuterKept = true;
      keepIfDue(index);
    }
  }

  void name(size_t index) {
    candidates[index].isNamed = true;
    keepIfDue(index);
  }

  void keepIfDue(size_t index) {
    Candidate &candidate = candidates[index];
    if (!candidate.isNamed || !candidate.isOuterKept || std::exchange(candidate.isKept, true))
      return;
    const Item &item = *candidate.item;
    pending.emplace_back(candidate.words + item.words, candidate.words + item.wordsEnd);
    open(index + 1, index + 1 + item.innerCount);
  }

  std::vector<Candidate> candidates;
  std::vector<Link> links;
  llvm::SmallVector<ArrayRef<Identifier *>> pending;
};

ArrayRef<Token> Omission::tokens() {
  const Token &end = source.preprocess();
  std::vector<const Run *> known;
  for (const lex::TokenRun &run : source.runs()) {
    const auto found = checked.runs.find(flags.then(run.history));
    known.push_back(found == checked.runs.end() ? nullptr : &found->second);
  }
  NameFinder finder(known);
  auto mention = [&](Identifier *word) { finder.mention(word); };
  forEachWord(source, source.language().entryPoint, mention);
  for (auto [run, summary] : llvm::zip(source.runs(), known))
    if (!summary)
      forEachWord(source, run.tokens(), mention);
  finder.finish();

  std::vector<ArrayRef<Token>> pieces;
  size_t size = 0, number = 0;
  for (auto [run, summary] : llvm::zip(source.runs(), known)) {
    size_t passed = 0;
    auto keepUpTo = [&, tokens = run.tokens()](size_t place) {
      if (place != passed)
        size += pieces.emplace_back(tokens.slice(passed, place - passed)).size();
    };
    if (!summary && !run.isInMainFile)
      newRuns.emplace_back(&run, size);
    for (const Item &item : summary ? ArrayRef(summary->items) : ArrayRef<Item>()) {
      if (finder.isKept(number++) || item.begin < passed)
        continue;
      keepUpTo(item.begin);
      passed = item.end;
      for (const Request &request : ArrayRef(summary->requests).slice(item.requests, item.requestCount))
        dueRequests.push_back({size, &request, run.tokens()[request.site].loc});
    }
    keepUpTo(run.size);
  }
  kept.reserve(size + 1);
  for (ArrayRef<Token> piece : pieces)
    llvm::append_range(kept, piece);
  kept.push_back(end);
  return kept;
}

void Omission::repeatRequests(const Token *reached, sema::Instantiator &instantiator) {
  if (!holds(reached))
    return;
  for (; repeated < dueRequests.size() && kept.begin() + dueRequests[repeated].place <= reached; ++repeated)
    instantiator.repeat(dueRequests[repeated].request->instance, dueRequests[repeated].loc);
}

bool Omission::holds(const Token *token) const {
  // Built-ins are declared from other tokens.
  return !std::less()(token, kept.begin()) && std::less()(token, kept.end());
}

bool Omission::isNew(const Token *token) const {
  if (!holds(token))
    return false;
  const size_t place = token - kept.begin();
  const auto after = llvm::partition_point(newRuns, [&](const auto &run) { return run.second <= place; });
  if (after == newRuns.begin())
    return false;
  const auto [run, start] = *std::prev(after);
  return place - start < run->size;
}

void Omission::offer(ArrayRef<Token> tokens, ArrayRef<Identifier *> names, bool hasResources,
                     ArrayRef<sema::MadeRequest> requests) {
  const size_t begin = tokens.begin() - kept.begin(), end = begin + tokens.size();
  if (offers.empty() || offers.back().end <= end)
    addRequests(
        *offers.insert(llvm::partition_point(offers, [&](const Offer &offer) { return offer.begin < begin; }),
                       {begin, end, end, llvm::SmallVector<Identifier *, 1>(names), hasResources}),
        requests);
}

/// A Loc may differ from one compile to the next, so a request keeps the place of its token.
void Omission::addRequests(Offer &offer, ArrayRef<sema::MadeRequest> requests) {
  const ArrayRef<Token> tokens = ArrayRef(kept).slice(offer.begin, offer.end - offer.begin);
  offer.isTakenBack |= requests.size() > MaxRequests;
  for (size_t index = 0; index < requests.size() && !offer.isTakenBack; ++index) {
    const Token *site =
        llvm::find_if(tokens, [&](const Token &token) { return token.loc == requests[index].loc; });
    offer.isTakenBack = site == tokens.end();
    offer.requests.push_back({sema::InstanceRequest::of(requests[index]), uint32_t(site - kept.begin())});
  }
}

void Omission::checkedLater(const Token *body, const Token *reached, bool leftTrace,
                            ArrayRef<sema::MadeRequest> requests) {
  if (!isNew(body))
    return;
  const size_t place = body - kept.begin();
  const auto after = llvm::partition_point(offers, [&](const Offer &offer) { return offer.begin <= place; });
  if (after == offers.begin() || std::prev(after)->end <= place)
    return;
  std::prev(after)->reached = reached - kept.begin();
  std::prev(after)->isTakenBack |= leftTrace;
  addRequests(*std::prev(after), requests);
}

/// Adds the items that lie in `kept` from `begin` up to `end`, which it takes from `rest`. Then it adds the
/// words outside them, and gives where those start. The run is at `start`.
uint32_t Omission::summarize(Run &run, size_t start, size_t begin, size_t end, ArrayRef<Offer> &rest) {
  llvm::SmallVector<ArrayRef<Token>> pieces;
  while (!rest.empty() && rest.front().begin < end) {
    const Offer &offer = rest.front();
    rest = rest.drop_front();
    if (offer.begin < begin || offer.reached > end)
      continue;
    pieces.push_back(ArrayRef(kept).slice(begin, offer.begin - begin));
    begin = offer.end;
    const size_t index = run.items.size();
    run.items.emplace_back();
    const uint32_t words = summarize(run, start, offer.begin, offer.end, rest);
    run.words.insert(run.words.begin() + words, offer.names.begin(), offer.names.end());
    run.items[index] = {uint32_t(offer.begin - start),
                        uint32_t(offer.end - start),
                        words,
                        uint32_t(words + offer.names.size()),
                        uint32_t(run.words.size()),
                        uint32_t(run.items.size() - index - 1),
                        uint32_t(run.requests.size()),
                        uint32_t(offer.requests.size())};
    for (const Request &request : offer.requests)
      run.requests.push_back({request.instance, uint32_t(request.site - start)});
  }
  pieces.push_back(ArrayRef(kept).slice(begin, end - begin));
  const size_t first = run.words.size();
  for (ArrayRef<Token> piece : pieces)
    forEachWord(source, piece, [&](Identifier *word) {
      if (std::exchange(word->tag, 1) == 0)
        run.words.push_back(word);
    });
  for (Identifier *word : llvm::drop_begin(run.words, first))
    word->tag = 0;
  return first;
}

void Omission::remember(bool mayOmitResources) {
  llvm::erase_if(offers, [&](const Offer &offer) {
    return offer.isTakenBack || (offer.hasResources && !mayOmitResources);
  });
  ArrayRef<Offer> rest = offers;
  for (auto [run, start] : newRuns) {
    Run summary;
    summary.otherWords = summarize(summary, start, start, start + run->size, rest);
    checked.bytesHeld += sizeof(summary) + std::span(summary.items).size_bytes() +
                         std::span(summary.words).size_bytes() + std::span(summary.requests).size_bytes();
    checked.runs.emplace(flags.then(run->history), std::move(summary));
  }
}

} // namespace hlslc::parse
