// A GPU keeps about a hundred uniform scalars in registers. A loop that uses more constants than it can keep,
// as after the source has copied a large struct from a constant buffer, reads them where it needs them:
//
//   %k = load(constant);  loop { if (c) { use(%k) } }   ->   loop { if (c) { use(load(constant)) } }

#include "ir/passes/analysis/memory.h"
#include "ir/passes/analysis/regions.h"
#include "ir/passes/passes.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {
namespace {

/// The other registers hold descriptors, masks and counters.
constexpr uint64_t MaxKeptScalars = 64;

/// Whether it is a load from a constant buffer, or only takes such loads apart and puts them together.
bool isConstantRead(const Value *value, unsigned patience = 4) {
  if (value->op == Op::Load)
    return value->type->isNumeric() && value->operand(0)->type->layout && isFixedInput(value);
  return patience > 0 && (value->op == Op::Extract || value->op == Op::Construct) &&
         llvm::all_of(value->operands, [&](const Value *part) {
           return part->isConstant() || isConstantRead(part, patience - 1);
         });
}

Value *readAgain(Builder &builder, const Value *read) {
  Values operands(read->operands);
  if (read->op != Op::Load)
    for (Value *&operand : operands)
      operand = operand->isConstant() ? operand : readAgain(builder, operand);
  return builder.emit(Prototype::of(read, operands));
}

/// Returns whether it has changed the loop.
bool reloadWithin(Module &module, Construct &loop) {
  llvm::SmallVector<std::pair<Value *, Value **>> uses;
  llvm::SmallDenseSet<const Value *, 16> kept;
  uint64_t scalars = 0;
  forEachInstruction(loop.body(), [&](Value *instruction) {
    for (Value *&operand : instruction->operands)
      if (isConstantRead(operand) && isVisibleIn(operand, loop.parent)) {
        uses.emplace_back(instruction, &operand);
        if (kept.insert(operand).second)
          scalars += splatValue(operand) ? 1 : operand->type->leafCount;
      }
  });
  if (scalars <= MaxKeptScalars)
    return false;
  Builder builder(module);
  for (auto [user, operand] : uses) {
    if (user->parent == &loop.body())
      continue;
    builder.insertBefore(user);
    builder.loc = user->loc;
    *operand = readAgain(builder, *operand);
  }
  return true;
}

bool reloadInOuterLoops(Module &module, const Region &region) {
  bool hasChanged = false;
  for (Value *instruction : region) {
    if (instruction->op == Op::Loop)
      hasChanged |= reloadWithin(module, *instruction->asConstruct());
    else if (const Construct *construct = instruction->asConstruct())
      for (const Region *arm : construct->regions)
        hasChanged |= reloadInOuterLoops(module, *arm);
  }
  return hasChanged;
}

} // namespace

void reloadConstants(PassContext &context, Function &function) {
  if (reloadInOuterLoops(context.module, function.body))
    removeDeadCode(context.module, function);
}

} // namespace hlslc::ir
