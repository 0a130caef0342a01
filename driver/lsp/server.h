// A language server, apart from its pipes and threads. It must run on a compile's stack.
#pragma once

#include "driver/lsp/checker.h"

namespace hlslc::lsp {

class Server {
public:
  using Send = std::function<void(json::Value message)>;

  Server(Settings settings, Send send);

  /// Takes the body of one message.
  void receive(llvm::StringRef text);

  /// How long to wait for another message before calling `work`. Nothing if there is no work.
  std::optional<std::chrono::milliseconds> nextDelay() const { return checker.nextDelay(); }
  void work();
  void finishWork();

  /// Whether the editor said `shutdown`, as it must before `exit`.
  bool wasShutDown() const { return phase == Phase::ShutDown; }
  static bool isExit(llvm::StringRef text);

private:
  enum class Phase : uint8_t { Starting, Running, ShutDown };

  void answer(const json::Value &id, llvm::StringRef method, const json::Object &params);
  void refuse(const json::Value &id, int code, const llvm::Twine &message);
  void takeNotice(llvm::StringRef method, const json::Object &params);
  void notify(llvm::StringRef method, json::Value params);
  void ask(llvm::StringRef method, json::Value params);
  void showProjectProblems();

  json::Value initialize(const json::Object &params);
  void readAbilities(const json::Object &params);
  void watchFiles();
  void changeText(Document &document, const json::Object &params);
  Answer codeActions(const Query &query);
  Document *documentOf(const json::Object &params);

  Settings settings;
  Send send;
  Phase phase = Phase::Starting;
  ClientAbilities client;
  bool canWatchFiles = false, canRefreshColors = false;
  int64_t requestsSent = 0;
  Workspace workspace;
  Checker checker;
  SymbolSearch symbolSearch;
};

} // namespace hlslc::lsp
