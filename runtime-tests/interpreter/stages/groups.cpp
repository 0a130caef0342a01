// Thread groups.
#include "runtime-tests/interpreter/stages/stages.h"

#include <deque>

namespace hlslc::runtime::interpreter {

Extent positionInGrid(uint32_t index, const Extent &size) {
  return {index % size[0], index / size[0] % size[1], index / (size[0] * size[1])};
}

void forEachIndex(const Extent &size, llvm::function_ref<void(Extent)> visit) {
  for (uint32_t index = 0; index < size[0] * size[1] * size[2]; ++index)
    visit(positionInGrid(index, size));
}

/// Threads fill waves in order, except that the quads of a two-dimensional group are squares.
static Extent threadOfLane(const Machine &machine, uint32_t lane) {
  const Extent &size = machine.entry.threads;
  if (!machine.usesQuads || size[0] % 2 || size[1] % 2)
    return positionInGrid(lane, size);
  const auto [x, y, z] = positionInGrid(lane / 4, {size[0] / 2, size[1] / 2, size[2]});
  return {x * 2 + lane % 2, y * 2 + lane / 2 % 2, z};
}

/// Each wave runs alone as far as the next barrier, so that a missing barrier shows.
void runGroup(Machine &machine, Extent groupId, StageOperations stage) {
  const Extent &size = machine.entry.threads;
  std::deque<Wave> waves;
  for (uint32_t index = 0; index < size[0] * size[1] * size[2]; ++index) {
    Lane &lane = (index % LanesPerWave ? waves.back() : waves.emplace_back(machine, stage))
                     .lanes[index % LanesPerWave];
    lane.exists = true;
    lane.groupId = groupId;
    lane.threadInGroup = threadOfLane(machine, index);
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

} // namespace hlslc::runtime::interpreter
