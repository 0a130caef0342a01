#include "runtime-tests/harness/served_process.h"

#include <fcntl.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/FormatVariadic.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace hlslc::runtime {
namespace {

constexpr size_t MaxComplaintBytes = 4000;

} // namespace

ServedProcess::ServedProcess(llvm::ArrayRef<std::string> command) {
  std::vector<char *> words;
  for (const std::string &word : command)
    words.push_back(const_cast<char *>(word.c_str()));
  words.push_back(nullptr);
  const std::string logPath = log.path();
  int input[2], output[2];
  if (pipe2(input, O_CLOEXEC) != 0 || pipe2(output, O_CLOEXEC) != 0 || (child = fork()) < 0)
    llvm::reportFatalUsageError("cannot start a process for the runner");
  if (child == 0) {
    // A runner that hangs must not outlive the test that timed out.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(input[0], STDIN_FILENO);
    dup2(output[1], STDOUT_FILENO);
    dup2(open(logPath.c_str(), O_WRONLY | O_CLOEXEC), STDERR_FILENO);
    execv(words[0], words.data());
    std::perror(words[0]);
    _exit(127);
  }
  close(input[0]);
  close(output[1]);
  requests = fdopen(input[1], "w");
  answers = fdopen(output[0], "r");
}

ServedProcess::~ServedProcess() {
  std::fclose(requests);
  std::fclose(answers);
  waitpid(child, nullptr, 0);
}

void ServedProcess::send(llvm::json::Object message) {
  const std::string line = llvm::formatv("{0}\n", llvm::json::Value(std::move(message)));
  // A child that has died shows in `receive`.
  const auto previous = std::signal(SIGPIPE, SIG_IGN);
  std::fwrite(line.data(), 1, line.size(), requests);
  std::fflush(requests);
  std::signal(SIGPIPE, previous);
}

std::optional<llvm::json::Object> ServedProcess::receive() {
  std::string line;
  for (int next; (next = getc_unlocked(answers)) != EOF;) {
    if (next != '\n') {
      line += static_cast<char>(next);
      continue;
    }
    std::optional<llvm::json::Value> parsed = llvm::expectedToStdOptional(llvm::json::parse(line));
    if (parsed && parsed->getAsObject())
      return std::move(*parsed->getAsObject());
    line.clear();
  }
  return std::nullopt;
}

std::string ServedProcess::complaints() const {
  return llvm::StringRef(log.read()).take_back(MaxComplaintBytes).str();
}

} // namespace hlslc::runtime
