// From a .hir file to a module, and to the options that the file recorded.
#include "driver/options/command_line.h"
#include "driver/pipeline/pipeline.h"
#include "ir/text/text.h"
#include "ir/verify/verify.h"

#include <llvm/Support/SaveAndRestore.h>

namespace hlslc::driver {

bool Pipeline::compileIr() {
  if (options.action == Action::Preprocess || !options.layoutDiff.empty())
    return job.fail("-P and -layout-diff need HLSL source, and '" + options.input + "' is IR");
  openSource();
  diagnostics().beginStage("ir");
  if (!job.input->problem().empty())
    return job.fail("cannot read '" + options.input + "': " + job.input->problem());
  if (std::optional<ir::ParseError> error = ir::parseModule(job.input->text(), module)) {
    diagnostics().error(source->locationAt({options.input, error->line, error->column}), error->message);
    return false;
  }
  job.trace.finished("read IR");
  // The file may have been edited, so it is verified in every build.
  if (!ir::verifyModule(module, pending))
    pending.note({}, "'" + options.input + "' does not hold valid IR");
  job.trace.finished("verify");
  return forward(module) && adoptRecordedOptions() && checkFlagsAgainstIr() &&
         (options.action == Action::ListDependencies || compileModule());
}

bool Pipeline::adoptRecordedOptions() {
  const ir::ModuleOptions &recorded = module.options;
  if (options.targetName.empty() && !recorded.target.empty()) {
    auto reparsed = parseCommandLine(job.words, job.targets, recorded.target);
    if (!reparsed)
      return job.check(reparsed.takeError());
    reparsed->input = options.input;
    options = std::move(*reparsed);
    givenRequest = options.request;
  }

  const TargetDescription &target = options.target->description();
  if (target.name != recorded.target && !recorded.ruleSet.empty() &&
      target.defaultRuleSet != recorded.ruleSet && requestedRuleSet(options).empty())
    diagnostics().warning({"ir-layout"}, {},
                          "'" + options.input + "' was made for " + recorded.target + " and keeps its '" +
                              recorded.ruleSet + "' layout; the default of " + target.name + " is '" +
                              target.defaultRuleSet + "'");
  // Another plugin's options mean nothing here, but those of the built-in targets are always understood.
  bool understood = target.name == recorded.target || job.targets.isBuiltIn(recorded.target);
  // The object keeps the name of its PDB, but only this command line says what is written.
  llvm::SaveAndRestore given(options.paths.debugFile);
  if (understood)
    if (llvm::Error error = applyRecordedFlags(recorded.targetOptions, job.targets, options))
      return job.fail("in the options that '" + options.input +
                      "' records: " + llvm::toString(std::move(error)));
  return true;
}

bool Pipeline::checkFlagsAgainstIr() {
  const ir::ModuleOptions &recorded = module.options;
  llvm::StringRef ruleSet = requestedRuleSet(options);
  if (!ruleSet.empty() && ruleSet != recorded.ruleSet)
    return job.fail("'" + options.input + "' has the '" + recorded.ruleSet + "' layout; to get '" + ruleSet +
                    "', compile the source again");
  if (!options.profile.empty()) {
    Options asked = options;
    if (!job.check(completeForSource(asked)))
      return false;
    if (asked.module.stage != recorded.stage || asked.module.shaderModelMinor != recorded.shaderModelMinor ||
        asked.module.isForLinking != recorded.isForLinking)
      return job.fail("'" + options.input + "' was not made for the profile '" + options.profile + "'");
  }
  auto isEntry = [&](const ir::EntryPoint &entry) {
    return entry.name == options.source.language.entryPoint;
  };
  if (!options.source.language.entryPoint.empty() && recorded.stage != ir::Stage::Library &&
      llvm::none_of(module.entryPoints, isEntry))
    return job.fail("'" + options.input + "' has no entry point '" + options.source.language.entryPoint +
                    "'");
  for (const GivenFlag &flag : options.given)
    if (flag.isForFrontEnd && flag.name != "E")
      diagnostics().warning({"unused-command-line-argument"}, {},
                            "-" + flag.name + " acts on source; '" + options.input +
                                "' stays as it was made");
  return !diagnostics().hasErrors();
}

} // namespace hlslc::driver
