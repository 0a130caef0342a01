// Lets a compile leave out the declarations of its includes that an earlier compile has checked, and that it
// does not name.
//
// What the check of a declaration finds depends only on the flags and on the tokens up to it. So if those are
// the same as in a compile where it gave no message and left nothing for later code, then only its names can
// make it matter. One thing may be left for later code: what it asked of function templates, which is asked
// again in its place.
#pragma once

#include "frontend/lex/source.h"
#include "frontend/sema/templates/instantiator.h"

#include <map>

namespace hlslc::parse {

/// It lasts as long as the lex::IncludeCache whose words it holds.
class CheckedDeclarations {
public:
  size_t bytes() const { return bytesHeld; }

private:
  friend class Omission;

  struct Item {
    /// Tokens of its run.
    uint32_t begin, end;
    /// In `Run::words`: the names that it declares, and then the words that it uses outside its inner items.
    uint32_t names, words, wordsEnd;
    /// The items within it, such as methods, come next.
    uint32_t innerCount = 0;
    /// In `Run::requests`, with those of its inner items.
    uint32_t requests = 0, requestCount = 0;
  };
  struct Request {
    sema::InstanceRequest instance;
    /// The token that made it.
    uint32_t site;
  };
  struct Run {
    std::vector<Item> items;
    std::vector<Request> requests;
    std::vector<lex::Identifier *> words;
    /// Where the words that are in no item start.
    uint32_t otherWords = 0;
  };

  std::map<lex::Digest, Run> runs;
  size_t bytesHeld = 0;
};

/// One compile's use of them.
class Omission {
public:
  /// `flags` stands for all that may change a check, but for the entry point and its stage.
  Omission(CheckedDeclarations &checked, lex::Source &source, const lex::Digest &flags)
      : checked(checked), source(source), flags(flags) {}

  /// The source's tokens, less the declarations that can be left out. They last as long as this does.
  llvm::ArrayRef<lex::Token> tokens();
  /// Asks for the instances that were asked for by what is left out before `reached`.
  void repeatRequests(const lex::Token *reached, sema::Instantiator &instantiator);
  /// Whether the token is from an include that no compile has checked.
  bool isNew(const lex::Token *token) const;

  /// The tokens declare those names, and have left no other trace so far. Any that were offered from among
  /// them become inner items.
  void offer(llvm::ArrayRef<lex::Token> tokens, llvm::ArrayRef<lex::Identifier *> names, bool hasResources,
             llvm::ArrayRef<sema::MadeRequest> requests);
  /// The body of a method has been checked, when the parser had come to `reached`.
  void checkedLater(const lex::Token *body, const lex::Token *reached, bool leftTrace,
                    llvm::ArrayRef<sema::MadeRequest> requests);
  /// The unit had no errors. Resources may be left out only if none gave a message when it was lowered, and
  /// with these flags an unused one has no part in the output.
  void remember(bool mayOmitResources);

private:
  using Item = CheckedDeclarations::Item;
  using Request = CheckedDeclarations::Request;
  using Run = CheckedDeclarations::Run;
  class NameFinder;

  struct Offer {
    /// Places in `kept`.
    size_t begin, end, reached;
    llvm::SmallVector<lex::Identifier *, 1> names;
    bool hasResources;
    bool isTakenBack = false;
    /// Their sites are in `kept`.
    std::vector<Request> requests;
  };
  struct DueRequest {
    /// In `kept`, of the token after the item.
    size_t place;
    const Request *request;
    lex::Loc loc;
  };

  bool holds(const lex::Token *token) const;
  void addRequests(Offer &offer, llvm::ArrayRef<sema::MadeRequest> requests);
  uint32_t summarize(Run &run, size_t start, size_t begin, size_t end, llvm::ArrayRef<Offer> &rest);

  CheckedDeclarations &checked;
  lex::Source &source;
  lex::Digest flags;
  llvm::SmallVector<lex::Token, 0> kept;
  /// Each run that no compile has checked, and where it starts in `kept`.
  std::vector<std::pair<const lex::TokenRun *, size_t>> newRuns;
  /// By where they begin.
  llvm::SmallVector<Offer, 0> offers;
  std::vector<DueRequest> dueRequests;
  size_t repeated = 0;
};

} // namespace hlslc::parse
