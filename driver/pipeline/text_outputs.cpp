#include "driver/pipeline/text_outputs.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <fmt/core.h>

namespace hlslc::driver {

/// Whether a C or C++ preprocessor could make anything of a line, even while it skips it: a directive, a
/// comment, a raw string, a trigraph, a joined line, or an open quote.
static bool isSeenWhileSkipped(llvm::StringRef line) {
  for (size_t at = 0; (at = line.find("R\"", at)) != llvm::StringRef::npos; ++at)
    if (at == 0 || !llvm::isAlpha(line[at - 1]) || llvm::StringRef("uUL").contains(line[at - 1]))
      return true;
  return line.ltrim().starts_with("#") || line.ltrim().starts_with("%:") || line.contains("/*") ||
         line.contains("??") || line.rtrim().ends_with("\\") || line.contains('\'') ||
         line.count('"') % 2 != 0;
}

static std::string skippedByC(llvm::StringRef listing) {
  std::string text = "#if 0\n";
  for (llvm::StringRef line : llvm::split(listing.rtrim(), '\n')) {
    // To a C compiler, a lone carriage return ends a line too.
    std::string whole = line.rtrim('\r').str();
    std::replace_if(whole.begin(), whole.end(), [](char c) { return c == '\r' || c == '\0'; }, ' ');
    text += (isSeenWhileSkipped(whole) ? "// " : "") + whole + "\n";
  }
  return text + "\n#endif\n\n";
}

std::string cHeader(llvm::StringRef variable, llvm::StringRef bytes, llvm::StringRef listing) {
  constexpr size_t BytesPerLine = 12;
  std::string text = (listing.empty() ? "" : skippedByC(listing)) + "const unsigned char ";
  for (char c : variable)
    text += llvm::isAlnum(c) ? c : '_';
  text += "[] = {";
  for (size_t i = 0; i < bytes.size(); ++i) {
    auto byte = static_cast<uint8_t>(bytes[i]);
    text += i % BytesPerLine == 0 ? "\n  0x" : " 0x";
    text +=
        {llvm::hexdigit(byte >> 4, /*LowerCase=*/true), llvm::hexdigit(byte & 15, /*LowerCase=*/true), ','};
  }
  return text + "\n};\n";
}

static std::string escapedForMake(llvm::StringRef path) {
  // Build tools know the colon of a drive.
  llvm::StringRef root = llvm::sys::path::root_name(path);
  std::string text(root.size() == 2 ? root : "");
  size_t backslashes = 0;
  for (char c : path.drop_front(text.size())) {
    // Backslashes are literal, but for those just before a character that one would escape.
    if (c == ' ' || c == '\t' || c == '#' || c == ':')
      text.append(backslashes + 1, '\\');
    else if (c == '$')
      text += '$';
    backslashes = c == '\\' ? backslashes + 1 : 0;
    // Make takes what follows ';' for a command. A rule has no safe spelling of these; a wildcard matches
    // them.
    text += llvm::StringRef("\n\r;|").contains(c) ? '?' : c;
  }
  // A last backslash would escape what follows the path.
  text.replace(text.size() - backslashes, backslashes, backslashes, '?');
  return text;
}

std::string dependencyRule(llvm::StringRef target, llvm::ArrayRef<std::string> files) {
  std::string text = escapedForMake(target) + ":";
  for (const std::string &file : files)
    text += " \\\n  " + escapedForMake(file);
  return text + "\n";
}

std::string includeTree(llvm::ArrayRef<lex::IncludedFile> files) {
  std::string text;
  for (const lex::IncludedFile &file : files)
    if (file.depth != 0)
      text += fmt::format("{} {}\n", std::string(file.depth, '.'), file.path);
  return text;
}

std::string TimeTrace::json() const {
  auto event = [&](const std::string &name, Clock::time_point from, Clock::time_point to) {
    using Microseconds = std::chrono::duration<double, std::micro>;
    return fmt::format(R"({{"name": "{}", "ph": "X", "pid": 1, "tid": 1, "ts": {:.1f}, "dur": {:.1f}}})",
                       name, Microseconds(from - start).count(), Microseconds(to - from).count());
  };
  std::string text =
      "{\"traceEvents\": [\n" + event("total", start, steps.empty() ? start : steps.back().end);
  Clock::time_point from = start;
  for (const Step &step : steps)
    text += ",\n" + event(step.name, std::exchange(from, step.end), step.end);
  return text + "\n]}\n";
}

} // namespace hlslc::driver
