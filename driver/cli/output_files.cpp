#include "driver/cli/output_files.h"

#include "driver/cli/interrupts.h"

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

/// An output that is complete under a temporary name, beside its destination.
struct StagedFile {
  const driver::Output *output;
  std::string destination;
  /// Empty for a device or a pipe, which is written in place.
  std::string temporary;
};

int writeFile(const std::string &path, int flags, llvm::StringRef bytes) {
  int descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, 0666);
  if (descriptor < 0)
    return errno;
  int error = writeAll(descriptor, bytes);
  return close(descriptor) != 0 && error == 0 ? errno : error;
}

int stage(StagedFile &file, size_t index) {
  struct stat status;
  bool exists = stat(file.destination.c_str(), &status) == 0;
  if (exists) {
    if (S_ISDIR(status.st_mode))
      return EISDIR;
    if (access(file.destination.c_str(), W_OK) != 0)
      return errno;
    if (!S_ISREG(status.st_mode))
      return 0;
    // Replace the file that a link names, and keep the link.
    struct stat link;
    llvm::SmallString<256> resolved;
    if (lstat(file.destination.c_str(), &link) == 0 && S_ISLNK(link.st_mode) &&
        !llvm::sys::fs::real_path(file.destination, resolved))
      file.destination = resolved.str();
  }

  int error = EEXIST;
  for (unsigned attempt = 0; error == EEXIST; ++attempt) {
    llvm::SmallString<256> path(llvm::sys::path::parent_path(file.destination));
    llvm::sys::path::append(path, fmt::format(".hlslc-{}-{}-{}.tmp", gettid(), index, attempt));
    file.temporary = path.str();
    error = writeFile(file.temporary, O_CREAT | O_EXCL, file.output->bytes);
  }
  return error;
}

/// Why the outputs cannot all be written as they are named; empty if they can.
std::string clash(llvm::ArrayRef<StagedFile> files, const driver::Result &result) {
  for (const StagedFile &file : files) {
    if (file.temporary.empty())
      continue;
    // A container is often edited in place, but source is never what the user means to overwrite.
    if (!result.inputIsBinary && llvm::sys::fs::equivalent(file.destination, result.input))
      return fmt::format("the output '{}' is the input file", file.output->path);
    for (const StagedFile *other = files.begin(); other != &file; ++other)
      if (other->destination == file.destination)
        return fmt::format("two outputs are both named '{}'", file.output->path);
  }
  return "";
}

std::string cannotWrite(const StagedFile &file, int error) {
  return fmt::format("cannot write '{}': {}", file.output->path, llvm::sys::StrError(error));
}

std::string writeAtomically(std::vector<StagedFile> &files, const driver::Result &result) {
  for (size_t index = 0; index < files.size(); ++index)
    if (int error = stage(files[index], index))
      return cannotWrite(files[index], error);
  if (std::string problem = clash(files, result); !problem.empty())
    return problem;
  for (const StagedFile &file : files)
    if (int error = file.temporary.empty() ? writeFile(file.destination, 0, file.output->bytes) : 0)
      return cannotWrite(file, error);
  for (StagedFile &file : files) {
    if (!file.temporary.empty() && rename(file.temporary.c_str(), file.destination.c_str()) != 0)
      return cannotWrite(file, errno);
    file.temporary.clear();
  }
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

std::string writeOutputFiles(driver::Result &result) {
  std::string printed;
  std::vector<StagedFile> files;
  for (const driver::Output &output : result.outputs) {
    if (output.path == "-" || output.path == "/dev/stdout")
      printed += output.bytes;
    else if (!output.path.empty())
      files.push_back({&output, output.path});
  }

  HeldInterrupts held;
  std::string problem = writeAtomically(files, result);
  if (problem.empty())
    return printed;
  for (const StagedFile &file : files)
    if (!file.temporary.empty())
      unlink(file.temporary.c_str());
  result.succeeded = false;
  result.messages += "hlslc: error: " + problem + "\n";
  return "";
}

} // namespace hlslc::cli
