// An error or a warning as data. It owns its text, and so outlives the compile that gave it.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <string>
#include <vector>

namespace hlslc::lex {

enum class Severity : uint8_t { Ignored, Note, Warning, Error };

/// A stretch of a file that was read, whatever `#line` says of it. It may be empty.
struct Span {
  std::string path;
  /// Bytes into the file's text, which is UTF-8 with no byte order mark.
  uint32_t begin = 0, end = 0;
  /// From 1. Columns count UTF-16 code units, as editors and SARIF do, and the end is one past the last.
  unsigned line = 0, column = 0, endLine = 0, endColumn = 0;

  bool valid() const { return line != 0; }
};

struct Edit {
  Span span;
  std::string text;
};

/// One way to mend a fault. Its edits do not overlap, and are made together.
struct Fix {
  std::string title;
  std::vector<Edit> edits;
};

/// A sentence and its place.
struct Message {
  std::string text;
  /// The caret as it is printed: after `#line`, and with columns in bytes. Line 0 means no position.
  std::string file;
  unsigned line = 0, column = 0;
  /// What is underlined. Not valid if the place is in no file that was read.
  Span span;
  /// The caret's line of source, and the `^~~` that goes under it.
  std::string excerpt, underline;
};

struct Diagnostic : Message {
  Severity severity = Severity::Error;
  /// That of a warning, as in `-Wno-NAME`, or else the kind of error.
  std::string name;
  /// `name` is a warning's, although flags may have made this an error.
  bool hasFlag = false;
  /// The `#include`s that lead to its file, outermost first. They have no text.
  std::vector<Message> includes;
  std::vector<Message> notes;
  /// Alternatives, the likeliest first.
  std::vector<Fix> fixes;
};

/// For an error that lies in no file.
Diagnostic placelessError(llvm::StringRef name, std::string text);

enum class MessageFormat : uint8_t {
  Clang, ///< `file:line:column`
  Msvc,  ///< `file(line,column)`
  Sarif,
};

struct MessageStyle {
  MessageFormat format = MessageFormat::Clang;
  /// Whether a warning ends with `[-WNAME]`.
  bool showsNames = true;
  bool hasColor = false;
};

/// Text for people, or one SARIF log. Either is UTF-8.
std::string render(llvm::ArrayRef<Diagnostic> diagnostics, const MessageStyle &style);
std::string sarifLog(llvm::ArrayRef<Diagnostic> diagnostics);

/// "error", "warning" or "note".
llvm::StringRef label(Severity severity);

} // namespace hlslc::lex
