#include "runtime-tests/interpreter/interpreter.h"

#include "runtime-tests/interpreter/rasterizer.h"

#include <llvm/ADT/STLExtras.h>

#include <deque>

namespace hlslc::runtime {
namespace {

using namespace interpreter;

/// Threads fill waves in order, except that a two-dimensional group with derivatives is laid out in 2x2
/// quads.
Extent threadOfLane(uint32_t lane, const Extent &size, bool inQuads) {
  const uint32_t z = lane / (size[0] * size[1]), index = lane % (size[0] * size[1]);
  if (!inQuads)
    return {index % size[0], index / size[0], z};
  const uint32_t quad = index / 4, quadsPerRow = size[0] / 2;
  return {quad % quadsPerRow * 2 + index % 2, quad / quadsPerRow * 2 + index / 2 % 2, z};
}

/// Each wave runs alone as far as the next barrier, so that a missing barrier shows.
void runGroup(Machine &machine, Extent groupId) {
  const Extent &size = machine.entry.threads;
  const bool inQuads = size[0] % 2 == 0 && size[1] % 2 == 0 && machine.usesDerivatives;
  std::deque<Wave> waves;
  for (uint32_t index = 0; index < size[0] * size[1] * size[2]; ++index) {
    Lane &lane = (index % waveSize ? waves.back() : waves.emplace_back(machine)).lanes[index % waveSize];
    lane.exists = true;
    lane.groupId = groupId;
    lane.threadInGroup = threadOfLane(index, size, inQuads);
  }
  machine.resetGroupMemory();
  for (Wave &wave : waves)
    wave.start();

  for (bool waiting = true; waiting && !machine.trapped();) {
    const dxil::Instruction *barrier = nullptr;
    for (Wave &wave : waves) {
      const dxil::Instruction *reached = wave.run();
      if (reached && barrier && reached != barrier)
        machine.trap("the waves of a group wait at different barriers");
      barrier = reached ? reached : barrier;
    }
    waiting = barrier != nullptr;
  }
}

void dispatch(Machine &machine) {
  const Extent &groups = machine.job.groups;
  for (uint32_t index = 0; index < groups[0] * groups[1] * groups[2]; ++index)
    runGroup(machine, threadOfLane(index, groups, false));
}

class Interpreter : public Runner {
public:
  llvm::StringRef target() const override { return "dxil"; }
  std::vector<std::string> compilerFlags() const override { return {}; }
  std::string lacks(const Job &job) const override {
    const bool isBasic = llvm::all_of(job.shaders, [](const Shader &shader) {
      return shader.stage == Stage::Compute || shader.stage == Stage::Vertex || shader.stage == Stage::Pixel;
    });
    return isBasic ? "" : "stages other than compute, vertex and pixel";
  }

  llvm::Error run(Job &job) override {
    std::deque<Machine> machines;
    for (const Shader &shader : job.shaders) {
      llvm::Expected<dxil::Program> program = dxil::readProgram(shader.code);
      if (!program)
        return program.takeError();
      if (program->info.isLibrary())
        return failure("the interpreter does not run libraries");
      machines.emplace_back(std::move(*program), job);
    }
    if (job.isCompute())
      dispatch(machines[0]);
    else if (machines.size() == 2 && job.shaders[0].stage == Stage::Vertex)
      drawTriangles(machines[0], machines[1]);
    else
      return failure("the interpreter draws with a vertex shader and then a pixel shader");
    for (const Machine &machine : machines)
      if (machine.trapped())
        return failure("trap: " + machine.trapReason);
    return llvm::Error::success();
  }
};

} // namespace

std::unique_ptr<Runner> createDxilInterpreter() { return std::make_unique<Interpreter>(); }

} // namespace hlslc::runtime
