#include "runtime-tests/benchmark/process.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

#include <chrono>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace hlslc::benchmark {

static double secondsOf(timeval time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) * 1e-6;
}

static Usage runOnce(const Command &command, const std::string &directory, const std::string &log) {
  std::vector<char *> arguments;
  for (const std::string &word : command)
    arguments.push_back(const_cast<char *>(word.c_str()));
  arguments.push_back(nullptr);

  auto start = std::chrono::steady_clock::now();
  // A child of posix_spawn would report this program's peak memory as its own.
  pid_t child = fork();
  if (child == 0) {
    int file = open(log.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0666);
    if (dup2(file, STDOUT_FILENO) >= 0 && dup2(file, STDERR_FILENO) >= 0 && chdir(directory.c_str()) == 0)
      execv(arguments[0], arguments.data());
    _exit(127);
  }
  int status = 0;
  rusage usage{};
  if (child < 0 || wait4(child, &status, 0, &usage) != child)
    return {};
  return {status == 0, secondsOf(usage.ru_utime) + secondsOf(usage.ru_stime),
          std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
          static_cast<double>(usage.ru_maxrss) / 1024};
}

Scratch::Scratch() {
  llvm::SmallString<128> created;
  if (std::error_code error = llvm::sys::fs::createUniqueDirectory("hlslc-benchmark", created))
    llvm::reportFatalUsageError("cannot make a temporary folder: " + llvm::Twine(error.message()));
  folder = created.str();
}

Scratch::~Scratch() { llvm::sys::fs::remove_directories(folder); }

std::string Scratch::read(llvm::StringRef name) const {
  auto file = llvm::MemoryBuffer::getFile(path(name));
  return file ? (*file)->getBuffer().str() : "";
}

void Scratch::write(llvm::StringRef name, llvm::StringRef contents) const {
  std::error_code error;
  llvm::raw_fd_ostream(path(name), error) << contents;
}

Usage Scratch::measure(const Command &command, const std::string &directory, unsigned runs) const {
  Usage best = runOnce(command, directory, path("log"));
  for (unsigned run = 1; run < runs && best.succeeded; ++run)
    if (Usage usage = runOnce(command, directory, path("log")); usage.cpuSeconds < best.cpuSeconds)
      best = usage;
  return best;
}

} // namespace hlslc::benchmark
