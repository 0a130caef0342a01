#include "backends/spirv/context.h"

#include "backends/spirv/target_ops.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::spirv {

using namespace ir;

Value *Context::refuse(const Value *instruction, std::string message) {
  diagnostics.error(instruction->loc, std::move(message));
  return instruction->type->isVoid() ? module.none() : module.undef(instruction->type);
}

/// A library's own functions share their built-ins with the ray-tracing stages, which call them.
static Stage sharedStage(Stage stage) { return isRayStage(stage) ? Stage::Library : stage; }

bool Context::isVolatile(spv::BuiltIn builtin, Stage stage) const {
  if (builtin == spv::BuiltInHelperInvocation)
    return options.version() >= Version::V1_6;
  // Ray-tracing invocations may be moved to other subgroups, and ReportHit shortens the ray.
  return sharedStage(stage) == Stage::Library &&
         (builtin == spv::BuiltInSubgroupSize || builtin == spv::BuiltInSubgroupLocalInvocationId ||
          builtin == spv::BuiltInRayTmaxKHR);
}

Global *Context::builtinInput(spv::BuiltIn builtin, const Type *type, Stage stage) {
  Global *&global = builtins[{builtin, static_cast<uint32_t>(sharedStage(stage))}];
  if (global)
    return global;
  global = module.createGlobal("", type, Space::Input);
  decorate(*global, spv::DecorationBuiltIn, {builtin});
  if (stage == Stage::Pixel && type->withoutArrays()->isInteger())
    decorate(*global, spv::DecorationFlat);
  if (isVolatile(builtin, stage) && !features.usesVulkanMemoryModel())
    decorate(*global, spv::DecorationVolatile);
  return global;
}

Value *Context::loadBuiltin(Builder &builder, spv::BuiltIn builtin, const Type *type, Stage stage) {
  Global *global = builtinInput(builtin, type, stage);
  if (!isVolatile(builtin, stage))
    return builder.load(global);
  if (!features.usesVulkanMemoryModel())
    return pinnedOp(builder, spv::OpLoad, type, {global});
  return pinnedOp(builder, spv::OpLoad, type, {global, module.uint32(spv::MemoryAccessVolatileMask)},
                  literalAt(1));
}

const SpirvAnnotation *findAnnotation(llvm::ArrayRef<SpirvAnnotation> annotations, uint32_t kind) {
  const auto *found =
      llvm::find_if(annotations, [&](const SpirvAnnotation &known) { return known.kind == kind; });
  return found == annotations.end() ? nullptr : found;
}

Global *findBuiltinVariable(const EntryPoint &entry, spv::BuiltIn builtin) {
  for (Global *global : entry.interface)
    if (const SpirvAnnotation *decoration = findAnnotation(global->decorations, spv::DecorationBuiltIn))
      if (llvm::is_contained(decoration->literals, builtin))
        return global;
  return nullptr;
}

static void annotate(std::vector<SpirvAnnotation> &annotations, uint32_t kind, Words literals) {
  if (!findAnnotation(annotations, kind))
    annotations.push_back({.kind = kind, .literals = literals.vec()});
}

void decorate(Global &global, spv::Decoration decoration, Words literals) {
  annotate(global.decorations, decoration, literals);
}

void addExecutionMode(EntryPoint &entry, spv::ExecutionMode mode, Words literals) {
  annotate(entry.spirvExecutionModes, mode, literals);
}

const Type *withLeafKind(Module &module, const Type *type, ScalarKind kind) {
  return type->isArray() ? module.arrayType(withLeafKind(module, type->element, kind), type->count)
                         : module.withScalar(type, kind);
}

} // namespace hlslc::spirv
