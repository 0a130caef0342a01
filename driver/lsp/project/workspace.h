// The open documents, and the shader as a part of which each is checked.
#pragma once

#include "driver/lsp/project/analysis.h"
#include "driver/lsp/project/project.h"

#include <map>

namespace hlslc::lsp {

struct Document {
  std::string uri;
  int64_t version = 0;
  /// As the editor has it.
  std::string text;
  FileRef file;
  /// When it was last opened or edited.
  uint64_t touched = 0;

  /// Its own, or those of the shader that includes it. Their profiles may be left to guess.
  std::vector<Command> commands;
  /// The state of the workspace in which they were chosen.
  uint64_t chosenIn = 0;
  std::shared_ptr<Analysis> analysis;
};

class Workspace {
public:
  Files files;
  Project project{files};
  /// By URI.
  std::map<std::string, Document> documents;

  Document &open(llvm::StringRef uri, std::string text);
  void setText(Document &document, std::string text);
  void close(Document &document);
  /// Notices what has changed in the files that are known. It is cheap.
  void lookAgain();
  /// Files may have come or gone, and any shader may include other headers now.
  void searchAgain();

  /// Current, and checked.
  const std::shared_ptr<Analysis> &analysisOf(Document &document);
  /// The first is the one that `analysisOf` uses.
  std::vector<Command> commandsOf(Document &document);
  /// The project's, then those of the other shaders in the workspace's folders; in both, open files come
  /// first. Their profiles may be left to guess.
  std::vector<Command> allCommands();
  /// A checked analysis, which an open document may already have.
  std::shared_ptr<Analysis> analyse(const Command &command, bool isForHeader = false);

  const Document *documentAt(llvm::StringRef path) const;
  std::string uriOf(const SourceFile &file) const;

private:
  Command completed(const Command &command);
  std::vector<Command> ownCommands(llvm::StringRef path) const;
  void choose(Document &document);
  bool tryIncluder(Document &document, const Command &command);
  llvm::ArrayRef<std::string> shadersOnDisk();

  uint64_t clock = 0;
  uint64_t state = 1;
  std::optional<std::vector<std::string>> scanned;
};

/// `reachableFiles` for many commands, of which most differ only in what does not matter to it.
class Reach {
public:
  explicit Reach(Files &files) : files(files) {}

  llvm::ArrayRef<FileRef> of(const Command &command);
  bool has(const Command &command, llvm::StringRef path);

private:
  Files &files;
  llvm::StringMap<std::vector<FileRef>> known;
};

} // namespace hlslc::lsp
