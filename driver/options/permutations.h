// A batch line that stands for several command lines, as in `-D QUALITY={0,1,2}`.
#pragma once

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

/// One for each combination of the values, with the last macro varying fastest. An empty value leaves its
/// macro undefined. `{NAME}` in a word becomes the value; the values of macros that no word names so are
/// added to the outputs' names.
llvm::Expected<std::vector<Permutation>> expandPermutations(llvm::ArrayRef<std::string> words);

} // namespace hlslc::driver
