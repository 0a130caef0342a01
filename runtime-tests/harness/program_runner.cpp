#include "runtime-tests/harness/program_runner.h"

#include "runtime-tests/harness/served_process.h"
#include "runtime-tests/runner/job_json.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>

#include <deque>

namespace hlslc::runtime {
namespace {

std::vector<std::string> servingCommand(std::vector<std::string> command) {
  command.emplace_back("--serve");
  return command;
}

class ProgramRunner : public Runner {
public:
  explicit ProgramRunner(RunnerProgram program) : program(std::move(program)) {}

  llvm::StringRef target() const override { return program.target; }
  std::vector<std::string> compilerFlags() const override { return program.compilerFlags; }
  bool isOutside() const override { return true; }

protected:
  const RunnerProgram program;
};

class OneJobRunner final : public ProgramRunner {
public:
  using ProgramRunner::ProgramRunner;

  llvm::Error run(Job &job) override {
    if (!job.runs)
      return llvm::Error::success();
    if (const llvm::StringRef missing = missingFor(job); !missing.empty())
      return lack("a runner for one job takes no " + missing);
    const TemporaryFile code(job.shaders.front().code);
    std::deque<TemporaryFile> files;
    std::vector<std::string> arguments(program.command.begin() + 1, program.command.end());
    arguments.push_back(code.path());
    for (const Resource &resource : job.resources)
      arguments.push_back(resource.slot.name() + "=" +
                          files.emplace_back(llvm::toStringRef(resource.bytes)).path());
    if (const ProgramResult result = runProgram(program.command.front(), arguments); !result.succeeded)
      return failure("the runner failed:\n" + result.output);

    for (auto [resource, file] : llvm::zip(job.resources, files)) {
      const std::string bytes = file.read();
      if (bytes.size() != resource.bytes.size())
        return failure("the runner changed the size of " + resource.slot.name());
      llvm::copy(bytes, resource.bytes.begin());
    }
    return llvm::Error::success();
  }

private:
  static llvm::StringRef missingFor(const Job &job) {
    if (!job.isCompute())
      return "draws or rays";
    if (job.groups != Extent{1, 1, 1})
      return "more than one thread group";
    for (const Resource &resource : job.resources) {
      if (!llvm::is_contained({SlotKind::ConstantBuffer, SlotKind::ShaderResource, SlotKind::Unordered},
                              resource.slot.kind) ||
          resource.mipOffset(resource.mips) > resource.format.texelBytes() || !resource.scene.empty())
        return "resources but buffers";
      if (resource.counter != 0 || !resource.addresses.empty())
        return "counters or device addresses";
    }
    return "";
  }
};

class ServingRunner final : public ProgramRunner {
public:
  using ProgramRunner::ProgramRunner;

  bool wantsReflection() const override { return true; }

  llvm::Error run(Job &job) override {
    if (job.shaders.front().stage >= Stage::RayGeneration ||
        llvm::any_of(job.resources, [](const Resource &resource) {
          return !resource.scene.empty() || !resource.addresses.empty();
        }))
      return lack("no runner is sent rays or device addresses");
    llvm::Expected<llvm::json::Object> request = writeJob(job);
    if (!request)
      return request.takeError();
    if (!process)
      process.emplace(servingCommand(program.command)).receive();
    process->send(std::move(*request));
    const std::optional<llvm::json::Object> answer = process->receive();
    if (!answer) {
      const std::string complaints = process->complaints();
      process.reset();
      return failure("the runner ended without an answer:\n" + complaints);
    }
    if (const std::optional<llvm::StringRef> error = answer->getString("error"))
      return failure("the runner failed:\n" + *error);
    if (const std::optional<llvm::StringRef> missing = answer->getString("lacks"))
      return lack("the runner lacks " + *missing);
    return job.runs ? readResults(*answer, job) : llvm::Error::success();
  }

private:
  std::optional<ServedProcess> process;
};

} // namespace

Lacks lacksOf(const CommandLine &options, std::vector<std::string> names) {
  llvm::append_range(names, options.all("--lacks"));
  Lacks lacks;
  for (const std::string &name : names) {
    bool *field = llvm::StringSwitch<bool *>(name)
                      .Case("16-bit", &lacks.types16)
                      .Case("64-bit", &lacks.types64)
                      .Case("waves", &lacks.waves)
                      .Case("resource-arrays", &lacks.resourceArrays)
                      .Default(nullptr);
    if (!field)
      options.fail("a runner can lack 16-bit, 64-bit, waves and resource-arrays, but not '" + name + "'");
    *field = true;
  }
  return lacks;
}

RunnerProgram RunnerProgram::from(const CommandLine &options, llvm::ArrayRef<std::string> flags) {
  if (options.all("--target").size() != 1)
    options.fail("--runner needs one --target");
  const llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName(options.text("--runner"));
  if (!path || !llvm::sys::fs::can_execute(*path))
    options.fail("cannot find the program '" + options.text("--runner") + "'");
  RunnerProgram program{.target = options.text("--target"), .command = {*path}};
  llvm::append_range(program.command, options.all("--runner-arg"));

  const llvm::json::Object greeting =
      ServedProcess(servingCommand(program.command)).receive().value_or(llvm::json::Object());
  program.serves = greeting.get("protocol") != nullptr;
  if (program.serves && greeting.getInteger("protocol") != ProtocolVersion)
    options.fail("the runner has another protocol than " + std::to_string(ProtocolVersion));
  if (program.serves && greeting.getString("error"))
    options.fail("the runner cannot work: " + greeting.getString("error")->str());
  program.lacks = lacksOf(options, stringsIn(greeting, "lacks"));
  program.compilerFlags = {"-target", program.target};
  llvm::append_range(program.compilerFlags, stringsIn(greeting, "flags"));
  llvm::append_range(program.compilerFlags, flags);
  return program;
}

std::unique_ptr<Runner> RunnerProgram::createRunner() const {
  if (serves)
    return std::make_unique<ServingRunner>(*this);
  return std::make_unique<OneJobRunner>(*this);
}

} // namespace hlslc::runtime
