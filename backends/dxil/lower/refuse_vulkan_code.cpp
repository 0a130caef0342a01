#include "backends/dxil/lower/forms.h"
#include "backends/dxil/lower/lowerings.h"

namespace hlslc::dxil {

static bool isVulkanGlobal(const ir::Global *global) {
  return global && (global->space() == ir::Space::SpecConstant || global->spirvStorageClass);
}

void refuseVulkanCode(const Translation &translation) {
  const ir::Module &module = translation.module;
  if (!module.mayHave(VulkanOps) && llvm::none_of(module.globals, isVulkanGlobal))
    return;
  for (const ir::Function *function : module.functions)
    ir::forEachInstruction(function->body, [&](const ir::Value *instruction) {
      if (instruction->is(ir::Op::DeviceRef))
        translation.error(instruction->loc, "DXIL has no access to memory by address");
      else if (VulkanOps.contains(instruction->op))
        translation.error(instruction->loc,
                          "DXIL has no form of the operation '" + ir::opInfo(instruction->op).name + "'");
      for (const ir::Value *operand : instruction->operands)
        if (isVulkanGlobal(operand->asGlobal()))
          translation.error(instruction->loc, "'" + operand->asGlobal()->name + "' exists only in SPIR-V");
    });
}

} // namespace hlslc::dxil
