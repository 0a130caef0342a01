#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/lower/lowerings.h"
#include "ir/core/value_map.h"

namespace hlslc::dxil {

void narrowLoads(const Translation &translation) {
  ir::Module &module = translation.module;
  if (!translation.hasShaderModel(2) || !module.mayHave({ir::Op::RecordRef, ir::Op::RawRef}))
    return;
  ir::ValueMap<uint32_t> componentCounts;
  for (const ir::Function *function : module.functions)
    ir::forEachInstruction(function->body, [&](ir::Value *instruction) {
      if (instruction->operands.empty() || !isCallOf(instruction->operand(0), Op::RawBufferLoad))
        return;
      // Residency is that of all the bytes that the source asked for.
      uint32_t &count = componentCounts[instruction->operand(0)];
      count = std::max(count, instruction->is(ir::Op::Extract) ? instruction->imm + 1 : MaxRawComponents);
    });
  for (uint32_t number = 0; number < componentCounts.size(); ++number) {
    ir::Value *&mask = componentCounts.key(number)->operands[RawLoadMaskOperand];
    mask = module.uint32(uint32_t(mask->bits) & componentMask(componentCounts.item(number)));
  }
}

} // namespace hlslc::dxil
