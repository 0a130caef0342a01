// A batch line that stands for several command lines, as in `-D QUALITY={0,1,2}`.
#pragma once

#include "frontend/lex/files.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace hlslc::driver {

struct Permutation {
  std::vector<std::string> words;
  /// "QUALITY=1 FOG=on", for messages. Empty if the line has no choices.
  std::string label;
};

/// One for each combination of the values, with the last macro varying fastest. Each has a `-permutation` for
/// each macro. Response files are searched for lists too.
llvm::Expected<std::vector<Permutation>> expandPermutations(llvm::ArrayRef<std::string> words,
                                                            lex::FileProvider &files);

/// What the `-permutation` flags of one command line say. It points into the words.
class ChosenValues {
public:
  explicit ChosenValues(llvm::ArrayRef<std::string> words);

  bool empty() const { return values.empty(); }
  /// As many words, with each macro's value in place of its list and of `{MACRO}`. An empty value leaves the
  /// words of its `-D` empty.
  std::vector<std::string> placedIn(llvm::ArrayRef<std::string> words) const;
  void narrowLists(llvm::MutableArrayRef<std::string> words) const;
  void fillIn(std::string &word) const;
  /// For an output that `word` names: `.MACRO_VALUE` for each macro that it does not hold.
  std::string suffixFor(llvm::StringRef word) const;

private:
  llvm::SmallVector<std::pair<llvm::StringRef, llvm::StringRef>, 0> values;
};

} // namespace hlslc::driver
