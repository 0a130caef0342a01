// Errors, warnings and notes at source locations.
#pragma once

#include "frontend/lex/token.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/Twine.h>

#include <string>
#include <vector>

namespace hlslc::lex {

class Source;

enum class Severity : uint8_t { Ignored, Note, Warning, Error };

/// A named warning. Declare one beside the code that gives it:
///   constexpr lex::Warning Truncation{"conversion"};
struct Warning {
  /// As in `-Wno-NAME`.
  llvm::StringRef name;
  /// Ignored: off until `-Wall` or `-WNAME`. Error: an error until `-Wno-NAME` or `-Wno-error=NAME`.
  Severity byDefault = Severity::Warning;
  /// A wider name that flags and pragmas may use for it too.
  llvm::StringRef group;
  /// DXC lacks it. So that DXC's builds still pass, `-WX` makes it an error only together with `-Wall`.
  bool isOurOwn = false;
};

struct WarningOptions {
  /// What follows each `-W`, in order: "all", "no-conversion", "error=unused-value"...
  std::vector<std::string> flags;
  /// `-WX`
  bool asErrors = false;
  /// `-no-warnings`
  bool silent = false;
  /// Whether a warning ends with `[-WNAME]`.
  bool showNames = true;
  /// Positions read `file(line,column)`.
  bool msvcStyle = false;
  /// `-ferror-limit`; 0 for none.
  unsigned errorLimit = 20;
};

/// Collects the text of one compile's messages. An invalid location gives a message with no position.
class Diagnostics {
public:
  Diagnostics(const Source &source, WarningOptions options);

  void error(Loc loc, const llvm::Twine &message);
  void warning(const Warning &warning, Loc loc, const llvm::Twine &message);
  /// Adds to the last error or warning, and is dropped if that was.
  void note(Loc loc, const llvm::Twine &message);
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
  /// True after a fatal error or the error limit. The parser should stop.
  bool stopped() const { return halted; }
  const std::string &text() const { return output; }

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
  void report(Severity severity, Loc loc, const llvm::Twine &message);
  void print(llvm::StringRef label, Loc loc, const llvm::Twine &message);
  void printAt(llvm::StringRef label, Loc loc, const llvm::Twine &message);

  const Source &source;
  WarningOptions options;
  std::vector<Override> overrides;
  std::vector<PragmaState> pragmaStates;
  std::vector<int> pragmaStack;
  /// For each warning, the override at which the last search began, and the one that it found.
  mutable llvm::StringMap<std::pair<int, int>> lastSearches;
  std::string output;
  /// The include location of the file in which the last message was, so that its chain is printed once.
  Loc lastInclude;
  unsigned errors = 0;
  bool halted = false;
  bool lastDropped = false;
};

} // namespace hlslc::lex
