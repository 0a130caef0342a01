#include "runtime-tests/harness/check.h"

#include "runtime-tests/harness/linking.h"
#include "runtime-tests/harness/runners.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/Regex.h>

#include <map>

namespace hlslc::runtime {
namespace {

using llvm::StringRef;
using Flags = std::vector<std::string>;

constexpr size_t MaxDifferencesShown = 8;

/// What follows `prefix` in the last flag that starts with it, or the word after that flag.
std::optional<StringRef> flagValue(llvm::ArrayRef<std::string> flags, StringRef prefix) {
  for (size_t index = flags.size(); index-- > 0;)
    if (StringRef flag = flags[index]; flag.consume_front(prefix))
      return flag.empty() && index + 1 < flags.size() ? flags[index + 1] : flag;
  return std::nullopt;
}

Flags operator+(Flags flags, const Flags &more) {
  llvm::append_range(flags, more);
  return flags;
}

std::optional<Stage> stageOf(StringRef profile) {
  return llvm::StringSwitch<std::optional<Stage>>(profile.split('_').first)
      .Case("cs", Stage::Compute)
      .Case("vs", Stage::Vertex)
      .Case("hs", Stage::Hull)
      .Case("ds", Stage::Domain)
      .Case("gs", Stage::Geometry)
      .Case("ps", Stage::Pixel)
      .Case("as", Stage::Amplification)
      .Case("ms", Stage::Mesh)
      .Default(std::nullopt);
}

bool isMessageOf(StringRef line, const ExpectedDiagnostic &expected) {
  auto [place, text] = line.split(expected.isError ? "error: " : "warning: ");
  return !text.empty() && text.contains(expected.text) &&
         (expected.line == 0 || place.contains(fmt::format(".hlsl:{}:", expected.line)));
}

std::string checkMessages(const Case &test, StringRef messages) {
  // Quoted source lines hold no directives, so they cannot pass for messages.
  const auto lines = llvm::split(messages, '\n');
  for (const ExpectedDiagnostic &expected : test.diagnostics)
    if (llvm::none_of(lines, [&](StringRef line) { return isMessageOf(line, expected); }))
      return fmt::format("line {}: no {} says '{}'; the messages were:\n{}", expected.line,
                         expected.isError ? "error" : "warning", expected.text, messages.str());
  for (StringRef line : lines)
    if (line.contains(" error: ") &&
        llvm::none_of(test.diagnostics, [&](const auto &expected) { return isMessageOf(line, expected); }))
      return "unexpected " + line.str();
  return "";
}

std::string checkListing(const Case &test, StringRef target, StringRef listing) {
  for (const ExpectedText &expected : test.texts)
    if (expected.target == target && listing.contains(expected.text) != expected.present)
      return fmt::format("the disassembly {} '{}'", expected.present ? "lacks" : "holds", expected.text);
  return "";
}

/// One case at one optimisation level.
class Attempt {
public:
  Attempt(const Case &test, StringRef path, Compilers compilers, Runner &runner, const Validators &validators,
          Flags level)
      : test(test), path(path), compilers(compilers), runner(runner), validators(validators),
        level(std::move(level)), job(test.job) {}

  std::string run(bool checksText) {
    for (const EntryPoint &entry : entryPointsOf(test))
      if (std::string fault = compile(entry); !fault.empty())
        return fault;
    if (test.expectsError() && !refused)
      return "it compiled, but should have been refused";
    if (checksText && hasAllExtras)
      for (const std::string &fault :
           {checkMessages(test, messages), checkListing(test, runner.target(), listing)})
        if (!fault.empty())
          return fault;
    if (test.validatesOnly && couldRun())
      return "it only 'validates', but this target's runner can run it: give it values to expect";
    job.runs = !test.results.empty() && (job.graphInputs.empty() || runner.runsGraphs());
    return (job.runs || runner.isOutside()) && !refused && runner.executes() ? execute() : "";
  }

private:
  std::string compile(const EntryPoint &entry) {
    const bool isOutside = compilers.outside &&
                           (test.outsideStages.empty() || llvm::is_contained(test.outsideStages, entry.name));
    Compiler &compiler = isOutside ? *compilers.outside : compilers.own;
    const Flags flags = flagsFor(test, entry, runner, isOutside) + level;
    // The shaders of one library share a compile.
    auto [found, isNew] = outputs.try_emplace({isOutside, flags});
    if (std::string fault = isNew ? compile(compiler, flags, found->second) : ""; !fault.empty())
      return fault;
    const std::optional<Stage> stage = entry.rayStage ? entry.rayStage : stageOf(entry.profile);
    if (!stage && !test.results.empty())
      return "the case expects values, but no directive says which of the library's shaders to run";
    job.shaders.push_back(
        {stage.value_or(Stage::Compute), entry.name, found->second.code, found->second.reflection});
    return "";
  }

  std::string compile(Compiler &compiler, const Flags &flags, Compiled &compiled) {
    hasAllExtras &= compiler.hasExtras();
    const bool wantsListing = compiler.hasExtras() && !test.texts.empty();
    compiled = compiler.compile(path, test.source,
                                flags + (wantsListing ? Flags{"-Fc", "-"} : Flags()) +
                                    (runner.wantsReflection() ? Flags{"-reflect-json", "-"} : Flags()));
    messages += compiled.messages;
    listing += compiled.listing;
    if (!compiled.succeeded) {
      refused = true;
      if (std::string missing = lackIn(compiled.messages, runner); !missing.empty() && !expects(missing))
        return missing;
      return test.expectsError() ? "" : "it does not compile:\n" + compiled.messages;
    }
    if (std::string complaint = validate(validators, runner.target(), compiled.code, flags);
        !complaint.empty())
      return complaint;
    return compiler.hasExtras() ? checkThroughIr(compiler, flags, compiled.code) : "";
  }

  /// A case for this target alone may be about what it lacks.
  bool expects(StringRef message) const {
    return test.expectsError() &&
           (llvm::is_contained(test.targets, runner.target()) ||
            llvm::any_of(test.diagnostics, [&](const auto &known) { return message.contains(known.text); }));
  }

  std::string checkThroughIr(Compiler &compiler, const Flags &flags, const std::string &code) {
    Compiled result = compiler.compile(path, test.source, flags + Flags{"-emit-ir"});
    // The file records the target's options, but not where the target is.
    Flags target{"-target", runner.target().str()};
    if (const std::optional<StringRef> plugin = flagValue(flags, "-load-plugin"))
      target = target + Flags{"-load-plugin", plugin->str()};
    if (result.succeeded)
      result = compiler.compile("case.hir", result.code, target);
    if (!result.succeeded)
      return "it does not compile through .hir:\n" + result.messages;
    return result.code == code ? "" : "compiling through .hir gives other bytes";
  }

  /// Of a library, only the shaders of rays can run.
  bool couldRun() const {
    if (!stageOf(entryPointsOf(test).front().profile) &&
        !llvm::Regex(R"(shader\("(raygeneration|miss|closesthit|anyhit|intersection|callable))")
             .match(test.source))
      return false;
    return !refused && runner.executes() && !runner.isOutside() && runner.lacks(job).empty();
  }

  std::string execute() {
    if (const std::string missing = runner.lacks(job); !missing.empty())
      return (SkipPrefix + "the driver lacks " + missing).str();
    if (llvm::Error error = runner.run(job))
      return llvm::toString(std::move(error));
    std::vector<std::string> differences = compareResults(test, job);
    if (const size_t count = differences.size(); count > MaxDifferencesShown) {
      differences.resize(MaxDifferencesShown);
      differences.push_back(fmt::format("and {} more", count - MaxDifferencesShown));
    }
    return llvm::join(differences, "\n");
  }

  const Case &test;
  const StringRef path;
  const Compilers compilers;
  Runner &runner;
  const Validators &validators;
  const Flags level;

  Job job;
  /// By whether the outside compiler made it, and by its flags.
  std::map<std::pair<bool, Flags>, Compiled> outputs;
  std::string messages, listing;
  bool refused = false;
  bool hasAllExtras = true;
};

} // namespace

bool appliesTo(const Case &test, StringRef target) {
  return test.appliesTo(target) && hasProfile(target, entryPointsOf(test).front().profile);
}

std::string lackIn(StringRef messages, const Runner &runner) {
  if (!runner.isOutside())
    return "";
  // With no line, such an error is about a plugin that misbehaves, unless it refuses the profile itself.
  const std::string subject = "the target '" + runner.target().str() + "' ";
  const llvm::Regex atLine("^.*:[0-9]+:[0-9]+: error: (.*" + llvm::Regex::escape(subject) + ".*)");
  const llvm::Regex ofProfile("error: (" + llvm::Regex::escape(subject) + "(makes no lib|has no cont).*)");
  llvm::SmallVector<StringRef> parts;
  for (StringRef line : llvm::split(messages, '\n'))
    if (atLine.match(line, &parts) || ofProfile.match(line, &parts))
      return (LackPrefix + parts[1]).str();
  return "";
}

std::vector<EntryPoint> entryPointsOf(const Case &test) {
  if (!test.stages.empty())
    return test.stages;
  return {{flagValue(test.flags, "-T").value_or("cs_6_0").str(),
           flagValue(test.flags, "-E").value_or("main").str()}};
}

Flags flagsFor(const Case &test, const EntryPoint &entry, const Runner &runner, bool isOutside) {
  Flags flags = runner.compilerFlags() + test.flags;
  if (!test.stages.empty() && !entry.rayStage)
    flags = flags + Flags{"-E", entry.name};
  if (!flagValue(flags, "-T"))
    flags = flags + Flags{"-T", entry.profile};
  if (runner.target() != "spirv" && !runner.isOutside())
    return flags;
  // One set of inputs then serves every target.
  if (llvm::none_of(flags,
                    [](StringRef flag) { return flag.starts_with("-layout=") || flag.ends_with("-layout"); }))
    flags.push_back(isOutside && runner.target() == "spirv" ? "-fvk-use-dx-layout" : "-layout=dx");
  if (runner.target() == "spirv" && !flagValue(flags, "-fspv-target-env="))
    flags.push_back("-fspv-target-env=vulkan1.3");
  return flags;
}

std::string validate(const Validators &validators, StringRef target, StringRef code,
                     llvm::ArrayRef<std::string> flags) {
  const std::string &program = target == "spirv" ? validators.spirv : validators.dxil;
  if (program.empty() || (target != "spirv" && target != "dxil") ||
      flagValue(flags, "-T").value_or("").starts_with("rootsig") || flagValue(flags, "-T") == "lib_6_x")
    return "";
  const TemporaryFile file(code);
  Flags arguments{file.path()};
  if (target == "spirv") {
    const StringRef environment = flagValue(flags, "-fspv-target-env=").value_or("vulkan1.0");
    arguments = arguments + Flags{"--target-env", environment.str(), "--relax-block-layout"};
    if (llvm::any_of(flags, [](StringRef flag) {
          return flag.contains("layout") && (flag.contains("dx") || flag.contains("scalar"));
        }))
      arguments.push_back("--scalar-block-layout");
  }
  const ProgramResult result = runProgram(program, arguments);
  // An old validator does not know what was added to SPIR-V after it.
  if (!result.succeeded &&
      llvm::Regex(
          "Invalid (opcode|[a-zA-Z -]+ operand): [0-9]{4}|extensions: SPV_NV_compute_shader_derivatives")
          .match(result.output))
    return (SkipPrefix + "the validator does not know all that the output uses: " +
            StringRef(result.output).split('\n').first)
        .str();
  return result.succeeded ? "" : "the output is not valid:\n" + result.output;
}

static std::string checkLevels(const Case &test, StringRef path, Compilers compilers, Runner &runner,
                               const Validators &validators) {
  if (flagValue(test.flags, "-O") || test.expectsError())
    return Attempt(test, path, compilers, runner, validators, {}).run(true);
  for (const std::string level : {"-O3", "-Od"})
    if (std::string fault = Attempt(test, path, compilers, runner, validators, {level}).run(level == "-O3");
        !fault.empty())
      return fault.starts_with(SkipPrefix) || fault.starts_with(LackPrefix) ? fault
                                                                            : "at " + level + ": " + fault;
  return "";
}

std::string checkCase(const Case &test, StringRef path, Compilers compilers, Runner &runner,
                      const Validators &validators) {
  if (test.libraryCount == 0)
    return checkLevels(test, path, compilers, runner, validators);
  // An outside compiler links, and makes the even libraries and then the odd ones.
  for (unsigned parity = 0; parity < (compilers.outside ? 2u : 1u); ++parity) {
    LinkingCompiler linking(test, compilers.outside ? *compilers.outside : compilers.own, compilers.own,
                            parity);
    linking.validate = [&](StringRef library) { return validate(validators, runner.target(), library, {}); };
    if (std::string fault = checkLevels(test, path, {linking, nullptr}, runner, validators); !fault.empty())
      return compilers.outside ? fmt::format("with the other's library {}: {}", parity, fault) : fault;
  }
  return "";
}

} // namespace hlslc::runtime
