#include "driver/options/permutations.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <optional>

namespace hlslc::driver {
namespace {

using llvm::StringRef;

constexpr size_t MaxPermutations = 100'000;

struct Choice {
  StringRef macro;
  llvm::SmallVector<StringRef> values;
  /// Where its words are, from the `-D`.
  size_t first = 0, count = 0;
  bool isNamed = false;
};

/// Values become parts of file names. Braces around anything else are an initialiser list.
bool isPlain(StringRef value) {
  return llvm::all_of(value, [](char c) { return llvm::isAlnum(c) || StringRef("_.+-").contains(c); });
}

std::optional<Choice> choiceAt(llvm::ArrayRef<std::string> words, size_t first) {
  StringRef definition = words[first];
  if (!definition.consume_front("-D") && !definition.consume_front("/D"))
    return std::nullopt;
  const bool isSeparate = definition.empty() && first + 1 < words.size();
  auto [macro, list] = (isSeparate ? StringRef(words[first + 1]) : definition).split('=');
  if (macro.empty() || !isPlain(macro) || !list.consume_front("{") || !list.consume_back("}") ||
      !list.contains(','))
    return std::nullopt;
  Choice choice{.macro = macro, .first = first, .count = isSeparate ? 2U : 1U};
  list.split(choice.values, ',');
  return llvm::all_of(choice.values, isPlain) ? std::optional(choice) : std::nullopt;
}

std::string placeholderOf(const Choice &choice) { return ("{" + choice.macro + "}").str(); }

Permutation pick(llvm::ArrayRef<std::string> words, llvm::ArrayRef<Choice> choices, size_t number) {
  llvm::SmallVector<StringRef> values(choices.size());
  for (size_t index = choices.size(); index-- > 0; number /= choices[index].values.size())
    values[index] = choices[index].values[number % choices[index].values.size()];
  Permutation made{words.vec()};
  std::string suffix;
  for (auto [choice, value] : llvm::zip(choices, values)) {
    const std::string definition = (choice.macro + "=" + value).str();
    made.label += (made.label.empty() ? "" : " ") + definition;
    if (!choice.isNamed && !value.empty())
      suffix += ("." + choice.macro + "_" + value).str();
    for (std::string &word : made.words) {
      llvm::SmallVector<StringRef> pieces;
      StringRef(word).split(pieces, placeholderOf(choice));
      word = llvm::join(pieces, value);
    }
    made.words[choice.first + choice.count - 1] = (choice.count == 1 ? "-D" : "") + definition;
  }
  for (size_t index = choices.size(); index-- > 0;)
    if (const auto first = made.words.begin() + choices[index].first; values[index].empty())
      made.words.erase(first, first + choices[index].count);
  // It goes first, as a flag at the end may lack its value.
  if (!suffix.empty())
    made.words.insert(made.words.begin(), {"-output-suffix", suffix});
  return made;
}

} // namespace

llvm::Expected<std::vector<Permutation>> expandPermutations(llvm::ArrayRef<std::string> words) {
  std::vector<Choice> choices;
  size_t total = 1;
  for (size_t index = 0; index < words.size(); ++index) {
    std::optional<Choice> choice = choiceAt(words, index);
    if (!choice)
      continue;
    if (llvm::any_of(choices, [&](const Choice &earlier) { return earlier.macro == choice->macro; }))
      return llvm::createStringError("'" + choice->macro + "' is given two lists of values; join them");
    llvm::SmallVector<StringRef> sorted = choice->values;
    llvm::sort(sorted);
    if (const StringRef *twice = std::adjacent_find(sorted.begin(), sorted.end()); twice != sorted.end())
      return llvm::createStringError(
          "'" + choice->macro + "' has the value '" + *twice +
          "' twice; to give it an initialiser list, put a space inside the braces");
    if ((total *= choice->values.size()) > MaxPermutations)
      return llvm::createStringError("the line has more than the limit of " + llvm::Twine(MaxPermutations) +
                                     " permutations");
    choice->isNamed =
        llvm::any_of(words, [&](StringRef word) { return word.contains(placeholderOf(*choice)); });
    choices.push_back(std::move(*choice));
  }
  std::vector<Permutation> all;
  for (size_t number = 0; number < total; ++number)
    all.push_back(pick(words, choices, number));
  return all;
}

} // namespace hlslc::driver
