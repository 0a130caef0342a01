#include "driver/reflect/usage.h"

#include "ir/core/address.h"

namespace hlslc::reflect {

Usage::Usage(const ir::Module &module) {
  for (const ir::Function *function : module.functions)
    ir::forEachInstruction(function->body, [&](ir::Value *instruction) {
      for (ir::Value *operand : instruction->operands) {
        if (operand->is(ir::Op::Global))
          mentioned.insert(operand);
        if (!operand->is(ir::Op::BlockRef) || operand->operand(0)->is(ir::Op::HeapHandle))
          continue;
        ir::Value *handle = operand->operand(0);
        const void *block = ir::resourceOf(handle);
        readMembers.insert({block ? block : handle->type, instruction->is(ir::Op::Member) ? instruction->imm
                                                          : instruction->is(ir::Op::Base) ? 0
                                                                                          : AllMembers});
      }
    });
}

bool Usage::readsMember(const ir::Global &block, uint32_t member) const {
  for (const void *key : std::initializer_list<const void *>{&block, block.valueType()->withoutArrays()})
    if (readMembers.contains({key, member}) || readMembers.contains({key, AllMembers}))
      return block.resource.used;
  return false;
}

} // namespace hlslc::reflect
