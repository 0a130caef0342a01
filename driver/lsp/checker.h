// Keeps the diagnostics of the open documents up to date, in steps between which requests are answered.
#pragma once

#include "driver/lsp/features/problems.h"

#include <chrono>
#include <functional>

namespace hlslc::lsp {

/// The front end's diagnostics go out at once. The target's take a whole compile, so for a large shader they
/// follow when typing pauses.
class Checker {
public:
  using Notify = std::function<void(llvm::StringRef method, json::Value params)>;

  Checker(Workspace &workspace, const ClientAbilities &client, Notify notify)
      : workspace(workspace), client(client), notify(std::move(notify)) {}

  /// Any document may be out of date.
  void suspectAll();
  void forget(const Document &document);

  /// How long the editor should have been quiet before the next `step`. Nothing if all is done.
  std::optional<std::chrono::milliseconds> nextDelay() const;
  /// Runs the front end or one compile, for the document that was touched last of those that need it.
  void step();
  /// Up to date with the front end, and with the targets as far as they have run.
  const Problems &problemsOf(Document &document);
  /// Whether a document has changed through another file since this was last asked.
  bool takeIndirectChange() { return std::exchange(hasIndirectChange, false); }

private:
  struct State {
    bool isSuspect = true;
    FileRef file;
    std::shared_ptr<Analysis> analysis;
    std::vector<Command> commands;
    std::optional<Problems> problems;
    /// Those still to be compiled, the next last.
    std::vector<Command> pending;
    /// What each compile read.
    std::list<FileView> views;
    json::Array published;
  };

  void checkFrontEnd(Document &document, State &state);
  void compileNext(State &state);
  void publish(const Document &document, State &state);

  Workspace &workspace;
  const ClientAbilities &client;
  Notify notify;
  std::map<std::string, State> states;
  bool hasIndirectChange = false;
};

} // namespace hlslc::lsp
