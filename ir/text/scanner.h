#pragma once

#include "ir/text/text.h"

#include <llvm/ADT/Twine.h>

namespace hlslc::ir::text {

/// Reads the tokens of the text form. The first error is kept and ends the input, so callers need not check
/// each step: every later read fails at once and gives a harmless value.
class Scanner {
public:
  explicit Scanner(llvm::StringRef text);

  /// The first character of the next token; 0 at the end.
  char peek() const { return rest.empty() ? '\0' : rest.front(); }
  bool atEnd() const { return rest.empty(); }
  bool accept(char punctuation);
  void expect(char punctuation);
  bool acceptWord(llvm::StringRef word);
  void expectWord(llvm::StringRef word);

  /// A run of letters, digits, `_` and `.`.
  llvm::StringRef word(const char *what);
  /// A word that follows `sigil`, with the sigil.
  llvm::StringRef label(char sigil);
  std::string string();
  /// A decimal or hexadecimal number up to `max`.
  uint64_t number(uint64_t max = UINT32_MAX);
  /// The characters of a number of any kind.
  llvm::StringRef numberText();

  /// Reads `item, item, ...` up to and with `close`.
  void list(char close, llvm::function_ref<void()> item);

  /// Reports at `token`, a part of the text.
  void fail(llvm::StringRef token, const llvm::Twine &message);
  /// Reports that the next token is not `what`.
  void failExpected(const llvm::Twine &what);
  bool failed() const { return error.has_value(); }
  llvm::StringRef here() const { return rest; }

  std::optional<ParseError> error;

private:
  llvm::StringRef take(size_t length);

  llvm::StringRef text, rest;
};

} // namespace hlslc::ir::text
