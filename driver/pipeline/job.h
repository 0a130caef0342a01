// What the parts of one run share.
#pragma once

#include "driver/compile.h"
#include "driver/options/options.h"
#include "driver/pipeline/text_outputs.h"
#include "driver/targets/target_registry.h"
#include "frontend/lex/files.h"

namespace hlslc::driver {

struct FrontEndCache;

struct Job {
  const Request &request;
  lex::FileProvider &files;
  Result &result;
  Meter &meter;
  /// Null unless it shares work with other compiles.
  FrontEndCache *cache = nullptr;
  /// The command line, with response files expanded.
  std::vector<std::string> words;
  TargetRegistry targets;
  Options options;
  const lex::File *input = nullptr;
  /// Under -recompile, the includes come from here.
  lex::FileProvider *recordedFiles = nullptr;
  /// The paths of the files that were read.
  std::vector<std::string> dependencies;
  TimeTrace trace;

  /// Reports an error that has no place in a file. Returns false, for the caller to return.
  bool fail(const llvm::Twine &message);
  /// Returns whether there was no error.
  bool check(llvm::Error error);
  void addOutput(OutputKind kind, std::string path, std::string bytes);
  /// Records a file of text that was read: a dependency, which no output may replace.
  void addSource(const std::string &path);
  /// Null after an error.
  const lex::File *open(llvm::StringRef path);
  /// Sets `options` from `words`.
  bool readOptions();
  /// Whether some flag names a file for the object, or for a form or part of it.
  bool namesCodeOutput() const;
};

/// Compiles HLSL or a `.hir` file, or links libraries. Like the functions below, it returns false after an
/// error.
bool runPipeline(Job &job);

/// Compiles the sources that the input holds, with the flags that it records and then those that were given.
bool recompile(Job &job);

/// The target whose containers start as `bytes` do, or with no bytes one that has containers at all. The
/// chosen target comes first. Null if there is none.
const Target *containerOwner(const Job &job, std::optional<llvm::StringRef> bytes);

/// Runs a command whose input is a container, or the code that one holds.
bool runContainerCommand(Job &job);

/// Applies the flags that edit a container or take parts from it, then adds `object` in each form asked for.
/// A header starts with `listing`, or with what the container's target says of it.
bool finishObject(Job &job, std::string object, llvm::StringRef entryPoint, std::string listing = "");

} // namespace hlslc::driver
