#include "backends/spirv/lower/lowerings.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::spirv {

using namespace ir;

static bool holdsRayQuery(const Type *type) {
  type = (type->isRef() ? type->element : type)->withoutArrays();
  if (type->isStruct() && type->hasHandles)
    return llvm::any_of(type->members(),
                        [](const StructMember &member) { return holdsRayQuery(member.type); });
  return type->kind == TypeKind::RayQuery;
}

void checkLinkage(Compilation &compilation) {
  const Module &module = compilation.module;
  Diagnostics &diagnostics = compilation.diagnostics;
  bool isVulkan = compilation.options.environment->isVulkan;
  for (const Function *function : module.functions) {
    if (!function->isExternal && !function->isExported)
      continue;
    if (isVulkan)
      diagnostics.error(function->loc, fmt::format("Vulkan cannot link '{}' with another module; that needs "
                                                   "-fspv-target-env=universal1.5",
                                                   function->name));
    if (holdsRayQuery(function->returnType) ||
        llvm::any_of(function->body.params, [](const Value *param) { return holdsRayQuery(param->type); }))
      diagnostics.error(
          function->loc,
          fmt::format("'{}' is not inlined, so it cannot take or return a ray query", function->name));
    compilation.features.require(spv::CapabilityLinkage, function->loc);
  }
  if (!module.entryPoints.empty() || compilation.features.has(spv::CapabilityLinkage))
    return;
  if (isVulkan)
    diagnostics.error({1, 1}, "a library for Vulkan needs an entry point: a function with [shader(...)]");
  compilation.features.require(spv::CapabilityLinkage, {});
}

} // namespace hlslc::spirv
