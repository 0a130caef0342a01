#include "ir/passes/analysis/flow_index.h"
#include "ir/passes/analysis/regions.h"
#include "ir/passes/passes.h"

#include <llvm/ADT/DenseMap.h>

#include <bit>

namespace hlslc::ir {
namespace {

/// A bit for each component of a vector; those that are 64 apart share one. Any other value is wanted whole
/// or not at all.
using Components = uint64_t;
constexpr Components Everything = UINT64_MAX;

Components bitOf(unsigned component) { return Components{1} << component % 64; }

class DemandAnalysis {
public:
  explicit DemandAnalysis(Function &function)
      : index(function, [this](Value *instruction) {
          if (instruction->op == Op::Construct && instruction->type->isVector())
            constructs.push_back(instruction);
          if (hasSideEffect(instruction->effect()))
            demand(instruction, Everything);
        }) {
    while (!pending.empty())
      propagate(pending.pop_back_val());
  }

  Components wanted(Value *value) const { return !value->isLocal() ? Everything : demands.lookup(value); }

  std::vector<Value *> constructs;

private:
  void demand(Value *value, Components components) {
    if (!value->isLocal() || components == 0)
      return;
    Components &known = demands[value];
    components = value->type->isVector() ? components | known : Everything;
    if (std::exchange(known, components) != components)
      pending.push_back(value);
  }

  void propagate(Value *value) {
    Components components = demands.lookup(value);
    if (!value->isInstruction())
      return index.forEachIncoming(value, [&](Value *incoming) { demand(incoming, components); });
    if (value->op == Op::Extract)
      return demand(value->operand(0), value->operand(0)->type->isVector() ? bitOf(value->imm) : Everything);
    // An unwanted component of an integer division must still not divide by zero.
    bool divides = (value->op == Op::Div || value->op == Op::Rem) && value->type->isInteger();
    bool isByComponent = value->op == Op::Select ||
                         (isComponentwise(value->op) && value->effect() != Effect::Wave && !divides);
    for (unsigned position = 0; position < usedOperands(value).size(); ++position) {
      if (value->op == Op::Construct && value->type->isVector())
        demand(value->operand(position), components & bitOf(position));
      else
        demand(value->operand(position), isByComponent ? components : Everything);
    }
  }

  llvm::DenseMap<Value *, Components> demands;
  Values pending;
  FlowIndex index;
};

} // namespace

void dropDeadComponents(PassContext &, Function &function) {
  DemandAnalysis analysis(function);
  for (Value *construct : analysis.constructs) {
    Components wanted = analysis.wanted(construct);
    if (wanted == 0)
      continue;
    // Filling the gaps with a wanted part often makes a splat, and ops on splats become scalar.
    Value *filler = construct->operand(std::countr_zero(wanted));
    for (Value *&part : construct->operands)
      if (analysis.wanted(part) == 0)
        part = filler;
  }
}

} // namespace hlslc::ir
