#include "backends/spirv/compilation.h"

#include "backends/spirv/target_ops.h"
#include "ir/core/address.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::spirv {

using namespace ir;

Compilation::Compilation(Module &module, const Options &options, Diagnostics &diagnostics)
    : module(module), options(options), diagnostics(diagnostics), features(options, diagnostics),
      views(module, options.scalarBlockLayout) {
  if (options.vulkanMemoryModel)
    features.require(spv::CapabilityVulkanMemoryModel, {});
}

std::vector<StagedFunction> Compilation::stagedFunctions() const {
  llvm::SmallVector<EntryPoint *, 64> owners(module.functionCount());
  for (EntryPoint &entry : module.entryPoints) {
    if (module.options.stage != Stage::Library)
      std::ranges::fill(owners, &entry);
    owners[entry.function->id] = &entry;
    if (!entry.patchConstantFunction)
      continue;
    owners[entry.patchConstantFunction->id] = &entry;
    // Once its phases are joined, a hull shader starts by calling the function for a control point.
    if (const Value *first = entry.function->body.first; first->is(Op::Call))
      owners[first->callee->id] = &entry;
  }
  std::vector<StagedFunction> functions;
  functions.reserve(module.functions.size());
  for (Function *function : module.functions)
    if (!function->isExternal)
      functions.push_back({*function, owners[function->id]});
  return functions;
}

Value *Compilation::refuse(const Value *instruction, std::string message) {
  diagnostics.error(instruction->loc, std::move(message));
  return instruction->type->isVoid() ? module.none() : module.undef(instruction->type);
}

/// A library's own functions share their built-ins with the ray-tracing stages, which call them.
static Stage sharedStage(Stage stage) { return isRayStage(stage) ? Stage::Library : stage; }

bool Compilation::isVolatile(const Global &input, Stage stage) const {
  using namespace spv;
  std::optional<BuiltIn> builtin = builtinIn(input.decorations);
  if (builtin == BuiltInHelperInvocation)
    return options.version() >= hlslc::spirv::Version::V1_6;
  // Ray-tracing invocations may be moved to other subgroups, and ReportHit shortens the ray.
  constexpr BuiltIn ChangedInRayStages[] = {BuiltInSubgroupSize,   BuiltInSubgroupLocalInvocationId,
                                            BuiltInSubgroupEqMask, BuiltInSubgroupGeMask,
                                            BuiltInSubgroupGtMask, BuiltInSubgroupLeMask,
                                            BuiltInSubgroupLtMask, BuiltInSMIDNV,
                                            BuiltInWarpIDNV,       BuiltInRayTmaxKHR};
  return sharedStage(stage) == Stage::Library && llvm::is_contained(ChangedInRayStages, builtin);
}

void Compilation::decorateInput(Global &input, Stage stage) const {
  const Type *leaf = input.valueType()->withoutArrays();
  if (stage == Stage::Pixel && (leaf->isInteger() || (leaf->isFloat() && leaf->scalar == ScalarKind::F64)))
    decorate(input, spv::DecorationFlat);
  if (isVolatile(input, stage) && !features.usesVulkanMemoryModel())
    decorate(input, spv::DecorationVolatile);
}

Global *Compilation::builtinInput(spv::BuiltIn builtin, const Type *type, Stage stage) {
  Global *&global = builtins[{builtin, static_cast<uint32_t>(sharedStage(stage))}];
  if (global)
    return global;
  global = module.createGlobal("", type, Space::Input);
  decorate(*global, spv::DecorationBuiltIn, {builtin});
  decorateInput(*global, stage);
  return global;
}

Value *Compilation::loadInput(Builder &builder, Value *ref, Stage stage) const {
  if (!isVolatile(*rootOf(ref)->asGlobal(), stage))
    return builder.load(ref);
  if (!features.usesVulkanMemoryModel())
    return pinnedOp(builder, spv::OpLoad, ref->type->element, {ref});
  return pinnedOp(builder, spv::OpLoad, ref->type->element,
                  {ref, module.uint32(spv::MemoryAccessVolatileMask)}, literalAt(1));
}

const SpirvAnnotation *findAnnotation(llvm::ArrayRef<SpirvAnnotation> annotations, uint32_t kind) {
  const auto *found =
      llvm::find_if(annotations, [&](const SpirvAnnotation &known) { return known.kind == kind; });
  return found == annotations.end() ? nullptr : found;
}

std::optional<spv::BuiltIn> builtinIn(llvm::ArrayRef<SpirvAnnotation> decorations) {
  const SpirvAnnotation *decoration = findAnnotation(decorations, spv::DecorationBuiltIn);
  if (!decoration || decoration->literals.empty())
    return std::nullopt;
  return spv::BuiltIn(decoration->literals[0] & spv::BuiltInMax);
}

Global *findBuiltinVariable(const EntryPoint &entry, spv::BuiltIn builtin) {
  for (Global *global : entry.interface)
    if (builtinIn(global->decorations) == builtin)
      return global;
  return nullptr;
}

void annotate(std::vector<SpirvAnnotation> &annotations, uint32_t kind, Words literals) {
  if (!findAnnotation(annotations, kind))
    annotations.push_back({.kind = kind, .literals = literals.vec()});
}

void decorate(Global &global, spv::Decoration decoration, Words literals) {
  annotate(global.decorations, decoration, literals);
}

void addExecutionMode(EntryPoint &entry, spv::ExecutionMode mode, Words literals) {
  annotate(entry.spirvExecutionModes, mode, literals);
}

spv::StorageClass storageOf(const Global &global) {
  if (global.spirvStorageClass)
    return spv::StorageClass(*global.spirvStorageClass);
  return global.space() == Space::Workgroup ? spv::StorageClassWorkgroup
         : global.space() == Space::Input   ? spv::StorageClassInput
         : global.space() == Space::Output  ? spv::StorageClassOutput
                                            : spv::StorageClassPrivate;
}

bool isInLoop(const Value *instruction) {
  for (const Construct *owner = instruction->parent->owner; owner; owner = owner->parent->owner)
    if (owner->is(Op::Loop))
      return true;
  return false;
}

const Type *withLeafKind(Module &module, const Type *type, ScalarKind kind) {
  return type->isArray() ? module.arrayType(withLeafKind(module, type->element, kind), type->count)
                         : module.withScalar(type, kind);
}

} // namespace hlslc::spirv
