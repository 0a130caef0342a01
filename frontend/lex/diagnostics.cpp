#include "frontend/lex/diagnostics.h"

#include "frontend/lex/source.h"
#include "frontend/lex/warning_table.h"
#include "ir/support/spelling.h"

#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/ConvertUTF.h>

#include <algorithm>

namespace hlslc::lex {

namespace {

constexpr size_t MaxMacroNotes = 6;
constexpr size_t MaxIncludeNotes = 10;
/// Bytes of a long line that are shown on each side of the caret.
constexpr size_t ExcerptReach = 150;
constexpr size_t TabWidth = 4;

/// Sets the source line and the marks under it. Bytes that are not text become '?', so the output is always
/// UTF-8. The other arguments are bytes of `line`.
void quoteLine(Message &message, llvm::StringRef line, size_t caret, size_t first, size_t last) {
  caret = std::min(caret, line.size());
  size_t begin = caret > ExcerptReach ? caret - ExcerptReach : 0;
  size_t end = std::min(line.size(), caret + ExcerptReach);
  last = std::min(last, line.rtrim().size());
  std::string shown = begin == 0 ? "" : "...";
  std::string marks(shown.size(), ' ');
  size_t caretWidth = marks.size();
  for (size_t at = begin; at < end;) {
    const auto *byte = line.bytes_begin() + at;
    bool isText = *byte >= ' ' && llvm::isLegalUTF8Sequence(byte, line.bytes_end());
    size_t bytes = isText ? llvm::getNumBytesForUTF8(*byte) : 1;
    size_t columns = *byte == '\t' ? TabWidth - marks.size() % TabWidth : 1;
    if (isText)
      shown += line.substr(at, bytes);
    else
      shown.append(columns, *byte == '\t' ? ' ' : '?');
    marks.append(columns, at >= first && at < last ? '~' : ' ');
    at += bytes;
    if (at <= caret)
      caretWidth = marks.size();
  }
  marks += ' ';
  marks[caretWidth] = '^';
  message.excerpt = shown + (end == line.size() ? "" : "...");
  message.underline = llvm::StringRef(marks).rtrim();
}

/// The name, then each wider one.
llvm::SmallVector<llvm::StringRef, 5> namesOf(const Warning &warning) {
  llvm::SmallVector<llvm::StringRef, 5> names{warning.name};
  for (const WarningInfo *info; (info = findWarning(names.back())) && !info->group.empty();)
    names.push_back(info->group);
  // Builds silence DXC's warnings by its widest names too.
  if (const WarningInfo *info = findWarning(warning.name);
      info && info->inDxc != InDxc::Never && !warning.isOurOwn) {
    const llvm::StringRef widest = names.back();
    if (widest == "comment")
      names.push_back("comments");
    if (llvm::is_contained({"comment", "unused", "uninitialized", "return-type"}, widest) ||
        warning.name == "unknown-pragmas")
      names.append({"most", "all"});
    else if (widest == "parentheses" || widest == "switch")
      names.push_back("all");
  }
  return names;
}

} // namespace

Diagnostics::Diagnostics(const Source &source, WarningOptions options)
    : source(source), options(std::move(options)) {}

void Diagnostics::error(Range range, const llvm::Twine &message) {
  report(Severity::Error, stage, range, message);
}

void Diagnostics::warning(const Warning &warning, Range range, const llvm::Twine &message) {
  report(severityOf(warning, range.caret), warning.name, range, message);
  if (!lastDropped)
    diagnostics.back().hasFlag = !warning.name.empty();
}

void Diagnostics::note(Range range, const llvm::Twine &message) {
  if (lastDropped)
    return;
  diagnostics.back().notes.push_back(messageAt(range, message.str()));
  noteMacros(range.caret);
}

void Diagnostics::fix(const llvm::Twine &title, llvm::ArrayRef<Change> changes) {
  if (lastDropped)
    return;
  Fix fix{title.str()};
  for (const Change &change : changes) {
    Span span = source.span(change.range);
    if (!span.valid() || !source.macroSteps(change.range.caret).empty() ||
        (!fix.edits.empty() && fix.edits.front().span.path != span.path))
      return;
    if (change.kind == Change::Kind::InsertBefore)
      std::tie(span.end, span.endLine, span.endColumn) = std::tie(span.begin, span.line, span.column);
    else if (change.kind == Change::Kind::InsertAfter)
      std::tie(span.begin, span.line, span.column) = std::tie(span.end, span.endLine, span.endColumn);
    fix.edits.push_back({std::move(span), change.text});
  }
  diagnostics.back().fixes.push_back(std::move(fix));
}

void Diagnostics::nameError(llvm::StringRef name) {
  if (!lastDropped && !diagnostics.back().hasFlag)
    diagnostics.back().name = name;
}

void Diagnostics::remark(Loc loc, const llvm::Twine &message) {
  report(options.silent ? Severity::Ignored : Severity::Note, "remark", loc, message);
}

void Diagnostics::fatal(Loc loc, const llvm::Twine &message) {
  error(loc, message);
  halted = true;
}

void Diagnostics::checkFlags() {
  for (llvm::StringRef flag : options.flags) {
    flag.consume_front("no-");
    flag.consume_front("error=");
    if (flag != "error")
      checkName(flag, {});
  }
}

void Diagnostics::checkName(llvm::StringRef name, Loc loc) {
  if (options.allowsAnyName || isWarningName(name))
    return;
  Speller speller(name);
  for (const WarningInfo &info : warningTable())
    speller.offer(info.name);
  speller.offer("everything");
  warning({"unknown-warning-option"}, loc, "no warning is called '" + name + "'" + speller.suggestion());
}

/// A template is read for each instance, and a macro for each use, but either has its mistake once.
bool Diagnostics::isRepeat(Severity severity, Loc loc, llvm::StringRef text) {
  if (!loc.valid())
    return false;
  if (severity == Severity::Error)
    if (std::vector<MacroStep> steps = source.macroSteps(loc); !steps.empty())
      loc = steps.back().spelling;
  return !given.insert({loc.raw, llvm::hash_combine(severity, text)}).second;
}

void Diagnostics::report(Severity severity, llvm::StringRef name, Range range, const llvm::Twine &text) {
  lastDropped = true;
  ++offered;
  if (halted || severity == Severity::Ignored)
    return;
  ++heeded;
  std::string message = text.str();
  if (isRepeat(severity, range.caret, message))
    return;
  if (severity == Severity::Error && errors == options.errorLimit && errors != 0) {
    diagnostics.push_back(
        placelessError("error-limit", "too many errors, stopping now; -ferror-limit=N sets the limit"));
    halted = true;
    return;
  }
  lastDropped = false;
  errors += severity == Severity::Error;
  diagnostics.push_back({messageAt(range, std::move(message)), severity, name.str()});
  std::vector<Message> &includes = diagnostics.back().includes;
  for (Loc include = source.includeLocation(range.caret);
       include.valid() && includes.size() < MaxIncludeNotes; include = source.includeLocation(include))
    includes.insert(includes.begin(), messageAt(include, ""));
  noteMacros(range.caret);
}

void Diagnostics::noteMacros(Loc loc) {
  std::vector<MacroStep> steps = source.macroSteps(loc);
  showedMacros |= !steps.empty();
  if (steps.size() > MaxMacroNotes)
    steps.erase(steps.begin() + MaxMacroNotes / 2, steps.end() - MaxMacroNotes / 2);
  for (const MacroStep &step : steps)
    diagnostics.back().notes.push_back(
        messageAt(step.spelling, "expanded from macro '" + step.macro.str() + "'"));
}

Message Diagnostics::messageAt(Range range, std::string text) const {
  Position position = source.position(range.caret);
  Message message{std::move(text), position.file.str(), position.line, position.column, source.span(range)};
  llvm::StringRef line = position.line != 0 && !message.text.empty() ? source.lineText(range.caret) : "";
  if (line.trim().empty())
    return message;
  size_t caret = position.column - 1, first = 0, last = 0;
  Span token = range.first.valid() ? source.span(range.caret) : message.span;
  if (token.valid() && token.path == message.span.path && token.begin >= message.span.begin &&
      token.begin < message.span.end) {
    size_t before = token.begin - message.span.begin;
    first = before <= caret ? caret - before : line.find_first_not_of(" \t");
    last = caret + (message.span.end - token.begin);
  }
  quoteLine(message, line, caret, first, last);
  return message;
}

Severity Diagnostics::severityOf(const Warning &warning, Loc loc) const {
  Severity severity = severityFromFlags(warning);
  if (int newest = overridesAt(loc); newest >= 0) {
    int index = -1;
    for (llvm::StringRef name : namesOf(warning))
      index = std::max(index, findOverride(name, newest));
    if (index >= 0)
      severity = overrides[index].severity;
  }
  return options.silent && severity == Severity::Warning ? Severity::Ignored : severity;
}

Severity Diagnostics::severityFromFlags(const Warning &warning) const {
  if (options.flags.empty() && !options.asErrors)
    return warning.byDefault;
  const WarningInfo *info = findWarning(warning.name);
  const bool isOurOwn = warning.isOurOwn || (info && info->inDxc == InDxc::Never);
  bool shown = warning.byDefault != Severity::Ignored;
  bool allAreErrors = options.asErrors, followsAll = !isOurOwn;
  auto isNamedBy = [names = namesOf(warning)](llvm::StringRef flag) {
    return llvm::is_contained(names, flag);
  };
  std::optional<bool> isError;
  if (warning.byDefault == Severity::Error)
    isError = true;
  for (llvm::StringRef flag : options.flags) {
    bool on = !flag.consume_front("no-");
    if (flag == "all" || flag == "everything")
      followsAll = on || !isOurOwn;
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
  checkName(name, loc);
}

} // namespace hlslc::lex
