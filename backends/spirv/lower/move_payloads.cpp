#include "backends/spirv/lower/lowerings.h"
#include "backends/spirv/lower/payloads.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::spirv {

using namespace ir;

std::optional<spv::StorageClass> payloadStorage(const Value *instruction) {
  if (instruction->is(Op::TraceRay))
    return spv::StorageClassRayPayloadKHR;
  if (instruction->is(Op::CallShader))
    return spv::StorageClassCallableDataKHR;
  if (instruction->is(Op::ReportHit))
    return spv::StorageClassHitAttributeKHR;
  if (instruction->is(Op::DispatchMesh))
    return spv::StorageClassTaskPayloadWorkgroupEXT;
  return std::nullopt;
}

Global *createPayload(Compilation &compilation, const Value *like, llvm::StringRef name,
                      spv::StorageClass storage) {
  Module &module = compilation.module;
  Global *global = module.createGlobal(name, like->type->element, Space::Private, like->loc);
  global->spirvStorageClass = storage;
  // NVIDIA's instructions name a payload by its location.
  if (compilation.features.usesNvRayTracing() && storage != spv::StorageClassHitAttributeKHR)
    decorate(*global, spv::DecorationLocation, {static_cast<uint32_t>(module.globals.size())});
  return global;
}

/// Whether another function of a library uses the global.
static bool isUsedElsewhere(const Module &module, const Function &own, const Global *global) {
  bool isUsed = false;
  for (const Function *function : module.functions)
    if (function != &own)
      forEachInstruction(function->body, [&](Value *instruction) {
        isUsed |= llvm::is_contained(instruction->operands, global);
      });
  return isUsed;
}

void movePayloads(Compilation &compilation, StagedFunction staged) {
  Module &module = compilation.module;
  if (!module.mayHave({Op::TraceRay, Op::CallShader, Op::DispatchMesh}))
    return;
  llvm::SmallMapVector<Value *, spv::StorageClass, 4> wanted;
  Values passedToCalls;
  forEachInstruction(staged.function.body, [&](Value *instruction) {
    if (instruction->is(Op::Call))
      llvm::append_range(passedToCalls, instruction->operands);
    if (auto storage = payloadStorage(instruction))
      wanted.try_emplace(instruction->operands.back(), *storage);
  });
  for (auto [ref, storage] : wanted) {
    Global *global = ref->asGlobal();
    bool isTask = storage == spv::StorageClassTaskPayloadWorkgroupEXT;
    if (isTask && wanted.size() == 1 && global && global->space() == Space::Workgroup &&
        !isUsedElsewhere(module, staged.function, global)) {
      global->spirvStorageClass = storage;
    } else if (!isTask && storage != spv::StorageClassHitAttributeKHR && ref->is(Op::Var) &&
               !llvm::is_contained(passedToCalls, ref)) {
      ref->replacement = createPayload(compilation, ref, ref->text ? ref->text : "", storage);
      ref->parent->remove(ref);
    }
  }
  // The refs into a moved variable have its new space.
  forEachInstruction(staged.function.body, [&](Value *instruction) {
    forwardOperands(instruction);
    if (instruction->is(Op::Member) || instruction->is(Op::Element))
      instruction->type = module.refType(instruction->type->element, instruction->operand(0)->type->space,
                                         instruction->type->layout);
  });
}

} // namespace hlslc::spirv
