#include "backends/spirv/lower/lowerings.h"
#include "backends/spirv/shader_enqueue.h"
#include "ir/passes/analysis/regions.h"
#include "ir/passes/lowerings.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

#include <optional>

namespace hlslc::spirv {

using namespace ir;

namespace {

/// Output records that only some paths have completed are a merge of their allocation with "no records", and
/// pointers cannot be merged. So the merge becomes a flag that says whether they are still held:
///
///   %r = if (c) { complete(%a); exit(none) } else { exit(%a) }     %held = if (c) { ...; exit(false) } ...
///   complete(%r)                                                   if (%held) complete(%a)
class RecordMerges {
public:
  explicit RecordMerges(Module &module) : module(module) {}

  void run(Function &function) {
    forEachInstruction(function.body, [&](Value *instruction) {
      forwardOperands(instruction);
      forEachPassedValue(instruction, [&](Value *passed, Value *merge) {
        if (merge->type->isNode())
          sources[merge].push_back(passed);
      });
      if (instruction->is(Op::Select) && instruction->type->isNode())
        sources[instruction] = {instruction->operand(1), instruction->operand(2)};
    });
    for (Value *merge : llvm::make_first_range(sources)) {
      std::optional<Value *> allocation = onlyAllocationOf(merge);
      // The lowering refuses what is left.
      if (!allocation)
        return;
      allocations[merge] = *allocation;
    }
    if (allocations.empty())
      return;
    for (Value *merge : llvm::make_first_range(sources))
      merge->type = module.boolType();
    forEachInstruction(function.body, [&](Value *instruction) { adapt(instruction); });
  }

private:
  /// Null if it never holds records. Nothing if it has several allocations, or one that is not in scope
  /// there.
  std::optional<Value *> onlyAllocationOf(Value *merge) const {
    llvm::SmallSetVector<Value *, 8> reached;
    reached.insert(merge);
    Value *allocation = nullptr;
    for (size_t next = 0; next < reached.size(); ++next) {
      Value *value = reached[next];
      if (auto found = sources.find(value); found != sources.end())
        reached.insert(found->second.begin(), found->second.end());
      else if (value->is(Op::NodeAllocate) && !allocation)
        allocation = value;
      else if (!value->is(Op::NodeNoRecords) && !value->is(Op::Undef))
        return std::nullopt;
    }
    const Region *place = merge->is(Op::Param) ? enclosingRegion(merge->parent) : definingRegion(merge);
    if (allocation && !isVisibleIn(allocation, place))
      return std::nullopt;
    return allocation;
  }

  void adapt(Value *instruction) {
    const size_t usedCount = allocations.contains(instruction) ? 1 : usedOperands(instruction).size();
    for (Value *&passed : instruction->operands.drop_front(usedCount))
      if (passed->type->isNode())
        passed = module.boolean(passed->is(Op::NodeAllocate));
    Value *merge = usedCount ? instruction->operand(0) : nullptr;
    Value *allocation = allocations.lookup(merge);
    if (!allocation && instruction->is(Op::NodeComplete) && allocations.contains(merge))
      return replace(instruction, module.none());
    if (!allocation || instruction->family() != OpFamily::Node)
      return;
    instruction->operands[0] = allocation;
    if (!instruction->is(Op::NodeComplete))
      return;
    Builder builder(module);
    builder.loc = instruction->loc;
    builder.insertBefore(instruction);
    Construct *test = builder.createIf(merge);
    for (Region *arm : test->regions) {
      builder.appendTo(*arm);
      builder.exit(test);
    }
    moveBefore(instruction, test->regions[0]->last);
  }

  Module &module;
  /// Of each result, parameter and Select that is a node's object.
  llvm::MapVector<Value *, Values> sources;
  llvm::DenseMap<Value *, Value *> allocations;
};

} // namespace

static Value *lowerNodeOp(Compilation &compilation, Builder &builder, Value *instruction) {
  if (instruction->is(Op::NodeRecursionLeft))
    return compilation.loadBuiltin(builder, amdx::BuiltInRemainingRecursionLevels, instruction->type,
                                   Stage::Node);
  if (instruction->operands.empty())
    return nullptr;
  const Value *subject = instruction->operand(0);
  if (instruction->family() == OpFamily::Atomic)
    return isNodeRecord(subject->type->space)
               ? compilation.refuse(instruction, "Vulkan has no atomic operations on a node's records")
               : nullptr;
  if (subject->is(Op::NodeNoRecords) && instruction->is(Op::NodeComplete))
    return compilation.module.none();
  // Each output has a type of its own, and pointers cannot be merged.
  if (subject->family() != OpFamily::Node)
    compilation.refuse(instruction,
                       "Vulkan cannot choose between node objects while the shader runs; move this "
                       "into each branch, or index an array of outputs");
  return nullptr;
}

/// An op's ports are those of the entry point whose code it is in.
static void checkOpsAreInNodes(Compilation &compilation) {
  const Module &module = compilation.module;
  for (const Function *function : module.functions)
    if (llvm::none_of(module.entryPoints, [&](const EntryPoint &entry) {
          return entry.stage == Stage::Node && entry.function == function;
        }))
      forEachInstruction(function->body, [&](const Value *instruction) {
        if (instruction->family() == OpFamily::Node)
          compilation.diagnostics.error(instruction->loc, "in Vulkan, only a node's own code can do this");
      });
}

void lowerNodes(Compilation &compilation) {
  Module &module = compilation.module;
  checkRecordsArePacked(module, compilation.diagnostics);
  if (module.mayHave(OpSet::of({OpFamily::Node})))
    checkOpsAreInNodes(compilation);
  for (const EntryPoint &entry : module.entryPoints) {
    if (entry.stage != Stage::Node || compilation.diagnostics.hasErrors())
      continue;
    compilation.features.require(amdx::CapabilityShaderEnqueue, entry.loc);
    RecordMerges(module).run(*entry.function);
    rewrite(
        module, *entry.function, OpSet::of({OpFamily::Node, OpFamily::Atomic}),
        [&](Builder &builder, Value *instruction) { return lowerNodeOp(compilation, builder, instruction); });
    compilation.records.rewriteAccesses(*entry.function);
  }
}

} // namespace hlslc::spirv
