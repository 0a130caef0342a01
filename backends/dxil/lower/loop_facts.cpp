#include "backends/dxil/lower/loop_facts.h"

#include "backends/dxil/lower/dx_calls.h"

namespace hlslc::dxil {

bool touchesSharedMemory(const ir::Value *instruction) {
  if (instruction->operands.empty() || ir::isStateless(instruction->effect()))
    return false;
  const ir::Type *first = instruction->operand(0)->type;
  return first->isRef() ? first->space == ir::Space::Workgroup || first->space == ir::Space::Record
                        : first->isResource() && first->resource->isWritable();
}

bool isUniformHandle(const ir::Value *value) {
  return (value->is(ir::Op::Handle) || value->is(ir::Op::HeapHandle)) && !value->has(ir::FlagNonUniform) &&
         value->operands.back()->isLocal();
}

void Contents::add(const Contents &other) {
  hasWaveOps |= other.hasWaveOps;
  touchesSharedMemory |= other.touchesSharedMemory;
  readsSharedMemory |= other.readsSharedMemory;
  hasUniformHandles |= other.hasUniformHandles;
  hasTracedCalls |= other.hasTracedCalls;
  if (other.landingDepth < landingDepth) {
    furthestJump = other.furthestJump;
    furthestTarget = other.furthestTarget;
    landingDepth = other.landingDepth;
  }
}

LoopFacts::LoopFacts(const ir::Function &function) {
  Contents whole = visit(function.body, 1);
  of(nullptr).add(whole);
  of(nullptr).gatheringOpsSoFar = gatheringOps;
}

Contents LoopFacts::visit(const ir::Region &region, unsigned depth) {
  Contents contents;
  for (ir::Value *instruction : region)
    if (ir::Construct *construct = instruction->asConstruct())
      contents.add(visitConstruct(*construct, depth));
    else if (instruction->effect() != ir::Effect::Pure || isUniformHandle(instruction))
      contents.add(visitInstruction(instruction));
  return contents;
}

Contents LoopFacts::visitConstruct(ir::Construct &construct, unsigned depth) {
  of(&construct).depth = depth;
  Contents contents;
  for (const ir::Region *region : construct.regions)
    contents.add(visit(*region, depth + 1));
  ConstructFacts &own = of(&construct);
  own.add(contents);
  own.isEscaped = contents.landingDepth < depth;
  own.gatheringOpsSoFar = gatheringOps;
  if (construct.is(ir::Op::Loop))
    loops.push_back(&construct);
  return contents;
}

Contents LoopFacts::visitInstruction(ir::Value *instruction) {
  if (instruction->isTerminator()) {
    ConstructFacts &target = of(instruction->target);
    target.isEndReached |= instruction->is(ir::Op::Exit) || instruction->is(ir::Op::NextIf);
    target.continueCount += instruction->is(ir::Op::Continue);
    target.isLatchReached |= instruction->is(ir::Op::Continue);
    return {.furthestJump = instruction, .furthestTarget = instruction->target, .landingDepth = target.depth};
  }
  bool isWaveOp = instruction->effect() == ir::Effect::Wave || instruction->is(ir::Op::Call);
  bool isShared = touchesSharedMemory(instruction);
  gatheringOps += isWaveOp || instruction->effect() == ir::Effect::Derivative ||
                  isCallOf(instruction, Op::Barrier) || isCallOf(instruction, Op::BarrierByMemoryType) ||
                  isCallOf(instruction, Op::BarrierByMemoryHandle);
  return {.hasWaveOps = isWaveOp,
          .touchesSharedMemory = isShared,
          .readsSharedMemory = isShared && !instruction->type->isVoid(),
          .hasUniformHandles = isUniformHandle(instruction),
          .hasTracedCalls =
              isCallOf(instruction, Op::SetMeshOutputCounts) || isCallOf(instruction, Op::DispatchMesh)};
}

bool checkMeter(const Translation &translation, const ir::Construct &loop) {
  if (translation.module.meter.isSpent())
    translation.error(loop.loc, Meter::tooLarge("following the ways out of nested loops"));
  return !translation.module.meter.isSpent();
}

} // namespace hlslc::dxil
