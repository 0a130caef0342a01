// Finds and reads the files that say how a project's shaders are compiled.
#pragma once

#include "driver/lsp/project/command.h"

#include <list>

namespace hlslc::lsp {

struct Settings {
  /// What the relative paths below start from.
  std::string directory;
  /// Batch files and compilation databases. With none, they are searched for.
  std::vector<std::string> projectFiles;
  /// For every shader.
  std::vector<std::string> flags;
  /// The editor's workspace folders.
  std::vector<std::string> roots;
};

class Project {
public:
  explicit Project(Files &files) : files(files) {}

  void configure(Settings settings);
  const Settings &settings() const { return given; }
  /// Looks in the folder, and then in each one above it, for project files.
  void discover(llvm::StringRef folder);
  /// Reads the project files that have changed, and returns whether there were any.
  bool refresh();
  /// Each once: the faults of project files, for the user.
  std::vector<std::string> takeProblems() { return std::exchange(problems, {}); }

  /// All, in the order of their files.
  std::vector<const Command *> commands() const;
  /// For a shader that no project file lists: the flags of its nearest neighbour, with no profile.
  Command borrowedFor(llvm::StringRef path) const;

private:
  struct Listing {
    std::string path;
    /// Hold the file itself and its response files.
    std::list<FileView> views;
    std::vector<Command> commands;
    bool hasProblem = false;
  };

  Listing &listingAt(const std::string &path);
  void read(Listing &listing);
  void readBatch(Listing &listing);
  llvm::Expected<Command> readLineWithInput(Listing &listing, llvm::ArrayRef<std::string> words,
                                            llvm::ArrayRef<std::string> folders);
  void readDatabase(Listing &listing);
  llvm::Expected<Command> readLine(Listing &listing, llvm::ArrayRef<std::string> words,
                                   llvm::StringRef directory);
  void add(Listing &listing, llvm::Expected<Command> command, const llvm::Twine &place);
  void report(Listing &listing, const llvm::Twine &problem);

  Files &files;
  Settings given;
  std::list<Listing> listings;
  std::vector<std::string> problems;
};

} // namespace hlslc::lsp
