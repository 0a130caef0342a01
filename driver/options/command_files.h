// Files that a command line names, and files that hold command lines.
#pragma once

#include "frontend/lex/files.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <optional>

namespace hlslc::driver {

/// Splits one line of a response or batch file. Quotes group words, a backslash is an ordinary character
/// unless a double quote follows it, and a line that starts with `#` is a comment. Gives nothing if a quote
/// is left open.
std::optional<std::vector<std::string>> splitCommandLine(llvm::StringRef line);

/// Opens a file that the command line names. An error calls it `role`, as in "the batch file ", and its path.
llvm::Expected<const lex::File *> openNamedFile(lex::FileProvider &files, llvm::StringRef path,
                                                llvm::StringRef role = "");

struct CommandFileLine {
  unsigned number;
  std::vector<std::string> words;
};

/// The lines of a response or batch file that have words.
llvm::Expected<std::vector<CommandFileLine>> readCommandFile(lex::FileProvider &files, llvm::StringRef path,
                                                             llvm::StringRef role);

/// Replaces each `@file` with the file's words, and adds its path to `filesRead`.
llvm::Expected<std::vector<std::string>> expandResponseFiles(llvm::ArrayRef<std::string> words,
                                                             lex::FileProvider &files,
                                                             std::vector<std::string> &filesRead);

} // namespace hlslc::driver
