#include "frontend/lex/diagnostic.h"

#include <llvm/ADT/STLExtras.h>

#include <fmt/core.h>

namespace hlslc::lex {
namespace {

// The parameters of ANSI's escape for colours.
constexpr llvm::StringLiteral Bold = "1", Red = "1;31", Green = "1;32", Magenta = "1;35", Cyan = "1;36";

class TextWriter {
public:
  explicit TextWriter(const MessageStyle &style) : style(style) {}

  void write(const Diagnostic &diagnostic) {
    writeIncludes(diagnostic);
    bool showsName = style.showsNames && diagnostic.hasFlag;
    writeMessage(diagnostic.severity, diagnostic, showsName ? " [-W" + diagnostic.name + "]" : "");
    for (const Message &note : diagnostic.notes)
      writeMessage(Severity::Note, note, "");
  }

  std::string output;

private:
  /// Once for a run of messages in one file.
  void writeIncludes(const Diagnostic &diagnostic) {
    auto isSamePlace = [](const Message &a, const Message &b) {
      return a.line == b.line && a.file == b.file;
    };
    if (diagnostic.line == 0 || llvm::equal(diagnostic.includes, lastIncludes, isSamePlace))
      return;
    lastIncludes = diagnostic.includes;
    for (const Message &include : diagnostic.includes)
      output += fmt::format("In file included from {}:{}:\n", include.file, include.line);
  }

  void writeMessage(Severity severity, const Message &message, const std::string &suffix) {
    if (message.line == 0)
      paint(Bold, "hlslc: ");
    else if (style.format == MessageFormat::Msvc)
      paint(Bold, fmt::format("{}({},{}): ", message.file, message.line, message.column));
    else
      paint(Bold, fmt::format("{}:{}:{}: ", message.file, message.line, message.column));
    paint(severity == Severity::Error     ? Red
          : severity == Severity::Warning ? Magenta
                                          : Cyan,
          label(severity).str() + ": ");
    paint(severity == Severity::Note ? "" : llvm::StringRef(Bold), message.text + suffix);
    output += '\n';
    if (message.excerpt.empty())
      return;
    output += message.excerpt + '\n';
    paint(Green, message.underline);
    output += '\n';
  }

  void paint(llvm::StringRef color, const std::string &text) {
    output += style.hasColor && !color.empty() ? fmt::format("\x1b[{}m{}\x1b[0m", color.str(), text) : text;
  }

  const MessageStyle &style;
  llvm::ArrayRef<Message> lastIncludes;
};

} // namespace

Diagnostic placelessError(llvm::StringRef name, std::string text) {
  Diagnostic error;
  error.name = name;
  error.text = std::move(text);
  return error;
}

llvm::StringRef label(Severity severity) {
  return severity == Severity::Error ? "error" : severity == Severity::Warning ? "warning" : "note";
}

std::string render(llvm::ArrayRef<Diagnostic> diagnostics, const MessageStyle &style) {
  if (style.format == MessageFormat::Sarif)
    return sarifLog(diagnostics);
  TextWriter writer(style);
  for (const Diagnostic &diagnostic : diagnostics)
    writer.write(diagnostic);
  return std::move(writer.output);
}

} // namespace hlslc::lex
