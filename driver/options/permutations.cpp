#include "driver/options/permutations.h"

#include "driver/options/command_files.h"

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
  /// Its `-D` is a word of its own.
  bool isSeparate = false;
};

/// Values become parts of file names. Braces around anything else are an initialiser list.
bool isPlain(StringRef value) {
  return llvm::all_of(value, [](char c) { return llvm::isAlnum(c) || StringRef("_.+-").contains(c); });
}

std::optional<Choice> choiceAt(llvm::ArrayRef<std::string> words, size_t first) {
  StringRef definition = words[first];
  if (!definition.consume_front("-D") && !definition.consume_front("/D"))
    return std::nullopt;
  definition = definition.ltrim(' ');
  const bool isSeparate = definition.empty() && first + 1 < words.size();
  auto [macro, list] = (isSeparate ? StringRef(words[first + 1]) : definition).split('=');
  if (macro.empty() || !isPlain(macro) || !list.consume_front("{") || !list.consume_back("}") || list.empty())
    return std::nullopt;
  Choice choice{.macro = macro, .isSeparate = isSeparate};
  list.split(choice.values, ',');
  return llvm::all_of(choice.values, isPlain) ? std::optional(choice) : std::nullopt;
}

llvm::Expected<std::vector<Choice>> choicesIn(llvm::ArrayRef<std::string> words) {
  std::vector<Choice> all, choices;
  for (size_t index = 0; index < words.size(); ++index)
    if (std::optional<Choice> choice = choiceAt(words, index))
      all.push_back(std::move(*choice));
  auto has = [](llvm::ArrayRef<Choice> some, StringRef macro) {
    return llvm::any_of(some, [&](const Choice &each) { return each.macro == macro; });
  };
  for (const Choice &choice : all) {
    // `-D COPY={QUALITY}` takes the value of another list.
    if (choice.values.size() == 1 && has(all, choice.values.front()))
      continue;
    if (has(choices, choice.macro))
      return llvm::createStringError("'" + choice.macro + "' is given two lists of values; join them");
    llvm::SmallVector<StringRef> sorted = choice.values;
    llvm::sort(sorted);
    if (const StringRef *twice = std::adjacent_find(sorted.begin(), sorted.end()); twice != sorted.end())
      return llvm::createStringError(
          "'" + choice.macro + "' has the value '" + *twice +
          "' twice; to give it an initialiser list, put a space inside the braces");
    choices.push_back(choice);
  }
  return choices;
}

Permutation pick(llvm::ArrayRef<std::string> words, llvm::ArrayRef<Choice> choices, size_t number) {
  std::vector<std::string> flags(choices.size());
  for (size_t index = choices.size(); index-- > 0; number /= choices[index].values.size())
    flags[index] =
        (choices[index].macro + "=" + choices[index].values[number % choices[index].values.size()]).str();
  Permutation made{words.vec(), llvm::join(flags, " ")};
  for (std::string &flag : flags)
    flag.insert(0, "-permutation=");
  const ChosenValues chosen(flags);
  // A job then stays the same when its list gains a value.
  chosen.narrowLists(made.words);
  for (std::string &word : made.words)
    if (word.starts_with('@'))
      chosen.fillIn(word);
  // They go first, as a flag at the end may lack its value.
  made.words.insert(made.words.begin(), flags.begin(), flags.end());
  return made;
}

} // namespace

llvm::Expected<std::vector<Permutation>> expandPermutations(llvm::ArrayRef<std::string> words,
                                                            lex::FileProvider &files) {
  std::vector<std::string> searched;
  for (const std::string &word : words) {
    // The jobs say so if a response file cannot be read.
    std::vector<std::string> filesRead;
    if (auto expanded = llvm::expectedToOptional(expandResponseFiles(word, files, filesRead)))
      llvm::move(*expanded, std::back_inserter(searched));
  }
  llvm::Expected<std::vector<Choice>> choices = choicesIn(searched);
  if (!choices)
    return choices.takeError();
  size_t total = 1;
  for (const Choice &choice : *choices)
    if ((total *= choice.values.size()) > MaxPermutations)
      return llvm::createStringError("the line has more than the limit of " + llvm::Twine(MaxPermutations) +
                                     " permutations");
  std::vector<Permutation> all;
  for (size_t number = 0; number < total; ++number)
    all.push_back(pick(words, *choices, number));
  return all;
}

ChosenValues::ChosenValues(llvm::ArrayRef<std::string> words) {
  for (StringRef word : words)
    if (StringRef rest = word.ltrim("-/"); rest.size() != word.size() && rest.consume_front("permutation="))
      values.push_back(rest.split('='));
}

std::vector<std::string> ChosenValues::placedIn(llvm::ArrayRef<std::string> words) const {
  std::vector<std::string> placed = words.vec();
  narrowLists(placed);
  for (std::string &word : placed)
    fillIn(word);
  return placed;
}

void ChosenValues::narrowLists(llvm::MutableArrayRef<std::string> words) const {
  for (auto [macro, value] : values) {
    for (size_t index = 0; index < words.size(); ++index) {
      const std::optional<Choice> choice = choiceAt(words, index);
      if (!choice || choice->macro != macro)
        continue;
      if (choice->isSeparate)
        words[index + 1].clear();
      words[index] = value.empty() ? "" : ("-D" + macro + "=" + value).str();
    }
  }
}

void ChosenValues::fillIn(std::string &word) const {
  if (!StringRef(word).contains('{'))
    return;
  for (auto [macro, value] : values) {
    llvm::SmallVector<StringRef> pieces;
    StringRef(word).split(pieces, ("{" + macro + "}").str());
    word = llvm::join(pieces, value);
  }
}

std::string ChosenValues::suffixFor(StringRef word) const {
  std::string suffix;
  for (auto [macro, value] : values)
    if (!value.empty() && !word.contains(("{" + macro + "}").str()))
      suffix += ("." + macro + "_" + value).str();
  return suffix;
}

} // namespace hlslc::driver
