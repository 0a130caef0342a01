// Gives errors and warnings, with the instantiations that led to them.
#pragma once

#include "frontend/lex/diagnostics.h"
#include "frontend/sema/symbols.h"

namespace hlslc::sema {

class Sema;

using lex::Change;
using lex::Range;

/// `'text'`, for messages.
std::string quote(StringRef text);
std::string quote(const Type *type);
/// `1 thing` or `2 things`.
std::string counted(uint64_t count, StringRef thing);

class Reporter {
public:
  explicit Reporter(Sema &sema);

  /// While it lives, errors are neither shown nor kept: they only say that a substitution has failed.
  class Trial {
  public:
    explicit Trial(Reporter &report)
        : report(report), errorsBefore(report.errors), wasMuted(std::exchange(report.mode.isMuted, true)) {}
    Trial(const Trial &) = delete;
    ~Trial() {
      report.errors = errorsBefore;
      report.mode.isMuted = wasMuted;
    }
    bool hasFailed() const { return report.errors != errorsBefore; }

  private:
    Reporter &report;
    unsigned errorsBefore;
    bool wasMuted;
  };

  bool stopped() const { return diagnostics.stopped(); }
  /// Muted ones included.
  unsigned errorCount() const { return errors; }
  bool isEnabled(const lex::Warning &warning, Loc loc) const { return diagnostics.enabled(warning, loc); }

  /// Returns null, for callers to pass on.
  std::nullptr_t error(Range range, const Twine &message);
  /// Counts an error that an earlier message explains.
  std::nullptr_t repeatError() {
    ++errors;
    isLastDropped = true;
    return nullptr;
  }
  std::nullptr_t limitExceeded(Loc loc, const Twine &what, uint64_t limit);
  /// Reports that `things` go deeper than the meter allows.
  void tooDeep(Loc loc, StringRef things);
  /// Spends steps on `work`, and stops the compile if the meter has run out, now or before.
  bool afford(uint64_t steps, Loc loc, StringRef work);
  void warning(const lex::Warning &warning, Range range, const Twine &message);
  /// An error about the word at `loc`, which was probably meant to be `meant`, unless that is empty.
  std::nullptr_t unknownName(Loc loc, const Twine &message, StringRef meant);
  // These add to the last error or warning.
  void note(Range range, const Twine &message);
  void fix(const Twine &title, ArrayRef<Change> changes);
  void nameError(StringRef name);

  /// Whether the source spells this very fraction there, and no sum or macro that gives it.
  bool isWrittenAs(const ConstantExpr &fraction) const;
  /// All the text of `expr`, with the caret at `caret` if that is valid.
  Range rangeOf(const Expr *expr, Loc caret = {}) const;
  Range rangeOf(const Expr *first, Loc caret, const Expr *last) const;

private:
  void stop(Loc loc, const Twine &message);
  void noteInstantiation();

  Mode &mode;

  const lex::Source &source;
  lex::Diagnostics &diagnostics;
  Meter &meter;
  unsigned errors = 0;
  bool isLastDropped = false;
};

} // namespace hlslc::sema
