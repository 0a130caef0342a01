#include "backends/spirv/lower/lowerings.h"
#include "backends/spirv/target_ops.h"

namespace hlslc::spirv {

using namespace ir;

void joinHullPhases(Compilation &compilation, EntryPoint &entry) {
  if (!entry.patchConstantFunction)
    return;
  Module &module = compilation.module;
  Function *joined = module.createFunction(entry.name, module.voidType(), {}, entry.loc);
  Builder builder(module);
  builder.loc = entry.loc;
  builder.appendTo(joined->body);
  builder.call(entry.function, {});
  if (compilation.features.usesVulkanMemoryModel()) {
    uint32_t semantics = spv::MemorySemanticsAcquireReleaseMask | spv::MemorySemanticsOutputMemoryMask |
                         spv::MemorySemanticsMakeAvailableMask | spv::MemorySemanticsMakeVisibleMask;
    effectOp(
        builder, spv::OpControlBarrier,
        {module.uint32(spv::ScopeWorkgroup), module.uint32(spv::ScopeWorkgroup), module.uint32(semantics)});
  } else {
    effectOp(builder, spv::OpControlBarrier,
             {module.uint32(spv::ScopeWorkgroup), module.uint32(spv::ScopeInvocation), module.uint32(0)});
  }
  Value *point = compilation.loadBuiltin(builder, spv::BuiltInInvocationId, module.uintType(), Stage::Hull);
  Construct *once = builder.createIf(builder.op(Op::Equal, {point, module.uint32(0)}));
  builder.terminate(Op::Return);
  builder.appendTo(once->thenRegion());
  builder.call(entry.patchConstantFunction, {});
  builder.exit(once);
  builder.appendTo(once->elseRegion());
  builder.exit(once);

  entry.function = joined;
}

} // namespace hlslc::spirv
