#include "runtime-tests/harness/isolation.h"

#include <fcntl.h>
#include <llvm/Support/ErrorHandling.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>

namespace hlslc::runtime {
namespace {

constexpr unsigned SecondsPerTest = 120;

/// Sends each result as a string that ends with a zero byte.
[[noreturn]] void serve(size_t first, size_t count, llvm::function_ref<std::string(size_t)> test,
                        FILE *results) {
  for (size_t index = first; index < count; ++index) {
    alarm(SecondsPerTest);
    std::fputs(test(index).c_str(), results);
    std::fputc('\0', results);
    std::fflush(results);
  }
  _exit(0);
}

bool receive(FILE *results, std::string &text) {
  text.clear();
  for (int next; (next = std::fgetc(results)) != EOF; text += static_cast<char>(next))
    if (next == '\0')
      return true;
  return false;
}

std::string describeDeath(int status) {
  if (!WIFSIGNALED(status))
    return "the test's process exited with status " + std::to_string(WEXITSTATUS(status));
  return WTERMSIG(status) == SIGALRM ? "the test did not end in time"
                                     : std::string("crashed: ") + strsignal(WTERMSIG(status));
}

} // namespace

void runIsolated(size_t count, llvm::function_ref<std::string(size_t)> test,
                 llvm::function_ref<void(size_t, const std::string &)> report) {
  for (size_t next = 0; next < count;) {
    std::fflush(nullptr);
    int ends[2];
    const pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (child < 0)
      llvm::reportFatalUsageError("cannot start a process for the tests");
    close(ends[child == 0 ? 0 : 1]);
    if (child == 0)
      serve(next, count, test, fdopen(ends[1], "w"));

    FILE *results = fdopen(ends[0], "r");
    for (std::string text; next < count && receive(results, text);)
      report(next++, text);
    std::fclose(results);
    int status = 0;
    waitpid(child, &status, 0);
    if (next < count)
      report(next++, describeDeath(status));
  }
}

std::string runIsolated(llvm::function_ref<std::string()> test) {
  std::string result;
  runIsolated(1, [&](size_t) { return test(); }, [&](size_t, const std::string &given) { result = given; });
  return result;
}

} // namespace hlslc::runtime
