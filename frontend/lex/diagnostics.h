// Errors, warnings and notes at source locations.
#pragma once

#include "frontend/lex/diagnostic.h"
#include "frontend/lex/token.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/Twine.h>

#include <string>
#include <vector>

namespace hlslc::lex {

class Source;

/// What a message is about: one token, or an expression with the caret on one of its tokens.
struct Range {
  Range() = default;
  Range(Loc token) : caret(token) {}
  /// It is widened over the brackets that belong to these tokens.
  Range(Loc caret, Loc first, Loc last) : caret(caret), first(first), last(last) {}

  Loc caret, first, last;
};

/// One edit of a fix.
struct Change {
  enum class Kind : uint8_t { Replace, InsertBefore, InsertAfter };

  static Change replace(Range range, std::string text) { return {Kind::Replace, range, std::move(text)}; }
  static Change before(Range range, std::string text) { return {Kind::InsertBefore, range, std::move(text)}; }
  static Change after(Range range, std::string text) { return {Kind::InsertAfter, range, std::move(text)}; }

  Kind kind;
  Range range;
  std::string text;
};

/// A named warning. Give its name a row in warning_table.cpp, and declare it beside the code that gives it:
///   constexpr lex::Warning Truncation{"conversion"};
struct Warning {
  /// As in `-Wno-NAME`.
  llvm::StringRef name;
  /// Ignored: off until `-Wall` or `-WNAME`. Error: an error until `-Wno-NAME` or `-Wno-error=NAME`.
  Severity byDefault = Severity::Warning;
  /// DXC lacks it here. So that DXC's builds still pass, `-WX` makes it an error only together with `-Wall`.
  bool isOurOwn = false;
};

struct WarningOptions {
  /// What follows each `-W`, in order: "all", "no-conversion", "error=unused-value"...
  std::vector<std::string> flags;
  /// `-WX`
  bool asErrors = false;
  /// `-no-warnings`
  bool silent = false;
  /// A plugin may give warnings, so any name may be one.
  bool allowsAnyName = false;
  /// `-ferror-limit`; 0 for none.
  unsigned errorLimit = 20;
};

/// Collects one compile's messages. An invalid location gives a message with no position.
class Diagnostics {
public:
  Diagnostics(const Source &source, WarningOptions options);

  void error(Range range, const llvm::Twine &message);
  void warning(const Warning &warning, Range range, const llvm::Twine &message);
  // These three add to the last error or warning, and are dropped if that was.
  void note(Range range, const llvm::Twine &message);
  /// It is also dropped if it would edit a macro.
  void fix(const llvm::Twine &title, llvm::ArrayRef<Change> changes);
  /// Gives an error a closer name than that of its stage.
  void nameError(llvm::StringRef name);
  /// The name of the errors from here on.
  void beginStage(llvm::StringRef name) { stage = name; }
  /// Warns of each `-W` flag that names no warning.
  void checkFlags();
  /// A note that stands alone, and that `-WX` leaves as it is.
  void remark(Loc loc, const llvm::Twine &message);
  /// An error after which the compile cannot go on; later messages are dropped.
  void fatal(Loc loc, const llvm::Twine &message);

  /// Whether the warning would be shown here; lets a costly analysis be skipped.
  bool enabled(const Warning &warning, Loc loc) const {
    return severityOf(warning, loc) != Severity::Ignored;
  }
  bool hasErrors() const { return errors != 0; }
  unsigned errorCount() const { return errors; }
  /// Every message that was given, and those of them that the flags and pragmas do not turn off.
  unsigned offeredCount() const { return offered; }
  unsigned heededCount() const { return heeded; }
  /// Whether a message points into the definition of a macro.
  bool hasShownMacros() const { return showedMacros; }
  /// True after a fatal error or the error limit. The parser should stop.
  bool stopped() const { return halted; }
  const std::vector<Diagnostic> &all() const { return diagnostics; }
  std::string text() const { return render(diagnostics, {}); }

  /// `#pragma dxc diagnostic`, which the preprocessor reports in source order.
  void pragmaPush();
  void pragmaPop(Loc loc);
  void pragmaSet(Loc loc, llvm::StringRef name, Severity severity);

private:
  /// A pragma's effect, linked to those that were in force before it.
  struct Override {
    std::string name;
    Severity severity;
    int previous;
  };
  /// From `loc` on, the chain that starts at `newest` is in force.
  struct PragmaState {
    Loc loc;
    int newest;
  };

  Severity severityOf(const Warning &warning, Loc loc) const;
  Severity severityFromFlags(const Warning &warning) const;
  int overridesAt(Loc loc) const;
  int findOverride(llvm::StringRef name, int newest) const;
  void checkName(llvm::StringRef name, Loc loc);
  void report(Severity severity, llvm::StringRef name, Range range, const llvm::Twine &text);
  bool isRepeat(Severity severity, Loc loc, llvm::StringRef text);
  Message messageAt(Range range, std::string text) const;
  void noteMacros(Loc loc);

  const Source &source;
  WarningOptions options;
  std::vector<Override> overrides;
  std::vector<PragmaState> pragmaStates;
  std::vector<int> pragmaStack;
  /// For each warning, the override at which the last search began, and the one that it found.
  mutable llvm::StringMap<std::pair<int, int>> lastSearches;
  std::vector<Diagnostic> diagnostics;
  /// The place of each message, and a hash of its text.
  llvm::DenseSet<std::pair<uint32_t, size_t>> given;
  llvm::StringRef stage = "preprocessor";
  unsigned errors = 0, offered = 0, heeded = 0;
  bool showedMacros = false;
  bool halted = false;
  bool lastDropped = true;
};

} // namespace hlslc::lex
