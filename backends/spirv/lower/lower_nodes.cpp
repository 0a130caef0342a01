#include "backends/spirv/lower/lowerings.h"
#include "backends/spirv/shader_enqueue.h"
#include "ir/passes/lowerings.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::spirv {

using namespace ir;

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
    rewrite(
        module, *entry.function, OpSet::of({OpFamily::Node, OpFamily::Atomic}),
        [&](Builder &builder, Value *instruction) { return lowerNodeOp(compilation, builder, instruction); });
    compilation.records.rewriteAccesses(*entry.function);
  }
}

} // namespace hlslc::spirv
