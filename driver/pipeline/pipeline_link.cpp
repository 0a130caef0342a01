// From the libraries that -link names to one module.
#include "driver/options/command_line.h"
#include "driver/pipeline/pipeline.h"
#include "ir/link/link.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlslc::driver {
namespace {

/// Gives nothing after an error.
std::optional<ir::LinkInput> readLibrary(Job &job, const std::string &path) {
  job.addSource(path);
  const lex::File *file = job.open(path);
  if (!file)
    return std::nullopt;
  llvm::Expected<std::string> text =
      job.options.target->editContainer({.step = ContainerStep::ReadIr, .container = file->bytes()});
  if (text)
    return ir::LinkInput{path, std::move(*text)};
  job.fail("cannot link '" + path + "': " + llvm::toString(text.takeError()));
  return std::nullopt;
}

} // namespace

bool Pipeline::link() {
  const TargetDescription &target = options.target->description();
  if (!target.has(Feature::Linking))
    return job.fail(target.fault("has no linker"));
  std::vector<std::string> paths = job.request.libraries;
  for (llvm::StringRef path : llvm::split(options.input, ';'))
    if (!path.empty())
      paths.push_back(path.str());
  if (paths.empty())
    return job.fail("-link needs the libraries to link");
  options.input = paths.front();
  job.result.hasBadArguments = !job.check(completeForSource(options));
  if (job.result.hasBadArguments)
    return false;
  const lex::LanguageOptions &language = options.source.language;
  if (!language.profile)
    return job.fail("-link makes a shader or a library, and no root signature");
  openSource();

  std::vector<ir::LinkInput> inputs;
  bool hasAll = true;
  for (const std::string &path : paths) {
    std::optional<ir::LinkInput> input = readLibrary(job, path);
    hasAll &= input.has_value();
    if (input)
      inputs.push_back(std::move(*input));
  }
  if (!hasAll || options.action == Action::ListDependencies)
    return hasAll;

  module.options = options.module;
  ir::link(inputs, {language.entryPoint, language.exports, options.lowering.exportShadersOnly}, module,
           pending);
  if (!finishStage("link", module))
    return false;
  if (llvm::Error error = applyRecordedFlags(module.options.targetOptions, job.targets, options))
    return job.fail("in the options that the libraries record: " + llvm::toString(std::move(error)));
  module.options.targetOptions.clear();
  for (const GivenFlag &flag : options.given)
    if (flag.isForBackEnd)
      llvm::append_range(module.options.targetOptions, flag.words);
  if (module.options.debugInfo)
    module.debug.commandLine = compileArguments(job.words, job.targets, options);
  return compileModule();
}

} // namespace hlslc::driver
