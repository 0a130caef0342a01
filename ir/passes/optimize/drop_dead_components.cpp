#include "ir/core/debug_records.h"
#include "ir/passes/analysis/flow_index.h"
#include "ir/passes/analysis/regions.h"
#include "ir/passes/passes.h"

#include <llvm/Support/MathExtras.h>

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
            roots.push_back(instruction);
        }) {
    demands.reserve(2 * size_t{function.sizeHint});
    for (Value *root : roots)
      demand(root, Everything);
    while (!pending.empty())
      propagate(pending.pop_back_val());
  }

  Components wanted(Value *value) { return !value->isLocal() ? Everything : demandOf(value); }

  /// Whether the leaves that a record takes from its value are wanted, and so stay as they are.
  bool keeps(const DebugRecord &record) {
    const bool isByComponent = record.value->type->isVector() && !record.value->type->isLongVector();
    const Components taken = isByComponent
                                 ? llvm::maskTrailingOnes<Components>(record.leafCount) << record.sourceLeaf
                                 : Everything;
    return (wanted(record.value) & taken) == taken;
  }

  /// A record of one leaf, made to name a value that keeps that leaf, or else unknown.
  DebugRecord withWantedValue(DebugRecord record) {
    Value *&value = record.value;
    while (value->isLocal() && (value->op == Op::Extract || value->op == Op::Construct) && !keeps(record)) {
      if (value->op == Op::Extract) {
        record.sourceLeaf += leavesBefore(value->operand(0)->type, value->imm);
        value = value->operand(0);
      } else {
        const TypePart leaf = partsCovering(value->type, record.sourceLeaf, 1).front();
        if (leaf.path.empty())
          break;
        record.sourceLeaf -= leavesBefore(value->type, leaf.path.front());
        value = value->operand(leaf.path.front());
      }
    }
    if (!keeps(record))
      value = nullptr;
    return record;
  }

  std::vector<Value *> constructs;

private:
  Components &demandOf(Value *value) {
    const uint32_t number = index.numberOf(value);
    if (number >= demands.size())
      demands.resize(2 * size_t{number} + 64);
    return demands[number];
  }

  void demand(Value *value, Components components) {
    if (!value->isLocal() || components == 0)
      return;
    Components &known = demandOf(value);
    components = value->type->isVector() ? components | known : Everything;
    if (std::exchange(known, components) != components)
      pending.push_back(value);
  }

  void propagate(Value *value) {
    Components components = demandOf(value);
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

  std::vector<Components> demands;
  Values roots, pending;
  FlowIndex index;
};

/// A component that nothing reads may be about to change.
void forgetUnwanted(Module &module, Function &function, DemandAnalysis &analysis) {
  settleRecords(module, function);
  forEachInstruction(function.body, [&](Value *instruction) {
    if (!instruction->records)
      return;
    DebugRecords &records = module.debug.edit(instruction->records);
    for (const DebugRecord &record : std::exchange(records, {})) {
      if (!record.value || record.isInMemory() || analysis.keeps(record))
        records.push_back(record);
      else
        for (uint32_t leaf = record.firstLeaf; leaf < record.endLeaf(); ++leaf)
          appendRecord(records, analysis.withWantedValue(partOf(record, leaf, 1)));
    }
  });
}

} // namespace

void dropDeadComponents(PassContext &context, Function &function) {
  DemandAnalysis analysis(function);
  if (!context.module.debug.isEmpty())
    forgetUnwanted(context.module, function, analysis);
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
