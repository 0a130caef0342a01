#include "backends/wgsl/lower/lowerings.h"
#include "ir/passes/lower/lower.h"

#include <llvm/ADT/StringSwitch.h>

namespace hlslc::wgsl {

using namespace ir;

void formQuads(Compilation &compilation) {
  Module &module = compilation.module;
  const auto [x, y, z] = compilation.entry.threadGroupSize;
  if (compilation.entry.stage != Stage::Compute || module.options.shaderModelMinor < 6 || x % 2 != 0 ||
      y % 2 != 0)
    return;
  bool hasQuadOps = false;
  forEachInstruction(compilation.entry.function->body, [&](const Value *instruction) {
    hasQuadOps |= instruction->family() == OpFamily::Quad;
  });
  if (!hasQuadOps)
    return;
  auto threadIdIn = [&](const Global &global) {
    for (const StageVariable &input : compilation.inputs)
      if (input.global == &global)
        return llvm::StringSwitch<SystemValue>(input.builtin)
            .Case("global_invocation_id", SystemValue::DispatchThreadID)
            .Case("local_invocation_id", SystemValue::GroupThreadID)
            .Case("local_invocation_index", SystemValue::GroupIndex)
            .Default(SystemValue::None);
    return SystemValue::None;
  };
  formSquareQuads(
      module, compilation.entry, threadIdIn, [&](Builder &builder, SystemValue id, const Type *type) {
        return compilation.loadBuiltin(
            builder, id == SystemValue::GroupID ? "workgroup_id" : "local_invocation_index", type);
      });
}

} // namespace hlslc::wgsl
