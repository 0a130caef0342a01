// How one shader is compiled.
#pragma once

#include "driver/lsp/project/files.h"

#include <llvm/Support/Error.h>

namespace hlslc::lsp {

/// For a shader whose profile nothing gives.
constexpr llvm::StringLiteral NewestModel = "6_9";

struct Command {
  /// The working folder.
  std::string directory;
  std::string input;
  /// Of the input, as its `SourceFile` has it.
  std::string path;
  /// Each is empty if the command line does not give it.
  std::string target, profile, entryPoint;
  /// All others, but for those that only choose outputs.
  std::vector<std::string> flags;
  std::vector<std::string> includeDirectories;
  /// False for a line that only preprocesses, reports layouts or edits a container.
  bool compiles = true;

  std::vector<std::string> arguments() const;
  bool operator==(const Command &) const = default;
};

/// `words` have no response files in them.
llvm::Expected<Command> readCommand(llvm::ArrayRef<std::string> words, llvm::StringRef directory);

/// Opening a folder must not run code that came with it.
void dropPlugins(std::vector<std::string> &words);

/// If it has no profile, gives it the profile and the target that the shader's text suggests.
Command completeFromText(Command command, const SourceFile &input);

/// The input, and every file that it may include under any definitions.
std::vector<FileRef> reachableFiles(Files &files, const Command &command);

} // namespace hlslc::lsp
