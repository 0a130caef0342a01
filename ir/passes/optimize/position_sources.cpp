#include "ir/passes/optimize/position_sources.h"

#include "ir/passes/analysis/flow_index.h"
#include "ir/passes/analysis/regions.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {
namespace {

bool decidesDepth(const Global *global) {
  return global->space() == Space::Output &&
         llvm::any_of(global->interface.elements, [](const SignatureElement &element) {
           return llvm::is_contained({SystemValue::Position, SystemValue::Depth, SystemValue::DepthLessEqual,
                                      SystemValue::DepthGreaterEqual},
                                     element.systemValue);
         });
}

/// Whether it is a shader whose outputs another stage may turn into positions.
bool mayFeedGeometry(const Module &module, const Function &function) {
  return llvm::any_of(module.entryPoints, [&](const EntryPoint &entry) {
    return (entry.function == &function || entry.patchConstantFunction == &function) &&
           llvm::is_contained({Stage::Vertex, Stage::Hull, Stage::Domain, Stage::Amplification}, entry.stage);
  });
}

Values sourcesOf(Function &function, llvm::ArrayRef<Value *> stores) {
  FlowIndex index(function);
  Values pending(stores), sources;
  auto reach = [&](Value *value) {
    if (value->isLocal() && index.mark(value))
      pending.push_back(value);
  };
  while (!pending.empty()) {
    Value *value = pending.pop_back_val();
    if (ComputingOps.contains(value->op) && value->type->isFloat())
      sources.push_back(value);
    if (value->op == Op::Var || value->isConstruct())
      index.forEachWriter(value, reach);
    else if (value->op == Op::Result || (value->op == Op::Param && value->parent->owner))
      index.forEachIncoming(value, reach);
    for (Value *operand : usedOperands(value))
      reach(operand);
    // The conditions decide which value is passed on, or stored.
    if (const Region *region = definingRegion(value); value->op == Op::Result || region->owner)
      reach(value->op == Op::Result ? value->target : region->owner);
  }
  return sources;
}

} // namespace

std::optional<PositionSources> findPositionSources(const PassContext &context, Function &function) {
  const Module &module = context.module;
  const Stage stage = module.options.stage;
  const bool hasDepths = llvm::any_of(module.globals, decidesDepth);
  // Where calls stay, any function may be what computes a position.
  if (context.folding.awaitsPrecise ||
      (module.keepsFunctions && (hasDepths || (stage != Stage::Pixel && stage != Stage::Compute))))
    return std::nullopt;
  Values stores, sharedStores;
  if (hasDepths)
    forEachInstruction(function.body, [&](Value *instruction) {
      const Global *written =
          instruction->op == Op::Store ? rootOf(instruction->operand(0))->asGlobal() : nullptr;
      if (written && (decidesDepth(written) || written->space() == Space::Workgroup))
        (decidesDepth(written) ? stores : sharedStores).push_back(instruction);
    });
  // A later stage may make a position of anything that this one writes.
  if (stores.empty())
    return mayFeedGeometry(module, function) ? std::nullopt : std::optional(PositionSources());
  stores.append(sharedStores);
  return PositionSources{true, sourcesOf(function, stores)};
}

} // namespace hlslc::ir
