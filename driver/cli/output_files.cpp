#include "driver/cli/output_files.h"

#include "driver/cli/interrupts.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <fmt/core.h>

#include <fcntl.h>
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
  std::string problem;
  for (size_t index = 0; index < files.size() && problem.empty(); ++index)
    if (int error = stage(files[index], index))
      problem = cannotWrite(*files[index].output, error);
  for (const StagedFile &file : files) {
    if (problem.empty() && rename(file.temporary.c_str(), file.destination.c_str()) != 0)
      problem = cannotWrite(*file.output, errno);
    if (!problem.empty() && !file.temporary.empty())
      unlink(file.temporary.c_str());
  }
  return problem;
}

/// The source of the run that `output`, whose file exists, would destroy; null if there is none.
const std::string *sourceAt(const driver::Output &output, const struct stat &file,
                            const driver::Result &result) {
  // A container is often edited in place.
  bool editsInput = result.inputIsBinary && output.kind == driver::OutputKind::Object;
  for (const std::string &source : result.sources)
    if (struct stat other; !(editsInput && source == result.input) && stat(source.c_str(), &other) == 0 &&
                           other.st_dev == file.st_dev && other.st_ino == file.st_ino)
      return &source;
  return nullptr;
}

/// Whether two paths name one file, which need not exist yet.
bool isSamePlace(llvm::StringRef first, llvm::StringRef second) {
  namespace path = llvm::sys::path;
  auto folder = [](llvm::StringRef file) {
    return path::has_parent_path(file) ? path::parent_path(file) : ".";
  };
  return path::filename(first) == path::filename(second) &&
         llvm::sys::fs::equivalent(folder(first), folder(second));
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
                   [&](const StagedFile &other) { return isSamePlace(other.destination, destination); }))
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

std::string writeOutputFiles(driver::Result &result) {
  std::string printed;
  std::string problem;
  std::vector<StagedFile> files;
  for (const driver::Output &output : result.outputs) {
    if (output.path == "-" || output.path == "/dev/stdout")
      printed += output.bytes;
    else if (!output.path.empty() && problem.empty())
      problem = place(output, result, files);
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
