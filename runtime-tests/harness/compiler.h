// The compiler under test, and the other programs that a test runs.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallString.h>

#include <string>
#include <vector>

namespace hlslc::runtime {

struct Compiled {
  bool succeeded = false;
  std::string messages;
  std::string code;
  /// Given by a compiler that has `hasExtras()`, if the flags hold `-Fc`.
  std::string listing;
  /// Given if the flags end with `-reflect-json -`.
  std::string reflection;
};

class Compiler {
public:
  virtual ~Compiler() = default;
  /// `path` names the source in messages, and its folder is searched for includes.
  virtual Compiled compile(llvm::StringRef path, llvm::StringRef source, std::vector<std::string> flags) = 0;
  /// `libraries` are the bytes of containers.
  virtual Compiled link(llvm::ArrayRef<std::string> libraries, std::vector<std::string> flags) {
    return {false, "this compiler cannot link"};
  }
  /// Whether it is this project's library, whose messages, listings and `.hir` files are checked too.
  virtual bool hasExtras() const { return false; }
};

/// Any program that takes DXC's flags.
class OutsideCompiler : public Compiler {
public:
  /// `lastFlags` follow those of every compile.
  explicit OutsideCompiler(std::string program, std::vector<std::string> lastFlags = {})
      : program(std::move(program)), lastFlags(std::move(lastFlags)) {}
  Compiled compile(llvm::StringRef path, llvm::StringRef source, std::vector<std::string> flags) override;
  Compiled link(llvm::ArrayRef<std::string> libraries, std::vector<std::string> flags) override;

private:
  std::string program;
  std::vector<std::string> lastFlags;
};

/// A file that is removed with this object.
class TemporaryFile {
public:
  explicit TemporaryFile(llvm::StringRef contents = {}, llvm::StringRef extension = "bin");
  TemporaryFile(const TemporaryFile &) = delete;
  ~TemporaryFile();

  std::string path() const { return name.str().str(); }
  std::string read() const;

private:
  llvm::SmallString<128> name;
};

struct ProgramResult {
  bool succeeded = false;
  /// What it printed, or why it could not be run.
  std::string output;
};

/// Looks `program` up in PATH unless it holds a slash.
ProgramResult runProgram(llvm::StringRef program, llvm::ArrayRef<std::string> arguments);

} // namespace hlslc::runtime
