// Lets a compile leave out the functions of its includes that an earlier compile has checked, and that it
// does not name.
//
// What a function's check finds depends only on the flags and on the tokens up to it. So if those are the
// same as in a compile where it gave no message and left nothing for later code, then only its name can make
// it matter.
// A static constant counts as a function here.
#pragma once

#include "frontend/lex/source.h"

#include <map>

namespace hlslc::parse {

/// It lasts as long as the lex::IncludeCache whose words it holds.
class CheckedFunctions {
public:
  size_t bytes() const { return bytesHeld; }

private:
  friend class Omission;

  struct Function {
    /// Tokens of its run.
    uint32_t begin, end;
    lex::Identifier *name;
    /// In `Run::words`. Its own follow those of the function before it.
    uint32_t wordsEnd;
  };
  struct Run {
    std::vector<Function> functions;
    /// Those of each function, then those of the rest of the run.
    std::vector<lex::Identifier *> words;
  };

  std::map<lex::Digest, Run> runs;
  size_t bytesHeld = 0;
};

/// One compile's use of them.
class Omission {
public:
  /// `flags` stands for all that may change a check, but for the entry point.
  Omission(CheckedFunctions &checked, lex::Source &source, const lex::Digest &flags)
      : checked(checked), source(source), flags(flags) {}

  /// The source's tokens, less the functions that can be left out. They last as long as this does.
  llvm::ArrayRef<lex::Token> tokens();

  /// The tokens from `begin` up to `end` define a function, and have left no other trace so far.
  void offer(const lex::Token *begin, const lex::Token *end, lex::Identifier *name);
  /// The body of a method has been checked, when the parser had come to `reached`.
  void checkedLater(const lex::Token *body, const lex::Token *reached, bool leftTrace);
  /// The unit had no errors.
  void remember();

private:
  struct Offer {
    /// Places in `kept`.
    size_t begin, end, reached;
    /// Null once the offer is taken back.
    lex::Identifier *name;
  };

  std::vector<bool> findNamed(llvm::ArrayRef<const CheckedFunctions::Run *> known);
  CheckedFunctions::Run summarize(size_t begin, size_t end, llvm::ArrayRef<Offer> &rest);

  CheckedFunctions &checked;
  lex::Source &source;
  lex::Digest flags;
  std::vector<lex::Token> kept;
  /// Each run that no compile has checked, and where it starts in `kept`.
  std::vector<std::pair<const lex::TokenRun *, size_t>> newRuns;
  std::vector<Offer> offers;
};

} // namespace hlslc::parse
