#include "ir/core/diagnostics.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {

void Diagnostics::report(Diagnostic diagnostic) {
  constexpr size_t MaxMessages = 500;
  diagnostic.loc.scope = 0;
  bool isError = diagnostic.severity == Severity::Error;
  if (diagnostic.severity != Severity::Note) {
    // Inlining and unrolling copy a mistake; it is reported once.
    auto isSame = [&](const Diagnostic &old) {
      return old.loc == diagnostic.loc && old.severity == diagnostic.severity &&
             old.message == diagnostic.message;
    };
    bool isFull = messages.size() >= MaxMessages && (!isError || hasErrors());
    droppedLast = isFull || llvm::any_of(messages, isSame);
  }
  errors += isError;
  if (!droppedLast)
    messages.push_back(std::move(diagnostic));
}

void Diagnostics::error(SourceLoc loc, std::string message) {
  report({Severity::Error, loc, std::move(message), {}});
}

void Diagnostics::warning(SourceLoc loc, llvm::StringRef group, std::string message) {
  report({Severity::Warning, loc, std::move(message), group.str()});
}

void Diagnostics::extraWarning(SourceLoc loc, llvm::StringRef group, std::string message) {
  report({Severity::ExtraWarning, loc, std::move(message), group.str()});
}

void Diagnostics::remark(SourceLoc loc, std::string message) {
  report({Severity::Remark, loc, std::move(message), {}});
}

void Diagnostics::note(SourceLoc loc, std::string message) {
  report({Severity::Note, loc, std::move(message), {}});
}

} // namespace hlslc::ir
