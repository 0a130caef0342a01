#include "driver/os/streams.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Errno.h>

#include <filesystem>
#include <unistd.h>

namespace hlslc::driver {

namespace fs = llvm::sys::fs;

std::error_code writeAll(Stream stream, llvm::StringRef bytes) {
  while (!bytes.empty()) {
    ssize_t written = llvm::sys::RetryAfterSignal(-1, write, stream, bytes.data(), bytes.size());
    if (written < 0)
      return {errno, std::generic_category()};
    bytes = bytes.drop_front(written);
  }
  return {};
}

bool isTerminal(Stream stream) { return isatty(stream) != 0; }

std::optional<Stream> streamNamedBy(const std::string &path) {
  std::filesystem::path file = path;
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

bool isOpenOn(Stream stream, const std::string &path) {
  fs::file_status named, opened;
  return !fs::status(path, named) && !fs::status(stream, opened) && fs::equivalent(named, opened);
}

bool namesDevice(llvm::StringRef path) { return path.starts_with("/dev/"); }

} // namespace hlslc::driver
