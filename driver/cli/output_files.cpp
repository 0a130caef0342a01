#include "driver/cli/output_files.h"

#include "driver/cli/interrupts.h"
#include "driver/os/out_of_memory.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <fmt/core.h>

#include <cstdlib>
#include <fcntl.h>
#include <filesystem>
#include <sys/stat.h>
#include <unistd.h>

namespace hlslc::cli {

namespace {

/// An output that is written under a temporary name, beside its destination.
struct StagedFile {
  const driver::Output *output;
  std::string destination;
  std::string temporary;
};

int writeFile(const std::string &path, int flags, llvm::StringRef bytes) {
  int descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, 0666);
  if (descriptor < 0)
    return errno;
  int error = writeAll(descriptor, bytes);
  return close(descriptor) != 0 && error == 0 ? errno : error;
}

std::string cannotWrite(const driver::Output &output, int error) {
  return fmt::format("cannot write '{}': {}", output.path, llvm::sys::StrError(error));
}

int stage(StagedFile &file, size_t index) {
  int error = EEXIST;
  for (unsigned attempt = 0; error == EEXIST; ++attempt) {
    llvm::SmallString<256> path(llvm::sys::path::parent_path(file.destination));
    llvm::sys::path::append(path, fmt::format(".hlslc-{}-{}-{}.tmp", gettid(), index, attempt));
    file.temporary = path.str();
    error = writeFile(file.temporary, O_CREAT | O_EXCL, file.output->bytes);
  }
  return error;
}

/// This and `place` return why they failed, or nothing.
std::string replaceAtomically(std::vector<StagedFile> &files) {
  HeldInterrupts held;
  StagedFile *failed = nullptr;
  int error = 0;
  // Nothing may be allocated outside this while temporary files exist.
  bool hadMemory = driver::runWithinMemory([&] {
    for (size_t index = 0; index < files.size() && !error; ++index)
      error = stage(*(failed = &files[index]), index);
  });
  if (!hadMemory)
    error = ENOMEM;
  for (StagedFile &file : files) {
    if (!error && rename(file.temporary.c_str(), file.destination.c_str()) != 0) {
      error = errno;
      failed = &file;
    }
    if (error && !file.temporary.empty())
      unlink(file.temporary.c_str());
  }
  return error ? cannotWrite(*failed->output, error) : "";
}

bool isSameFile(const struct stat &first, const struct stat &second) {
  return first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

/// The source of the run that `output`, whose file exists, would destroy; null if there is none.
const std::string *sourceAt(const driver::Output &output, const struct stat &file,
                            const driver::Result &result) {
  // A container is often edited in place.
  bool editsInput = result.inputIsBinary && output.kind == driver::OutputKind::Object;
  for (const std::string &source : result.sources)
    if (struct stat other; !(editsInput && source == result.input) && stat(source.c_str(), &other) == 0 &&
                           isSameFile(other, file))
      return &source;
  return nullptr;
}

/// Whether two paths name one file, which need not exist yet.
bool isSamePath(llvm::StringRef first, llvm::StringRef second) {
  namespace path = llvm::sys::path;
  auto folder = [](llvm::StringRef file) {
    return path::has_parent_path(file) ? path::parent_path(file) : ".";
  };
  return path::filename(first) == path::filename(second) &&
         llvm::sys::fs::equivalent(folder(first), folder(second));
}

/// The descriptor that `file` leads to through its links, as /dev/stderr and /dev/fd/3 do.
std::optional<int> descriptorNamedBy(std::filesystem::path file) {
  constexpr unsigned MaxLinks = 40;
  std::error_code error;
  for (unsigned links = 0; links < MaxLinks && std::filesystem::is_symlink(file, error); ++links) {
    int descriptor = 0;
    if (llvm::to_integer(file.filename().native(), descriptor, 10) &&
        std::filesystem::equivalent(file.parent_path(), "/proc/self/fd", error))
      return descriptor;
    file = file.parent_path() / std::filesystem::read_symlink(file, error);
  }
  return std::nullopt;
}

/// The open stream that the output is for. The file behind one may be a log that others write too, so it is
/// never replaced.
std::optional<int> streamOf(const driver::Output &output) {
  if (output.path == "-")
    return STDOUT_FILENO;
  struct stat named, opened;
  if (output.kind == driver::OutputKind::Messages && stat(output.path.c_str(), &named) == 0)
    for (int stream : {STDERR_FILENO, STDOUT_FILENO})
      if (fstat(stream, &opened) == 0 && isSameFile(named, opened))
        return stream;
  return descriptorNamedBy(output.path);
}

/// Adds a file to `files`, or writes to a device or a pipe, which cannot be replaced.
std::string place(const driver::Output &output, const driver::Result &result,
                  std::vector<StagedFile> &files) {
  llvm::SmallString<256> destination(output.path);
  if (struct stat status; stat(output.path.c_str(), &status) == 0) {
    if (!S_ISREG(status.st_mode)) {
      int error = writeFile(output.path, 0, output.bytes);
      return error ? cannotWrite(output, error) : "";
    }
    if (access(output.path.c_str(), W_OK) != 0)
      return cannotWrite(output, errno);
    if (const std::string *source = sourceAt(output, status, result))
      return fmt::format("the output '{}' is the input file '{}'", output.path, *source);
    // A link stays, and the file that it names is replaced.
    if (llvm::sys::fs::is_symlink_file(output.path))
      if (std::error_code error = llvm::sys::fs::real_path(output.path, destination))
        return cannotWrite(output, error.value());
  }
  if (llvm::any_of(files,
                   [&](const StagedFile &other) { return isSamePath(other.destination, destination); }))
    return fmt::format("two outputs are both named '{}'", output.path);
  files.push_back({&output, std::string(destination)});
  return "";
}

} // namespace

int writeAll(int descriptor, llvm::StringRef bytes) {
  while (!bytes.empty()) {
    ssize_t written = llvm::sys::RetryAfterSignal(-1, write, descriptor, bytes.data(), bytes.size());
    if (written < 0)
      return errno;
    bytes = bytes.drop_front(written);
  }
  return 0;
}

bool writeStandardOutput(llvm::StringRef bytes) {
  int error = writeAll(STDOUT_FILENO, bytes);
  if (error)
    writeAll(STDERR_FILENO,
             "hlslc: error: cannot write to standard output: " + llvm::sys::StrError(error) + "\n");
  return error == 0;
}

void exitOutOfMemory() {
  writeAll(STDERR_FILENO, driver::OutOfMemoryMessage);
  std::_Exit(EXIT_FAILURE);
}

std::string writeOutputFiles(driver::Result &result) {
  std::string printed;
  std::string problem;
  std::vector<StagedFile> files;
  for (const driver::Output &output : result.outputs) {
    if (output.path.empty() || !problem.empty())
      continue;
    std::optional<int> stream = streamOf(output);
    if (stream == STDOUT_FILENO)
      printed += output.bytes;
    else if (!stream)
      problem = place(output, result, files);
    // The messages go to standard error in any case.
    else if (stream != STDERR_FILENO || output.kind != driver::OutputKind::Messages)
      if (int error = writeAll(*stream, output.bytes))
        problem = cannotWrite(output, error);
  }
  if (problem.empty())
    problem = replaceAtomically(files);
  if (problem.empty())
    return printed;
  result.succeeded = false;
  result.messages += "hlslc: error: " + problem + "\n";
  return "";
}

} // namespace hlslc::cli
