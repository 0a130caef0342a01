#include "driver/cli/language_server.h"

#include "driver/cli/output_files.h"
#include "driver/lsp/server.h"
#include "driver/os/compile_stack.h"
#include "driver/os/out_of_memory.h"
#include "driver/os/streams.h"
#include "driver/os/thread_state.h"

#include <llvm/ADT/SmallString.h>

#include <condition_variable>
#include <deque>
#include <mutex>

namespace hlslc::cli {
namespace {

namespace fs = llvm::sys::fs;

/// One thread reads, so that the other can tell whether the editor is quiet. While edits are waiting, none of
/// them is checked.
class Inbox {
public:
  void fillFromStandardInput() {
    lsp::FrameReader frames;
    std::vector<char> bytes(64 << 10);
    while (size_t count =
               llvm::expectedToOptional(fs::readNativeFile(fs::getStdinHandle(), bytes)).value_or(0)) {
      frames.add({bytes.data(), count});
      while (std::optional<std::string> message = frames.next()) {
        if (lsp::Server::isExit(*message))
          return put(std::nullopt);
        put(std::move(message));
      }
    }
    put(std::nullopt);
  }

  void serve(lsp::Server &server) {
    // A pause counts from the last message, so steps that follow each other do not each wait.
    for (auto quietSince = std::chrono::steady_clock::now();;) {
      std::unique_lock lock(mutex);
      auto hasMessage = [this] { return !messages.empty(); };
      if (std::optional<std::chrono::milliseconds> delay = server.nextDelay(); !delay) {
        arrival.wait(lock, hasMessage);
      } else if (!arrival.wait_until(lock, quietSince + *delay, hasMessage)) {
        lock.unlock();
        server.work();
        continue;
      }
      std::optional<std::string> message = std::move(messages.front());
      messages.pop_front();
      lock.unlock();
      if (!message)
        return;
      quietSince = std::chrono::steady_clock::now();
      server.receive(*message);
    }
  }

private:
  void put(std::optional<std::string> message) {
    std::lock_guard lock(mutex);
    messages.push_back(std::move(message));
    arrival.notify_one();
  }

  std::mutex mutex;
  std::condition_variable arrival;
  /// Nothing stands for the end.
  std::deque<std::optional<std::string>> messages;
};

} // namespace

bool runLanguageServer(const driver::BatchRequest &request) {
  llvm::SmallString<128> directory;
  fs::current_path(directory);
  lsp::Settings settings{.directory = std::string(directory), .flags = request.commonArguments};
  if (!request.file.empty())
    settings.projectFiles.push_back(request.file);
  lsp::Server server(std::move(settings), [](llvm::json::Value message) {
    // If the editor has gone, the end of the input follows.
    (void)driver::writeAll(fs::getStdoutHandle(), lsp::frame(message));
  });
  Inbox inbox;
  auto serve = [&] {
    driver::resetThreadState();
    if (!driver::runWithinMemory([&] { inbox.serve(server); }))
      exitOutOfMemory();
  };
  if (!driver::runOnCompileStacks(1, serve, [&] { inbox.fillFromStandardInput(); }))
    exitOutOfMemory();
  return server.wasShutDown();
}

} // namespace hlslc::cli
