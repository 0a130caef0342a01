//   lane  0 1 2 3 4 5 6 7     thread (x, y) of a 4 by 2 group     0 1 4 5
//                                                                 2 3 6 7
#include "ir/core/address.h"
#include "ir/passes/lower/lower.h"
#include "ir/passes/lowerings.h"

namespace hlslc::ir {

static Value *renumberedId(Builder &builder, const EntryPoint &entry, SystemValue id, IdLoader loadId) {
  Module &module = builder.module;
  auto with = [&](Op op, Value *value, uint32_t number) {
    return builder.op(op, {value, module.uint32(number)});
  };
  auto [width, height, depth] = entry.threadGroupSize;
  Value *lane = loadId(builder, SystemValue::GroupIndex, module.uintType());
  Value *quad = with(Op::Shr, lane, 2);
  Value *x = builder.add(with(Op::Mul, with(Op::Rem, quad, width / 2), 2), with(Op::And, lane, 1));
  // Counted through all slices.
  Value *row =
      builder.add(with(Op::Mul, with(Op::Div, quad, width / 2), 2), with(Op::And, with(Op::Shr, lane, 1), 1));
  if (id == SystemValue::GroupIndex)
    return builder.add(with(Op::Mul, row, width), x);
  Value *inGroup = depth == 1 ? builder.vector({x, row, module.uint32(0)})
                              : builder.vector({x, with(Op::Rem, row, height), with(Op::Div, row, height)});
  if (id == SystemValue::GroupThreadID)
    return inGroup;
  Value *group = loadId(builder, SystemValue::GroupID, inGroup->type);
  Value *size = builder.vector({module.uint32(width), module.uint32(height), module.uint32(depth)});
  return builder.add(builder.mul(group, size), inGroup);
}

void formSquareQuads(Module &module, const EntryPoint &entry,
                     llvm::function_ref<SystemValue(const Global &)> threadIdIn, IdLoader loadId) {
  rewrite(module, *entry.function, {Op::Load}, [&](Builder &builder, Value *load) -> Value * {
    Value *ref = load->operand(0);
    const Global *input = ref->type->space == Space::Input ? rootOf(ref)->asGlobal() : nullptr;
    SystemValue id = input ? threadIdIn(*input) : SystemValue::None;
    if (id == SystemValue::None)
      return nullptr;
    Value *value = renumberedId(builder, entry, id, loadId);
    if (ref->is(Op::Element) && value->type->isVector())
      value = builder.extractDynamic(value, ref->operand(1));
    Values components;
    builder.flatten(builder.convert(value, load->type->scalar), components);
    llvm::ArrayRef<Value *> rest = components;
    return builder.unflatten(load->type, rest);
  });
}

} // namespace hlslc::ir
