#include "backends/spirv/lower/rules.h"

#include "backends/spirv/lower/lowerings.h"
#include "ir/core/address.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::spirv {

using namespace ir;

const char *readsNoVertex(const Value &instruction) {
  bool reads = instruction.is(Op::Interpolate) && instruction.immAs<InterpolateAt>() == InterpolateAt::Vertex;
  return reads ? "an input that is read at a vertex has become an array" : nullptr;
}

const char *marksNoFixedIndex(const Value &instruction) {
  bool marks =
      isHandle(&instruction) && instruction.has(FlagNonUniform) && instruction.operands.back()->isLiteral();
  return marks ? "only a handle with a variable index is non-uniform" : nullptr;
}

const char *isNoWaveOpInSwitch(const Value &instruction) {
  if (instruction.effect() == Effect::Wave)
    for (const Construct *owner = instruction.parent->owner; owner; owner = owner->parent->owner)
      if (owner->is(Op::Switch))
        return "a switch around a wave op has become a chain of ifs";
  return nullptr;
}

const char *accessesBuffersThroughViews(const Value &instruction) {
  bool accesses = !instruction.is(Op::Member) && !instruction.is(Op::Element) &&
                  llvm::any_of(instruction.operands, isBufferRef);
  return accesses ? "a buffer is reached through a view, and device memory through a pointer" : nullptr;
}

const char *hasInstruction(const Value &instruction) {
  return isNative(Prototype::of(&instruction, instruction.operands))
             ? nullptr
             : "SPIR-V has no instruction that does this to these operands";
}

const char *jumpsOneLevel(const Value &instruction) {
  if (!instruction.is(Op::Exit) && !instruction.is(Op::Continue))
    return nullptr;
  const Construct *target = instruction.target;
  for (const Construct *owner = instruction.parent->owner; owner && owner != target;
       owner = owner->parent->owner)
    if (target->is(Op::If) || owner->is(Op::Loop) || (!owner->is(Op::If) && !target->is(Op::Loop)))
      return "a jump leaves only its own if, the innermost loop, or the innermost switch or block in that";
  return nullptr;
}

} // namespace hlslc::spirv
