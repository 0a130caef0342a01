// The compiler as a function. It writes no file, prints nothing, and may be called on many threads at once.
#pragma once

#include "frontend/lex/diagnostic.h"

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

namespace hlslc::lex {
class FileProvider;
}

namespace hlslc::driver {

class SharedWork;

struct Request {
  /// The command line, without the program's name.
  std::vector<std::string> arguments;
  /// The input's bytes. If absent, the file that `arguments` names is read.
  std::optional<llvm::StringRef> source;
  /// For `-link`: the paths of libraries, beside those that `arguments` names.
  std::vector<std::string> libraries;
  /// Supplies includes and every other file that is read; the disk if null.
  lex::FileProvider *files = nullptr;
  /// If not null, the compile shares work with the others that are given this.
  SharedWork *shared = nullptr;
  /// Gives the object with no `-Fo`, in place of the disassembly that the program would print.
  bool alwaysWantObject = false;
  /// Gives a container's reflection, root signature, hash and PDB unasked.
  bool wantAllParts = false;
  /// As in DXC's library, @FILE is a name and no response file, remarks are kept apart, and text may be wide.
  bool isDxcLibrary = false;
  /// Whether `-Zi` implies `-Qembed_debug` when nothing else would keep the debug information.
  bool embedsDebugInfo = true;
  /// The program was run under the name `dxc`, so --version has the form that builds expect of that.
  bool isNamedDxc = false;
  /// Messages go where colours can be shown, so they have them unless a flag says otherwise.
  bool prefersColor = false;
  /// The process is about to end, so freeing the compile's memory would be wasted time.
  bool skipCleanup = false;
};

enum class OutputKind : uint8_t {
  Object,
  Listing,
  Header,
  Preprocessed,
  Dependencies,
  Reflection,
  ReflectionJson,
  RootSignature,
  LayoutHeader,
  Hash,
  TimeTrace,
  /// What `-Fe` asks for.
  Messages,
  /// Help, layout reports and other text for people.
  Report,
  /// A file that one of the target's options asks for.
  TargetExtra,
  PrivateData,
  /// A PDB. With `wantAllParts`, its path is the name that the object knows it by.
  DebugFile,
  /// What `-list-outputs` asks for.
  OutputList,
};

struct Output {
  OutputKind kind;
  /// Where the command line says that it goes: "-" for standard output, and empty for nowhere.
  std::string path;
  std::string bytes;
};

/// What `-batch` or `-lsp` asks of the program.
struct BatchRequest {
  std::string file;
  unsigned jobs = 0;
  /// `-lsp`: the file, if there is one, only gives a language server its flags.
  bool servesEditor = false;
  /// The other flags, which every line of the file gets.
  std::vector<std::string> commonArguments;
  lex::MessageFormat format = lex::MessageFormat::Clang;
  std::string stateFile;
  bool rebuilds = false;
};

struct Result {
  bool succeeded = false;
  /// The system had no memory for the compile, and all else here is empty. The locks of `Request::files` may
  /// still be held.
  bool isOutOfMemory = false;
  /// The arguments were refused, and no input was read.
  bool hasBadArguments = false;
  std::vector<lex::Diagnostic> diagnostics;
  /// The same, ready to print, in the style that the flags ask for.
  std::string messages;
  lex::MessageStyle style;
  /// For DXC's library, the notes that are about the run and not about the source.
  std::string remarks;
  /// What `-encoding` asks of the text outputs, which are UTF-8 here.
  bool wantsWideText = false;
  /// After a failure, only those of the kinds Messages and Report.
  std::vector<Output> outputs;
  /// The name of the input.
  std::string input;
  bool inputIsBinary = false;
  /// The paths of the input, its includes and the response files.
  std::vector<std::string> sources;
  /// An earlier compile had the same text after preprocessing, and its results were copied.
  bool isCopy = false;
  /// The plugin that the target came from, if any.
  std::vector<std::string> plugins;
  /// If set, nothing was compiled, and the result is a failure for callers that run no batches.
  std::optional<BatchRequest> batch;

  const Output *find(OutputKind kind) const;
};

/// Runs on a thread and a stack of its own, so the caller's may be small.
Result compile(const Request &request);

/// For callers that are already on a stack of `CompileStackBytes`.
Result compileOnThisStack(const Request &request);

/// "hlslc 1.2.3"
llvm::StringRef versionText();

/// Programs take DXC's version 1.x as a promise of shader model 6.x.
constexpr unsigned DxcMinorVersion = 9;
/// "1.9 (hlslc 1.2.3)"
std::string dxcVersionText();

} // namespace hlslc::driver
