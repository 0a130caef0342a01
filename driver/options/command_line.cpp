#include "driver/options/command_line.h"

#include "driver/options/flag_table.h"
#include "driver/options/output_names.h"
#include "driver/options/permutations.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

namespace hlslc::driver {

namespace {

using llvm::createStringError;
using llvm::StringRef;

/// Removes `name` from the front of `word`. DXC spells several flags both with `-` and with `_`.
bool consumeName(StringRef &word, StringRef name) {
  auto same = [](char a, char b) { return (a == '_' ? '-' : a) == (b == '_' ? '-' : b); };
  if (word.size() < name.size() || !std::equal(name.begin(), name.end(), word.begin(), same))
    return false;
  word = word.drop_front(name.size());
  return true;
}

/// A flag of the driver or of a target, as one word spells it.
struct Match {
  StringRef name;
  FlagForm form = FlagForm::Flag;
  unsigned valueCount = 0;
  /// The value that is part of the word.
  std::optional<StringRef> joined;
  size_t nameLength = 0;
  StringRef spelling;
  const FlagInfo *driverFlag = nullptr;
};

/// Replaces `best` if `word` is the flag `spelling`, and that is longer than the flag that it holds.
bool improve(Match &best, StringRef word, StringRef spelling, FlagForm form) {
  if (spelling.size() <= best.nameLength || !consumeName(word, spelling))
    return false;
  std::optional<StringRef> joined;
  // Programs pass a flag and its value as one word, with spaces between them.
  bool isSpaced = word.starts_with(' ') && form != FlagForm::Prefix;
  if (isSpaced)
    word = word.ltrim(' ');
  if (word.empty()) {
    if (form == FlagForm::Prefix || form == FlagForm::Equals)
      return false;
  } else if (form == FlagForm::Prefix || form == FlagForm::Attached ||
             (form == FlagForm::Separate && isSpaced)) {
    joined = word;
  } else if (form != FlagForm::Flag && word.consume_front("=")) {
    joined = word;
  } else {
    return false;
  }
  best = {spelling, form, form != FlagForm::Flag, joined, spelling.size(), spelling};
  return true;
}

bool hasPrefix(StringRef word) { return word.starts_with("-") || word.starts_with("/"); }

StringRef withoutPrefix(StringRef word) { return word.drop_front(word.starts_with("--") ? 2 : 1); }

Match matchDriverFlag(StringRef word) {
  Match best;
  if (!hasPrefix(word))
    return best;
  word = withoutPrefix(word);
  const uint64_t initial = FlagInfo::initialsOf(word.take_front());
  for (const FlagInfo &flag : flagTable()) {
    if ((flag.initials & initial) == 0)
      continue;
    for (StringRef spelling : llvm::split(flag.names, ' ')) {
      if (improve(best, word, spelling, flag.form)) {
        best.name = flag.name();
        best.valueCount += flag.valueNames.count(' ');
        best.driverFlag = &flag;
      }
    }
  }
  return best;
}

/// The flag's values, from its own word and then from `words`. There are too few if `words` runs out.
llvm::SmallVector<std::string, 4> takeValues(const Match &found, llvm::ArrayRef<std::string> &words) {
  llvm::SmallVector<std::string, 4> values;
  if (found.joined) {
    llvm::SmallVector<StringRef, 4> parts;
    found.joined->split(parts, ' ', found.valueCount - 1);
    for (StringRef part : parts)
      values.emplace_back(part);
  }
  while (values.size() < found.valueCount && !words.empty())
    values.push_back(words.consume_front());
  return values;
}

FlagForm formOf(const TargetOption &option) {
  return option.form == OptionForm::Flag     ? FlagForm::Flag
         : option.form == OptionForm::Joined ? FlagForm::Equals
                                             : FlagForm::Separate;
}

/// The first target that has this flag as another name for `-target NAME`; null if none does.
const Target *selectedBy(const TargetRegistry &targets, StringRef flag) {
  for (const TargetRegistry::Entry &entry : targets.entries())
    for (const TargetOption &option : entry.target->description().options)
      if (option.role == OptionRole::SelectsTarget && option.name == flag)
        return entry.target;
  return nullptr;
}

/// Whether a flag has a say in the code or its container, and names no file that is read or written.
bool shapesCode(const FlagInfo &flag) {
  switch (flag.section) {
  case FlagSection::General: return flag.name() == "T" || flag.name() == "link";
  case FlagSection::Debugging: return flag.name() != "recompile";
  case FlagSection::Containers:
    return flag.name().starts_with("Qstrip") || flag.name() == "add-root-parameter";
  case FlagSection::Messages: return flag.name() != "Fe" && flag.name() != "Vi";
  case FlagSection::Compatibility: return flag.name() != "nologo";
  case FlagSection::Outputs:
  case FlagSection::LayoutTools:
  case FlagSection::Builds: return false;
  case FlagSection::Source:
  case FlagSection::Code:
  case FlagSection::Layout:
  case FlagSection::Bindings: break;
  }
  return true;
}

class Parser {
public:
  Parser(const TargetRegistry &targets, Options &options) : targets(targets), options(options) {}

  /// With `backEndOnly`, any other word is an error, and flags that were given before are skipped.
  llvm::Error parse(llvm::ArrayRef<std::string> words, bool backEndOnly);
  std::vector<std::string> compileArguments(llvm::ArrayRef<std::string> words) const;

  /// With `-permutation`, the suffix that each word would get as the name of an output.
  std::vector<std::string> suffixes;

private:
  /// `name` came from the last word before `rest`.
  void noteSuffix(StringRef name, llvm::ArrayRef<std::string> rest) {
    if (!suffixes.empty())
      options.paths.suffixes[name] = suffixes[suffixes.size() - rest.size() - 1];
  }
  Match match(StringRef word) const;
  const TargetOption *targetOption(StringRef name) const;
  bool isInput(StringRef word, const Match &found) const;
  llvm::Error unknown(StringRef word) const;
  llvm::Error apply(const Match &found, llvm::ArrayRef<std::string> values);
  bool isForBackEnd(const Match &found) const {
    if (selectedBy(targets, found.name))
      return false;
    return !found.driverFlag || found.driverFlag->section == FlagSection::Bindings ||
           targetOption(found.name);
  }

  const TargetRegistry &targets;
  Options &options;
};

Match Parser::match(StringRef word) const {
  if (!hasPrefix(word))
    return {};
  Match best = matchDriverFlag(word);
  word = withoutPrefix(word);
  for (const TargetOption &option : options.target->description().options)
    improve(best, word, option.name, formOf(option));
  // As in DXC, one command line may hold the flags of all the built-in targets.
  for (const TargetRegistry::Entry &entry : targets.entries())
    if (entry.pluginPath.empty())
      for (const TargetOption &option : entry.target->description().options)
        improve(best, word, option.name, formOf(option));
  return best;
}

const TargetOption *Parser::targetOption(StringRef name) const {
  for (const TargetOption &option : options.target->description().options)
    if (StringRef rest = name; consumeName(rest, option.name) && rest.empty())
      return &option;
  return nullptr;
}

bool Parser::isInput(StringRef word, const Match &found) const {
  if (!word.starts_with("/"))
    return word == "-" || !word.starts_with("-");
  if (found.name.empty())
    return true;
  // "/Data/a.hlsl" is a path, although it starts as /D does.
  if (!found.joined || !found.joined->split('=').first.contains('/'))
    return false;
  bool takesPath = found.driverFlag && llvm::is_contained({"FILE", "DIR"}, found.driverFlag->valueNames);
  return !takesPath || llvm::sys::fs::is_regular_file(word);
}

llvm::Error Parser::unknown(StringRef word) const {
  StringRef name = withoutPrefix(word).split('=').first;
  if (llvm::is_contained(llvm::split(unsupportedFlags(), ' '), name))
    return createStringError("DXC's flag '-" + name + "' is not supported");

  std::string nearest;
  unsigned nearestDistance = std::max<size_t>(2, name.size() / 3) + 1;
  auto consider = [&](StringRef spelling, FlagForm form, StringRef valueName) {
    if (unsigned distance = name.edit_distance_insensitive(spelling); distance < nearestDistance) {
      nearestDistance = distance;
      nearest = form == FlagForm::Equals ? (spelling + "=" + valueName).str() : spelling.str();
    }
  };
  for (const FlagInfo &flag : flagTable())
    for (StringRef spelling : llvm::split(flag.names, ' '))
      consider(spelling, flag.form, flag.valueNames);
  for (const TargetRegistry::Entry &entry : targets.entries()) {
    for (const TargetOption &option : entry.target->description().options) {
      if (option.name == name && entry.target != options.target && !entry.pluginPath.empty())
        return createStringError("the flag '" + word + "' needs -target " + entry.target->description().name);
      consider(option.name, formOf(option), option.valueName);
    }
  }
  return createStringError("unknown flag '" + word + "'; " +
                           (nearest.empty() ? "--help lists the flags" : "did you mean '-" + nearest + "'?"));
}

llvm::Error Parser::apply(const Match &found, llvm::ArrayRef<std::string> values) {
  GivenFlag given{found.name, {"-" + found.name.str()}, isForBackEnd(found)};
  if (found.form == FlagForm::Equals)
    given.words.front() += "=" + values.front();
  else
    llvm::append_range(given.words, values);

  if (const TargetOption *option = targetOption(found.name);
      option && option->role != OptionRole::SelectsTarget) {
    options.request.options.push_back({option->name.str(), values.empty() ? "" : values.front()});
    options.module.debugInfo |= option->role == OptionRole::DebugInfo;
  }
  if (const FlagInfo *flag = found.driverFlag) {
    given.isForFrontEnd = flag->section == FlagSection::Source || flag->section == FlagSection::Code;
    FlagValues flagValues(values);
    if (flag->apply)
      flag->apply(options, flagValues);
    if (!flagValues.problem.empty())
      return createStringError("invalid value for -" + found.name + ": " + flagValues.problem);
  }
  options.given.push_back(std::move(given));
  return llvm::Error::success();
}

llvm::Error Parser::parse(llvm::ArrayRef<std::string> words, bool backEndOnly) {
  const size_t givenBefore = options.given.size();
  while (!words.empty()) {
    StringRef word = words.consume_front();
    if (word.empty())
      continue;
    Match found = match(word);
    // Such a flag has done its work on the IR by now, or was for another target.
    if (backEndOnly && found.driverFlag && !isForBackEnd(found) &&
        (found.driverFlag->section == FlagSection::Debugging || found.name.starts_with("Qstrip") ||
         (found.driverFlag->section == FlagSection::Code && found.valueCount == 0))) {
      takeValues(found, words);
      continue;
    }
    if (backEndOnly && (found.name.empty() || !isForBackEnd(found)))
      return createStringError("'" + word + "' is not an option of a target or of its bindings");
    if (isInput(word, found)) {
      if (options.links) {
        options.input += (options.input.empty() ? "" : ";") + word.str();
        noteSuffix(options.input, words);
        continue;
      }
      // DXC takes the last input and drops the others, so stray words survive in people's build scripts.
      if (!options.input.empty() && !StringRef(options.input).contains('.'))
        options.remarks.push_back("ignoring the word '" + options.input +
                                  "', as a later one names the input");
      else if (!options.input.empty())
        return createStringError("there is more than one input file: '" + options.input + "' and '" + word +
                                 "'");
      options.input = word;
      noteSuffix(word, words);
      continue;
    }
    if (found.name.empty())
      return unknown(word);

    llvm::SmallVector<std::string, 4> values = takeValues(found, words);
    if (values.size() < found.valueCount)
      return createStringError("the flag '" + word + "' needs " +
                               (found.driverFlag ? found.driverFlag->valueNames : "a value") + " after it");
    if (found.driverFlag && found.driverFlag->valueNames == "FILE" && values.front().empty()) {
      options.flagWithEmptyFile = found.name;
      continue;
    }
    if (llvm::is_contained({"D", "I"}, found.name) && values.front().empty())
      continue;
    if (llvm::any_of(llvm::ArrayRef(options.given).take_front(givenBefore),
                     [&](const GivenFlag &flag) { return flag.name == found.name; }))
      continue;
    if (llvm::Error error = apply(found, values))
      return error;
    if (!values.empty() &&
        (!found.driverFlag || found.driverFlag->valueNames == "FILE" || found.name == "MT"))
      noteSuffix(values.back(), words);
  }
  return llvm::Error::success();
}

std::vector<std::string> Parser::compileArguments(llvm::ArrayRef<std::string> words) const {
  std::vector<std::string> kept;
  while (!words.empty()) {
    StringRef word = words.consume_front();
    Match found = match(word);
    if (isInput(word, found))
      continue;
    llvm::SmallVector<std::string, 4> values = takeValues(found, words);
    if ((found.driverFlag && !shapesCode(*found.driverFlag)) || llvm::is_contained(values, ""))
      continue;
    // The spellings of one row may mean different things to DXC, which lacks -w.
    StringRef name = found.spelling == "w" ? found.name : found.spelling;
    kept.push_back(name.empty() ? word.str() : "-" + name.str());
    if (found.form == FlagForm::Prefix || found.form == FlagForm::Equals)
      kept.back() += (found.form == FlagForm::Equals ? "=" : "") + values.front();
    else
      llvm::append_range(kept, values);
  }
  return kept;
}

/// Acts on the flags that decide which other flags exist.
llvm::Error chooseTarget(llvm::ArrayRef<std::string> words, TargetRegistry &targets, StringRef defaultTarget,
                         Options &options) {
  if (llvm::Error error = targets.loadFromEnvironment())
    return error;
  bool listing = false;
  llvm::SmallVector<std::string, 2> names;
  llvm::SmallVector<StringRef> otherFlags;
  while (!words.empty()) {
    // Every flag's values are taken, so that the folder in "-I /target" does not pass for a flag.
    StringRef word = words.consume_front();
    Match found = matchDriverFlag(word);
    llvm::SmallVector<std::string, 4> values = takeValues(found, words);
    if (values.size() < found.valueCount)
      break;
    if (found.name == "target")
      names.push_back(values.front());
    else if (found.name.empty() && hasPrefix(word))
      otherFlags.push_back(withoutPrefix(word).rtrim(' '));
    else if (found.name == "load-plugin")
      if (llvm::Error error = targets.load(values.front()))
        return error;
    options.links |= found.name == "link";
    listing |= found.name == "list-targets";
  }
  for (StringRef flag : otherFlags)
    if (const Target *target = selectedBy(targets, flag))
      names.emplace_back(target->description().name);
  for (const std::string &name : names) {
    if (name != names.front())
      return createStringError("two targets are named: '" + names.front() + "' and '" + name + "'");
    options.targetName = name;
  }

  if (defaultTarget.empty())
    defaultTarget = targets.entries().front().target->description().name;
  StringRef name = options.targetName.empty() ? defaultTarget : options.targetName;
  if (listing || !targets.find(name))
    if (llvm::Error error = targets.loadInstalled(listing ? "" : name))
      return error;
  options.target = targets.find(name);
  if (options.target)
    return llvm::Error::success();
  names.clear();
  for (const TargetRegistry::Entry &entry : targets.entries())
    names.emplace_back(entry.target->description().name);
  return createStringError("unknown target '" + name + "'; the targets are " + llvm::join(names, ", "));
}

} // namespace

llvm::Expected<Options> parseCommandLine(llvm::ArrayRef<std::string> words, TargetRegistry &targets,
                                         StringRef defaultTarget) {
  Options options;
  Parser parser(targets, options);
  const ChosenValues chosen(words);
  std::vector<std::string> placed;
  if (!chosen.empty()) {
    for (const std::string &word : words)
      parser.suffixes.push_back(chosen.suffixFor(word));
    words = placed = chosen.placedIn(words);
  }
  if (llvm::Error error = chooseTarget(words, targets, defaultTarget, options))
    return error;
  if (llvm::Error error = parser.parse(words, /*backEndOnly=*/false))
    return error;
  options.bindings.policy = options.target->description().bindingPolicy;
  options.bindings.targetChooses = options.target->description().has(Feature::ChoosesBindings);
  if (!chosen.empty())
    addSuffixes(options);
  return options;
}

llvm::Error applyRecordedFlags(llvm::ArrayRef<std::string> words, const TargetRegistry &targets,
                               Options &options) {
  return Parser(targets, options).parse(words, /*backEndOnly=*/true);
}

std::vector<std::string> compileArguments(llvm::ArrayRef<std::string> words, const TargetRegistry &targets,
                                          Options &options) {
  return Parser(targets, options).compileArguments(ChosenValues(words).placedIn(words));
}

} // namespace hlslc::driver
