#include "driver/os/streams.h"

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/WindowsError.h>

#include <windows.h>

namespace hlslc::driver {

namespace fs = llvm::sys::fs;

/// Pipes and consoles refuse a very large write.
constexpr size_t MaxWrite = 16 << 10;

/// A console would show UTF-8 in its own code page.
static std::error_code writeToConsole(Stream console, std::wstring_view text) {
  for (DWORD written = 0; !text.empty(); text.remove_prefix(written))
    if (!WriteConsoleW(console, text.data(), std::min(text.size(), MaxWrite), &written, nullptr))
      return llvm::mapLastWindowsError();
  return {};
}

std::error_code writeAll(Stream stream, llvm::StringRef bytes) {
  DWORD mode = 0;
  if (std::wstring text; GetConsoleMode(stream, &mode) && llvm::ConvertUTF8toWide(bytes, text))
    return writeToConsole(stream, text);
  for (DWORD written = 0; !bytes.empty(); bytes = bytes.drop_front(written))
    if (!WriteFile(stream, bytes.data(), std::min(bytes.size(), MaxWrite), &written, nullptr))
      return llvm::mapLastWindowsError();
  return {};
}

bool isTerminal(Stream stream) {
  DWORD mode = 0;
  return GetConsoleMode(stream, &mode) && SetConsoleMode(stream, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

std::optional<Stream> streamNamedBy(const std::string &path) {
  if (path == "/dev/stdout")
    return fs::getStdoutHandle();
  if (path == "/dev/stderr")
    return fs::getStderrHandle();
  return std::nullopt;
}

bool isOpenOn(Stream stream, const std::string &path) {
  // Devices and pipes all have one identity.
  fs::file_status named, opened;
  return !fs::status(path, named) && fs::is_regular_file(named) && !fs::status(stream, opened) &&
         fs::equivalent(named, opened);
}

bool namesDevice(llvm::StringRef path) {
  return path.equals_insensitive("nul") || path.equals_insensitive("con") || path.starts_with(R"(\\.\)") ||
         path.starts_with("/dev/");
}

} // namespace hlslc::driver
