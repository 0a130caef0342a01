#include "driver/cli/output_files.h"

#include "driver/os/interrupts.h"
#include "driver/os/out_of_memory.h"
#include "driver/os/streams.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Threading.h>

#include <fmt/core.h>

#include <cstdlib>
#include <tuple>

namespace hlslc::cli {

namespace fs = llvm::sys::fs;

namespace {

/// An output that is written under a temporary name, beside its destination.
struct StagedFile {
  const driver::Output *output;
  std::string destination;
  bool isCurrent;
  std::string temporary;
};

std::error_code writeFile(const std::string &path, fs::CreationDisposition disposition,
                          llvm::StringRef bytes) {
  llvm::Expected<driver::Stream> file = fs::openNativeFileForWrite(path, disposition, fs::OF_None);
  if (!file)
    return llvm::errorToErrorCode(file.takeError());
  std::error_code writing = driver::writeAll(*file, bytes), closing = fs::closeFile(*file);
  return writing ? writing : closing;
}

std::string cannotWrite(const driver::Output &output, std::error_code error) {
  return fmt::format("cannot write '{}': {}", output.path, error.message());
}

std::error_code stage(StagedFile &file, size_t index) {
  // It keeps its last separator, since some paths on Windows take only one kind.
  std::string_view folder =
      llvm::StringRef(file.destination).drop_back(llvm::sys::path::filename(file.destination).size());
  for (unsigned attempt = 0;; ++attempt) {
    file.temporary = fmt::format("{}.hlslc-{}-{}-{}.tmp", folder, llvm::get_threadid(), index, attempt);
    std::error_code error = writeFile(file.temporary, fs::CD_CreateNew, file.output->bytes);
    if (error != std::errc::file_exists)
      return error;
  }
}

/// This and `place` return why they failed, or nothing.
std::string replaceAtomically(std::vector<StagedFile> &files) {
  StagedFile *failed = nullptr;
  std::error_code error;
  // Nothing may be allocated outside this while temporary files exist.
  bool hadMemory = driver::runWithinMemory([&] {
    for (size_t index = 0; index < files.size() && !error; ++index)
      error = stage(*(failed = &files[index]), index);
  });
  if (!hadMemory)
    error = std::make_error_code(std::errc::not_enough_memory);
  for (StagedFile &file : files) {
    if (!error) {
      error = fs::rename(file.temporary, file.destination);
      failed = &file;
    }
    if (error && !file.temporary.empty())
      std::ignore = fs::remove(file.temporary);
  }
  return error ? cannotWrite(*failed->output, error) : "";
}

/// The source of the run that `output`, whose file exists, would destroy; null if there is none.
const std::string *sourceAt(const driver::Output &output, const fs::file_status &file,
                            const driver::Result &result) {
  // A container is often edited in place.
  bool editsInput = result.inputIsBinary && output.kind == driver::OutputKind::Object;
  for (const std::string &source : result.sources)
    if (fs::file_status other;
        !(editsInput && source == result.input) && !fs::status(source, other) && fs::equivalent(other, file))
      return &source;
  return nullptr;
}

/// Whether two paths name one file, which need not exist yet.
bool isSamePath(llvm::StringRef first, llvm::StringRef second) {
  namespace path = llvm::sys::path;
  auto folder = [](llvm::StringRef file) {
    return path::has_parent_path(file) ? path::parent_path(file) : ".";
  };
  llvm::StringRef name = path::filename(first), other = path::filename(second);
  bool ignoresCase = path::is_style_windows(path::Style::native);
  return (ignoresCase ? name.equals_insensitive(other) : name == other) &&
         fs::equivalent(folder(first), folder(second));
}

/// The open stream that the output is for. The file behind one may be a log that others write too, so it is
/// never replaced.
std::optional<driver::Stream> streamOf(const driver::Output &output) {
  if (output.path == "-")
    return fs::getStdoutHandle();
  if (output.kind == driver::OutputKind::Messages)
    for (driver::Stream stream : {fs::getStderrHandle(), fs::getStdoutHandle()})
      if (driver::isOpenOn(stream, output.path))
        return stream;
  return driver::streamNamedBy(output.path);
}

bool holds(const std::string &path, const fs::file_status &status, llvm::StringRef bytes) {
  if (status.getSize() != bytes.size())
    return false;
  auto old = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  return old && (*old)->getBuffer() == bytes;
}

/// Adds a file to `files`, or writes to a device or a pipe, which cannot be replaced.
std::string place(const driver::Output &output, const driver::Result &result, Writing writing,
                  std::vector<StagedFile> &files) {
  llvm::SmallString<256> destination(output.path);
  bool isCurrent = false;
  if (fs::file_status status; !fs::status(output.path, status)) {
    if (!fs::is_regular_file(status)) {
      std::error_code error = writeFile(output.path, fs::CD_OpenExisting, output.bytes);
      return error ? cannotWrite(output, error) : "";
    }
    if (std::error_code error = fs::access(output.path, fs::AccessMode::Write))
      return cannotWrite(output, error);
    if (const std::string *source = sourceAt(output, status, result))
      return fmt::format("the output '{}' is the input file '{}'", output.path, *source);
    // A link stays, and the file that it names is replaced.
    if (fs::is_symlink_file(output.path))
      if (std::error_code error = fs::real_path(output.path, destination))
        return cannotWrite(output, error);
    isCurrent = writing == Writing::ForBatch && holds(output.path, status, output.bytes);
  } else if (writing == Writing::ForBatch && llvm::sys::path::has_parent_path(output.path)) {
    if (std::error_code error = fs::create_directories(llvm::sys::path::parent_path(output.path)))
      return cannotWrite(output, error);
  }
  if (llvm::any_of(files,
                   [&](const StagedFile &other) { return isSamePath(other.destination, destination); }))
    return fmt::format("two outputs are both named '{}'", output.path);
  files.push_back({&output, std::string(destination), isCurrent});
  return "";
}

} // namespace

void writeStandardError(llvm::StringRef text) { std::ignore = driver::writeAll(fs::getStderrHandle(), text); }

bool standardErrorTakesColor() {
  const char *refusal = std::getenv("NO_COLOR"), *terminal = std::getenv("TERM");
  return llvm::StringRef(refusal).empty() && llvm::StringRef(terminal) != "dumb" &&
         driver::isTerminal(fs::getStderrHandle());
}

bool writeStandardOutput(llvm::StringRef bytes) {
  std::error_code error = driver::writeAll(fs::getStdoutHandle(), bytes);
  if (error)
    writeStandardError("hlslc: error: cannot write to standard output: " + error.message() + "\n");
  return !error;
}

void exitOutOfMemory() {
  writeStandardError(driver::OutOfMemoryMessage);
  std::_Exit(EXIT_FAILURE);
}

std::string writeOutputFiles(driver::Result &result, Writing writing) {
  std::string printed;
  std::string problem;
  std::vector<StagedFile> files;
  for (const driver::Output &output : result.outputs) {
    if (output.path.empty() || !problem.empty())
      continue;
    std::optional<driver::Stream> stream = streamOf(output);
    if (stream == fs::getStdoutHandle())
      printed += output.bytes;
    else if (!stream)
      problem = place(output, result, writing, files);
    // The messages go to standard error in any case.
    else if (stream != fs::getStderrHandle() || output.kind != driver::OutputKind::Messages)
      if (std::error_code error = driver::writeAll(*stream, output.bytes))
        problem = cannotWrite(output, error);
  }
  std::erase_if(files, [](const StagedFile &file) { return file.isCurrent; });
  if (problem.empty())
    driver::runUninterrupted([&] { problem = replaceAtomically(files); });
  if (problem.empty())
    return printed;
  result.succeeded = false;
  result.diagnostics.push_back(lex::placelessError("output", problem));
  result.messages = lex::render(result.diagnostics, result.style);
  return "";
}

} // namespace hlslc::cli
