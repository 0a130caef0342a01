#include "frontend/lex/diagnostics.h"

#include "frontend/lex/infinity.h"
#include "frontend/lex/source.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/ConvertUTF.h>

#include <fmt/core.h>

#include <algorithm>

namespace hlslc::lex {

namespace {

constexpr size_t MaxMacroNotes = 6;
constexpr size_t MaxIncludeNotes = 10;
/// Bytes of a long line that are shown on each side of the caret.
constexpr size_t ExcerptReach = 150;
constexpr size_t TabWidth = 4;

/// The source line and, under it, a caret. Bytes that are not text become '?', so the output is always UTF-8.
std::string excerpt(llvm::StringRef line, size_t caretByte) {
  caretByte = std::min(caretByte, line.size());
  size_t begin = caretByte > ExcerptReach ? caretByte - ExcerptReach : 0;
  size_t end = std::min(line.size(), caretByte + ExcerptReach);
  std::string shown = begin == 0 ? "" : "...";
  size_t width = shown.size();
  size_t caretWidth = width;
  for (size_t at = begin; at < end;) {
    const auto *first = line.bytes_begin() + at;
    bool isText = *first >= ' ' && llvm::isLegalUTF8Sequence(first, line.bytes_end());
    size_t bytes = isText ? llvm::getNumBytesForUTF8(*first) : 1;
    size_t columns = *first == '\t' ? TabWidth - width % TabWidth : 1;
    if (isText)
      shown += line.substr(at, bytes);
    else
      shown.append(columns, *first == '\t' ? ' ' : '?');
    at += bytes;
    width += columns;
    if (at <= caretByte)
      caretWidth = width;
  }
  return fmt::format("{}{}\n{}^\n", showInfinities(shown), end == line.size() ? "" : "...",
                     std::string(caretWidth, ' '));
}

} // namespace

Diagnostics::Diagnostics(const Source &source, WarningOptions options)
    : source(source), options(std::move(options)) {}

void Diagnostics::error(Loc loc, const llvm::Twine &message) { report(Severity::Error, loc, message); }

void Diagnostics::warning(const Warning &warning, Loc loc, const llvm::Twine &message) {
  Severity severity = severityOf(warning, loc);
  if (options.showNames && !warning.name.empty())
    report(severity, loc, message + " [-W" + warning.name + "]");
  else
    report(severity, loc, message);
}

void Diagnostics::note(Loc loc, const llvm::Twine &message) {
  if (!lastDropped)
    print("note", loc, message);
}

void Diagnostics::remark(Loc loc, const llvm::Twine &message) {
  report(options.silent ? Severity::Ignored : Severity::Note, loc, message);
}

void Diagnostics::fatal(Loc loc, const llvm::Twine &message) {
  error(loc, message);
  halted = true;
}

void Diagnostics::report(Severity severity, Loc loc, const llvm::Twine &message) {
  if (severity == Severity::Error && !halted && errors == options.errorLimit && errors != 0) {
    print("error", {}, "too many errors, stopping now; -ferror-limit=N sets the limit");
    halted = true;
  }
  lastDropped = halted || severity == Severity::Ignored;
  if (lastDropped)
    return;
  errors += severity == Severity::Error;
  print(severity == Severity::Error     ? "error"
        : severity == Severity::Warning ? "warning"
                                        : "note",
        loc, message);
}

void Diagnostics::print(llvm::StringRef label, Loc loc, const llvm::Twine &message) {
  if (Loc include = source.includeLocation(loc); loc.valid() && include != lastInclude) {
    lastInclude = include;
    llvm::SmallVector<Position> chain;
    for (; include.valid() && chain.size() < MaxIncludeNotes; include = source.includeLocation(include))
      chain.push_back(source.position(include));
    for (const Position &position : llvm::reverse(chain))
      output += fmt::format("In file included from {}:{}:\n", position.file.str(), position.line);
  }
  printAt(label, loc, message);

  std::vector<MacroStep> steps = source.macroSteps(loc);
  if (steps.size() > MaxMacroNotes)
    steps.erase(steps.begin() + MaxMacroNotes / 2, steps.end() - MaxMacroNotes / 2);
  for (const MacroStep &step : steps)
    printAt("note", step.spelling, "expanded from macro '" + step.macro + "'");
}

void Diagnostics::printAt(llvm::StringRef label, Loc loc, const llvm::Twine &message) {
  Position position = source.position(loc);
  if (position.line == 0)
    output += "hlslc: ";
  else if (options.msvcStyle)
    output += fmt::format("{}({},{}): ", position.file.str(), position.line, position.column);
  else
    output += fmt::format("{}:{}:{}: ", position.file.str(), position.line, position.column);
  output += (label + ": " + message + "\n").str();
  if (llvm::StringRef line = position.line != 0 ? source.lineText(loc) : ""; !line.trim().empty())
    output += excerpt(line, position.column - 1);
}

Severity Diagnostics::severityOf(const Warning &warning, Loc loc) const {
  Severity severity = severityFromFlags(warning);
  int newest = overridesAt(loc), index = findOverride(warning.name, newest);
  if (!warning.group.empty())
    index = std::max(index, findOverride(warning.group, newest));
  if (index >= 0)
    severity = overrides[index].severity;
  return options.silent && severity == Severity::Warning ? Severity::Ignored : severity;
}

Severity Diagnostics::severityFromFlags(const Warning &warning) const {
  bool shown = warning.byDefault != Severity::Ignored;
  bool allAreErrors = options.asErrors, followsAll = !warning.isOurOwn;
  auto isNamedBy = [&](llvm::StringRef flag) {
    return flag == warning.name || (flag == warning.group && !flag.empty());
  };
  std::optional<bool> isError;
  if (warning.byDefault == Severity::Error)
    isError = true;
  for (llvm::StringRef flag : options.flags) {
    bool on = !flag.consume_front("no-");
    if (flag == "all" || flag == "everything")
      followsAll = on || !warning.isOurOwn;
    if (flag == "error") {
      allAreErrors = on;
    } else if (flag.consume_front("error=")) {
      if (isNamedBy(flag)) {
        isError = on;
        shown |= on;
      }
    } else if (isNamedBy(flag) || flag == "everything" ||
               (flag == "all" && warning.byDefault == Severity::Ignored)) {
      shown = on;
    }
  }
  if (!shown)
    return Severity::Ignored;
  return isError.value_or(allAreErrors && followsAll && !options.silent) ? Severity::Error
                                                                         : Severity::Warning;
}

int Diagnostics::overridesAt(Loc loc) const {
  if (!loc.valid())
    return -1;
  auto after = llvm::partition_point(
      pragmaStates, [&](const PragmaState &state) { return source.isBefore(state.loc, loc); });
  return after == pragmaStates.begin() ? -1 : std::prev(after)->newest;
}

int Diagnostics::findOverride(llvm::StringRef name, int newest) const {
  if (newest < 0)
    return -1;
  auto &[start, found] = lastSearches.try_emplace(name, -1, -1).first->second;
  int index = newest;
  while (index >= 0 && index != start && overrides[index].name != name &&
         overrides[index].name != "everything")
    index = overrides[index].previous;
  if (index != start)
    found = index;
  start = newest;
  return found;
}

void Diagnostics::pragmaPush() {
  pragmaStack.push_back(pragmaStates.empty() ? -1 : pragmaStates.back().newest);
}

void Diagnostics::pragmaPop(Loc loc) {
  if (pragmaStack.empty())
    return warning({"unknown-pragmas"}, loc, "this 'pop' has no 'push' before it, and does nothing");
  pragmaStates.push_back({loc, pragmaStack.back()});
  pragmaStack.pop_back();
}

void Diagnostics::pragmaSet(Loc loc, llvm::StringRef name, Severity severity) {
  overrides.push_back({name.str(), severity, pragmaStates.empty() ? -1 : pragmaStates.back().newest});
  pragmaStates.push_back({loc, static_cast<int>(overrides.size() - 1)});
}

} // namespace hlslc::lex
