// -recompile: a compile whose sources and flags come from a PDB or a container.
#include "driver/options/command_line.h"
#include "driver/pipeline/job.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SaveAndRestore.h>

namespace hlslc::driver {

namespace {

/// The files may have been named on Windows, and found there in any letter case.
class RecordedFiles final : public lex::MemoryFiles {
public:
  const lex::File *record(llvm::StringRef name, llvm::StringRef text) {
    // DXC lists a file once for each way in which its path was spelt.
    std::string path = portable(name);
    return llvm::is_contained(paths, path) ? open(path) : add(paths.emplace_back(path), text);
  }

  std::vector<std::string> matchesIgnoringCase(llvm::StringRef path) override {
    std::string wanted = portable(path);
    auto found =
        llvm::find_if(paths, [&](llvm::StringRef known) { return known.equals_insensitive(wanted); });
    return found == paths.end() ? std::vector<std::string>() : std::vector{*found};
  }

  static std::string withSlashes(llvm::StringRef name) {
    return llvm::sys::path::convert_to_slash(name, llvm::sys::path::Style::windows);
  }

private:
  static std::string portable(llvm::StringRef name) {
    llvm::SmallString<128> path(withSlashes(name));
    llvm::sys::path::remove_dots(path, /*remove_dot_dot=*/true);
    return std::string(path);
  }

  std::vector<std::string> paths;
};

llvm::StringRef takeString(llvm::StringRef &strings) {
  auto [first, rest] = strings.split('\0');
  strings = rest;
  return first;
}

/// Puts the recorded flags before the given ones. Nothing that the input says makes the compiler write a
/// file, read one or load a plugin.
bool adoptFlags(Job &job, llvm::ArrayRef<std::string> recorded) {
  const Options given = job.options;
  std::vector<std::string> words = compileArguments(recorded, job.targets, job.options);
  // That is how a full PDB is made from one that holds only the sources.
  if (given.has("Zi"))
    llvm::erase(words, "-Zs");
  if (auto name = llvm::find(words, "-Fd"); given.has("Fd") && words.end() - name > 1)
    words.erase(name, name + 2);
  for (const GivenFlag &flag : given.given)
    if (flag.name == "W")
      words.push_back(llvm::join(flag.words, ""));
    else if (flag.name != "recompile")
      llvm::append_range(words, flag.words);
  job.words = std::move(words);
  if (!job.readOptions()) {
    job.result.diagnostics.back().notes.push_back({"in the flags that '" + given.input + "' records"});
    job.options = given;
    return false;
  }
  job.options.paths = given.paths;
  job.options.dependencyTarget = given.dependencyTarget;
  return true;
}

} // namespace

bool recompile(Job &job) {
  if (job.options.action == Action::DumpBinary || job.options.action == Action::Restore ||
      job.options.action == Action::Assemble)
    return job.fail("-recompile cannot be used together with -dumpbin, -restore or -assemble");
  const Target *owner = containerOwner(job, std::nullopt);
  if (!owner)
    return job.fail("no target reads '" + job.options.input + "'");
  llvm::Expected<std::string> extracted = owner->editContainer(
      {.step = ContainerStep::Extract, .container = job.input->bytes(), .parts = {ContainerPart::Sources}});
  if (!extracted)
    return job.fail(job.options.input + ": " + llvm::toString(extracted.takeError()));

  llvm::StringRef strings = *extracted;
  std::vector<std::string> recorded;
  for (llvm::StringRef word = takeString(strings); !word.empty(); word = takeString(strings))
    recorded.emplace_back(word);
  if (llvm::is_contained(recorded, "-link"))
    return job.fail("'" + job.options.input +
                    "' comes from a link; recompile its libraries, and link them again");
  if (!adoptFlags(job, recorded))
    return false;
  RecordedFiles files;
  job.options.input = RecordedFiles::withSlashes(takeString(strings));
  job.input = files.record(job.options.input, takeString(strings));
  while (!strings.empty()) {
    llvm::StringRef name = takeString(strings);
    files.record(name, takeString(strings));
  }
  llvm::SaveAndRestore<lex::FileProvider *> includes(job.recordedFiles, &files);
  return runPipeline(job);
}

} // namespace hlslc::driver
