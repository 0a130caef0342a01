#include "driver/options/command_files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace hlslc::driver {

using llvm::createStringError;
using llvm::StringRef;

constexpr unsigned MaxResponseFiles = 1000;

std::optional<std::vector<std::string>> splitCommandLine(StringRef line) {
  std::vector<std::string> words;
  if (line.ltrim().starts_with("#"))
    return words;
  for (line = line.ltrim(); !line.empty(); line = line.ltrim()) {
    std::string &word = words.emplace_back();
    // An apostrophe inside a word is a letter, as it is on Windows.
    char quote = line.consume_front("'") ? '\'' : 0;
    for (; !line.empty() && (quote || !llvm::isSpace(line.front())); line = line.drop_front()) {
      if (quote != '\'' && line.starts_with("\\\"")) {
        line = line.drop_front();
        word += '"';
      } else if (line.front() == (quote ? quote : '"')) {
        quote = quote ? 0 : '"';
      } else {
        word += line.front();
      }
    }
    if (quote)
      return std::nullopt;
  }
  return words;
}

llvm::Expected<const lex::File *> openNamedFile(lex::FileProvider &files, StringRef path, StringRef role) {
  const lex::File *file = files.open(path);
  if (file && file->readable())
    return file;
  std::string cause = file                                ? file->problem()
                      : llvm::sys::fs::is_directory(path) ? "it is a folder"
                      : path.contains('\\') && !llvm::sys::path::is_separator('\\')
                          ? "no such file; write '/' between folders, not '\\'"
                          : "no such file";
  return createStringError("cannot read " + role + "'" + path + "': " + cause);
}

llvm::Expected<std::vector<CommandFileLine>> readCommandFile(lex::FileProvider &files, StringRef path,
                                                             StringRef role) {
  llvm::Expected<const lex::File *> file = openNamedFile(files, path, role);
  if (!file)
    return file.takeError();
  if (!(*file)->problem().empty())
    return createStringError("cannot read " + role + "'" + path + "': " + (*file)->problem());

  std::vector<CommandFileLine> lines;
  StringRef text = (*file)->text();
  for (unsigned number = 1; !text.empty(); ++number) {
    StringRef line = text.take_front(text.find_first_of("\r\n"));
    text = text.drop_front(line.size());
    text = text.substr(text.starts_with("\r\n") ? 2 : 1);
    std::optional<std::vector<std::string>> words = splitCommandLine(line);
    if (!words)
      return createStringError(path + ":" + llvm::Twine(number) + ": a quote is not closed" +
                               (line.contains("\\\"") ? "; \\\" stands for a quote inside a word" : ""));
    if (!words->empty())
      lines.push_back({number, std::move(*words)});
  }
  return lines;
}

llvm::Expected<std::vector<std::string>> expandResponseFiles(llvm::ArrayRef<std::string> words,
                                                             lex::FileProvider &files,
                                                             std::vector<std::string> &filesRead) {
  std::vector<std::string> expanded;
  std::vector<std::string> pending(words.rbegin(), words.rend());
  while (!pending.empty()) {
    std::string word = std::move(pending.back());
    pending.pop_back();
    if (!word.starts_with('@')) {
      expanded.push_back(std::move(word));
      continue;
    }
    StringRef path = StringRef(word).drop_front();
    auto lines = readCommandFile(files, path, "the response file ");
    if (!lines)
      return lines.takeError();
    filesRead.push_back(path.str());
    if (filesRead.size() > MaxResponseFiles)
      return createStringError("the response file '" + path +
                               "' includes itself, or there are more than the limit of " +
                               llvm::Twine(MaxResponseFiles));
    for (const CommandFileLine &line : llvm::reverse(*lines))
      llvm::append_range(pending, llvm::reverse(line.words));
  }
  return expanded;
}

} // namespace hlslc::driver
