// Does before a loop what would give the same in every turn:
//
//   loop { s += b[i] * normalize(v) * record.scale }   ->   n = normalize(v);  k = record.scale;  loop { ...
//   }
//
// Each value that is moved takes registers for the whole loop. So cheap work moves only along with dearer
// work, work within a branch stays there, and a loop takes only so many values.

#include "ir/core/value_map.h"
#include "ir/passes/analysis/memory.h"
#include "ir/passes/analysis/regions.h"
#include "ir/passes/passes.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {
namespace {

constexpr uint64_t MaxHoistedScalars = 24;

class Hoister {
public:
  explicit Hoister(Module &module) : module(module) {}

  /// `loop` is the innermost one around the region, if any.
  void visit(Region &region, Construct *loop) {
    for (Value *instruction : region) {
      Construct *construct = instruction->asConstruct();
      if (!construct) {
        consider(instruction, loop);
        continue;
      }
      Value *before = construct->previous;
      for (Region *inner : construct->regions)
        visit(*inner, construct->op == Op::Loop ? construct : loop);
      // What has left an inner loop may leave this one too.
      if (construct->op == Op::Loop)
        for (Value *moved = before ? before->next : region.first; moved != construct;)
          consider(std::exchange(moved, moved->next), loop);
    }
  }

private:
  struct Invariant {
    const Construct *loop = nullptr;
    uint64_t work = 0; ///< What moving it would save in each turn. Of a loop: the scalars moved out of it.
    bool isMoved = false;
  };

  void consider(Value *instruction, Construct *loop) {
    if (!loop ||
        !(instruction->type->isNumeric() || instruction->type->isRef() || instruction->op == Op::Handle))
      return;
    const bool isRead = readsNamedRecord(instruction);
    if (isRead && !isInvariantLoad(module, instruction))
      return;
    const std::optional<unsigned> cost = isRead ? 0 : speculationCost(*instruction);
    if (!cost || (instruction->parent->owner != loop && *cost > 0))
      return;
    Invariant invariant{loop, instruction->effect() == Effect::Pure ? *cost : 0};
    uint64_t freed = 0;
    for (const Value *operand : instruction->operands) {
      if (const Invariant *known = invariants.find(operand); known && known->loop == loop) {
        invariant.work += known->work;
        freed += known->isMoved ? known->work : 0;
      } else if (!isVisibleIn(operand, loop->parent)) {
        return;
      }
    }
    const uint64_t size = instruction->type->leafCount;
    invariant.work = std::min(invariant.work, uint64_t{UINT32_MAX});
    invariants[instruction] = invariant;
    // A product costs nothing beside the sum that takes it.
    const bool isWorthIt = isRead || (*cost > 0 && invariant.work > size && instruction->op != Op::Mul &&
                                      !instruction->type->isBool());
    const uint64_t taken = invariants[loop].work + size - std::min(size, freed);
    if (isWorthIt && taken <= MaxHoistedScalars) {
      invariants[loop].work = taken;
      hoist(instruction, *loop);
    }
  }

  /// With the operands that are still within the loop.
  void hoist(Value *instruction, Construct &loop) {
    Values pending = {instruction};
    while (!pending.empty()) {
      Value *value = pending.back();
      auto *inner = llvm::find_if(value->operands, [&](const Value *operand) {
        const Invariant *known = invariants.find(operand);
        return known && known->loop == &loop && !known->isMoved;
      });
      if (inner != value->operands.end()) {
        pending.push_back(*inner);
        continue;
      }
      moveBefore(pending.pop_back_val(), &loop);
      invariants[value] = {&loop, value->type->isNumeric() ? value->type->leafCount : 0, true};
    }
  }

  Module &module;
  ValueMap<Invariant> invariants;
};

} // namespace

void hoistFromLoops(PassContext &context, Function &function) {
  Hoister(context.module).visit(function.body, nullptr);
}

} // namespace hlslc::ir
