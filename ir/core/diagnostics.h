#pragma once

#include "ir/core/named_enum.h"

#include <string>
#include <vector>

namespace hlslc::ir {

struct SourceLoc {
  uint32_t line = 0; ///< From 1; 0 means that the place is unknown.
  uint16_t column = 0;
  uint16_t file = 0;  ///< Index into Module::files.
  uint32_t scope = 0; ///< A DebugScope, which also gives the calls that were inlined; 0 if there is none.

  bool isKnown() const { return line != 0; }
  bool operator==(const SourceLoc &) const = default;
};

/// An ExtraWarning is one that DXC lacks: it is shown only under -Wall or its own -W flag.
/// A Remark stands alone and never fails -WX; a Note belongs to the message before it.
HLSLC_NAMED_ENUM(Severity, Error, Warning, ExtraWarning, Remark, Note)

struct Diagnostic {
  Severity severity = Severity::Error;
  SourceLoc loc;
  std::string message;
  std::string group;       ///< A warning's name, without "-W".
  std::string replacement; ///< If the word at `loc` is misspelt: the right one.
};

/// Collects messages about a module. The driver applies the -W flags and prints them with their source lines.
class Diagnostics {
public:
  void report(Diagnostic diagnostic);
  void error(SourceLoc loc, std::string message);
  void warning(SourceLoc loc, llvm::StringRef group, std::string message);
  void extraWarning(SourceLoc loc, llvm::StringRef group, std::string message);
  void remark(SourceLoc loc, std::string message);
  void note(SourceLoc loc, std::string message);

  bool hasErrors() const { return errors != 0; }
  unsigned errorCount() const { return errors; }
  const std::vector<Diagnostic> &all() const { return messages; }

private:
  std::vector<Diagnostic> messages;
  unsigned errors = 0;
  bool droppedLast = false;
};

} // namespace hlslc::ir
