#include "backends/spirv/lower/lowerings.h"
#include "backends/spirv/target_ops.h"
#include "ir/core/address.h"

#include <llvm/ADT/DenseSet.h>

namespace hlslc::spirv {
namespace {

using namespace ir;

bool isOrderedAccess(const Value *instruction) {
  if (instruction->operands.empty() ||
      (instruction->effect() != Effect::Read && instruction->effect() != Effect::Write))
    return false;
  Value *subject = rootOf(instruction->operand(0));
  if (subject->is(Op::RecordRef) || subject->is(Op::RawRef) || subject->is(Op::TexelRef))
    subject = subject->operand(0);
  return subject->type->isResource() && subject->type->resource->rasterizerOrdered;
}

/// Every path goes through these in order. It moves on as late, and then as early, as it can.
enum class Phase { Before, Inside, After };

class InterlockPlacement {
public:
  explicit InterlockPlacement(Module &module) : builder(module) {}

  /// Returns whether the region has an access.
  bool findAccesses(const Region &region) {
    bool found = false;
    for (Value *instruction : region) {
      bool accesses = isOrderedAccess(instruction);
      if (Construct *construct = instruction->asConstruct())
        for (Region *inner : construct->regions)
          accesses |= findAccesses(*inner);
      if (accesses)
        accessing.insert(instruction);
      found |= accesses;
    }
    return found;
  }

  /// `moreFollow`: there may be an access after the region's construct.
  void place(const Region &region, Phase phase, bool moreFollow) {
    Value *last = region.last;
    while (last && !accessing.contains(last))
      last = last->previous;
    for (Value *instruction : region) {
      bool accesses = accessing.contains(instruction);
      if (instruction == last)
        last = nullptr;
      bool mayFollow = moreFollow || last;
      // A section inside a loop would be entered more than once.
      bool isWhole = !instruction->isConstruct() || instruction->is(Op::Loop);
      if (accesses && isWhole)
        advance(instruction, phase, Phase::Inside);
      if (Construct *construct = instruction->asConstruct()) {
        Phase atEnd = accesses && !isWhole ? (mayFollow ? Phase::Inside : Phase::After) : phase;
        phaseAtEnd[construct] = atEnd;
        for (Region *inner : construct->regions)
          place(*inner, phase, mayFollow || isWhole);
        phase = atEnd;
      } else if (instruction->is(Op::Return) || endsInvocation(instruction)) {
        return advance(instruction, phase, Phase::After);
      } else if (instruction->is(Op::Exit)) {
        advance(instruction, phase, phaseAtEnd[instruction->target]);
      }
      if (accesses && !mayFollow)
        advance(instruction->next, phase, Phase::After);
    }
  }

private:
  void advance(Value *position, Phase &phase, Phase wanted) {
    builder.insertBefore(position);
    builder.loc = position->loc;
    if (phase == Phase::Before && wanted != Phase::Before)
      effectOp(builder, spv::OpBeginInvocationInterlockEXT);
    if (phase != Phase::After && wanted == Phase::After)
      effectOp(builder, spv::OpEndInvocationInterlockEXT);
    phase = wanted;
  }

  Builder builder;
  llvm::DenseSet<const Value *> accessing; ///< Accesses, and the constructs around them.
  llvm::DenseMap<const Construct *, Phase> phaseAtEnd;
};

} // namespace

void placeInterlock(Compilation &compilation, StagedFunction staged) {
  InterlockPlacement placement(compilation.module);
  if (staged.stage() != Stage::Pixel || !placement.findAccesses(staged.function.body))
    return;
  placement.place(staged.function.body, Phase::Before, false);

  EntryPoint &entry = *staged.entry;
  auto use = [&](spv::Capability capability, spv::ExecutionMode mode) {
    compilation.features.require(capability, entry.loc);
    addExecutionMode(entry, mode);
  };
  if (findBuiltinVariable(entry, spv::BuiltInShadingRateKHR))
    use(spv::CapabilityFragmentShaderShadingRateInterlockEXT,
        spv::ExecutionModeShadingRateInterlockOrderedEXT);
  else if (findBuiltinVariable(entry, spv::BuiltInSampleId))
    use(spv::CapabilityFragmentShaderSampleInterlockEXT, spv::ExecutionModeSampleInterlockOrderedEXT);
  else
    use(spv::CapabilityFragmentShaderPixelInterlockEXT, spv::ExecutionModePixelInterlockOrderedEXT);
}

} // namespace hlslc::spirv
