#include "backends/dxil/lower/lowerings.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::dxil {
namespace {

/// None of these reads memory that might not be bound.
bool isInvariant(const ir::Value *instruction, bool movesReads) {
  bool isCandidate = instruction->is(ir::Op::Handle) ? instruction->operand(1)->isNone()
                                                     : movesReads && instruction->is(ir::Op::Target) &&
                                                           instruction->effect() == ir::Effect::Address;
  return isCandidate &&
         llvm::all_of(instruction->operands, [](const ir::Value *operand) { return !operand->isLocal(); });
}

void hoistInvariantsOf(const Routine &routine) {
  // A ray shader would have to save what it had read across each TraceRay.
  bool movesReads = routine.entry && !ir::isRayStage(routine.stage());
  ir::Function &function = routine.function;
  ir::Value *firstCode = nullptr;
  ir::forEachInstruction(function.body, [&](ir::Value *instruction) {
    if (!isInvariant(instruction, movesReads)) {
      firstCode = firstCode ? firstCode : instruction;
    } else if (firstCode) {
      instruction->parent->remove(instruction);
      function.body.insert(instruction, firstCode);
    }
  });
}

} // namespace

void hoistInvariants(const Translation &translation) {
  for (const Routine &routine : translation.routines())
    hoistInvariantsOf(routine);
}

} // namespace hlslc::dxil
