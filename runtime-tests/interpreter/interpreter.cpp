#include "runtime-tests/interpreter/interpreter.h"

#include "runtime-tests/interpreter/debugger.h"
#include "runtime-tests/interpreter/stages/stages.h"

#include <llvm/ADT/STLExtras.h>

#include <deque>

namespace hlslc::runtime {
namespace {

using namespace interpreter;

class Interpreter : public Runner {
public:
  explicit Interpreter(StopHandler onStop = nullptr) : onStop(std::move(onStop)) {}

  llvm::StringRef target() const override { return "dxil"; }
  std::vector<std::string> compilerFlags() const override { return {}; }

  bool runsGraphs() const override { return true; }

  std::string lacks(const Job &job) const override {
    for (const Shader &shader : job.shaders) {
      // A program that cannot be read fails its run.
      const std::optional<dxil::Program> program = llvm::expectedToOptional(dxil::readProgram(shader.code));
      if (program && llvm::any_of(program->module->functions, [](const dxil::Function *function) {
            return function->name.starts_with("dx.op.writeSamplerFeedback");
          }))
        return "sampler feedback";
    }
    return "";
  }

  llvm::Error run(Job &job) override {
    std::string trapReason;
    std::deque<Machine> machines;
    for (const Shader &shader : job.shaders) {
      llvm::Expected<dxil::Program> program = dxil::readProgram(
          shader.code, onStop ? dxil::ProgramSource::PreferDebug : dxil::ProgramSource::Executable);
      if (!program)
        return program.takeError();
      const std::vector<dxil::EntryPoint> &entries = program->info.entryPoints;
      const auto entry = llvm::find_if(entries, [&](const dxil::EntryPoint &candidate) {
        return !program->info.isLibrary() || candidate.name == shader.entry;
      });
      if (entry == entries.end())
        return failure("the library has no shader named '" + shader.entry + "'");
      const size_t index = entry - entries.begin();
      Machine &machine = machines.emplace_back(std::move(*program), index, job, trapReason);
      if (onStop)
        machine.watcher = watcherFor(machine, onStop);
    }
    if (job.isCompute())
      forEachIndex(job.groups, [&](Extent group) { runGroup(machines[0], group); });
    else if (!job.graphInputs.empty())
      dispatchGraph(machines);
    else if (job.tracesRays())
      dispatchRays(machines);
    else
      draw(machines);
    return trapReason.empty() ? llvm::Error::success() : failure("trap: " + trapReason);
  }

private:
  StopHandler onStop;
};

} // namespace

std::unique_ptr<Runner> createDxilInterpreter() { return std::make_unique<Interpreter>(); }

std::unique_ptr<Runner> createDxilDebugger(StopHandler onStop) {
  return std::make_unique<Interpreter>(std::move(onStop));
}

} // namespace hlslc::runtime
