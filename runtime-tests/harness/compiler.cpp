#include "runtime-tests/harness/compiler.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/raw_ostream.h>

#include <deque>

namespace hlslc::runtime {

TemporaryFile::TemporaryFile(llvm::StringRef contents, llvm::StringRef extension) {
  int descriptor = -1;
  if (std::error_code error = llvm::sys::fs::createTemporaryFile("hlslc-test", extension, descriptor, name))
    llvm::reportFatalUsageError("cannot make a temporary file: " + llvm::Twine(error.message()));
  llvm::raw_fd_ostream(descriptor, /*shouldClose=*/true) << contents;
}

TemporaryFile::~TemporaryFile() { llvm::sys::fs::remove(name); }

std::string TemporaryFile::read() const {
  const auto buffer = llvm::MemoryBuffer::getFile(name);
  return buffer ? (*buffer)->getBuffer().str() : "";
}

ProgramResult runProgram(llvm::StringRef program, llvm::ArrayRef<std::string> arguments) {
  const llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName(program);
  if (!path)
    return {false, "cannot find the program '" + program.str() + "'"};
  std::vector<llvm::StringRef> words{*path};
  llvm::append_range(words, arguments);
  const TemporaryFile log;
  const std::string logPath = log.path();
  std::string error;
  const int status =
      llvm::sys::ExecuteAndWait(*path, words, std::nullopt, {"", logPath, logPath}, 0, 0, &error);
  return {status == 0, log.read() + error};
}

Compiled OutsideCompiler::compile(llvm::StringRef path, llvm::StringRef source,
                                  std::vector<std::string> flags) {
  const TemporaryFile input(source, "hlsl"), output, reflection;
  if (flags.size() >= 2 && flags[flags.size() - 2] == "-reflect-json")
    flags.back() = reflection.path();
  llvm::append_range(flags, lastFlags);
  if (llvm::sys::path::has_parent_path(path))
    flags.insert(flags.end(), {"-I", llvm::sys::path::parent_path(path).str()});
  flags.insert(flags.end(), {"-Fo", output.path(), input.path()});
  ProgramResult result = runProgram(program, flags);
  return {result.succeeded, std::move(result.output), output.read(), "", reflection.read()};
}

Compiled OutsideCompiler::link(llvm::ArrayRef<std::string> libraries, std::vector<std::string> flags) {
  std::deque<TemporaryFile> inputs;
  std::string paths;
  for (const std::string &library : libraries)
    paths += (paths.empty() ? "" : ";") + inputs.emplace_back(library).path();
  const TemporaryFile output;
  flags.insert(flags.end(), {"-link", "-Fo", output.path(), paths});
  ProgramResult result = runProgram(program, flags);
  return {result.succeeded, std::move(result.output), output.read()};
}

} // namespace hlslc::runtime
