#include "ir/core/address.h"
#include "ir/passes/lower/lower.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {
namespace {

/// The handle behind `value`, itself a handle or a ref, if it picks from a bounded array at run time.
Value *dynamicHandleOf(Value *value) {
  while (value->type->isRef() && value->isInstruction() && !value->operands.empty())
    value = value->operand(0);
  bool isDynamic =
      value->is(Op::Handle) && !value->operand(1)->isNone() && !value->operand(1)->is(Op::Constant);
  return isDynamic && resourceOf(value)->descriptorCount() != 0 ? value : nullptr;
}

/// A copy of `value`, and of the refs that lead to it from `handle`, for one element of the handle's array.
Value *specialize(Builder &builder, Value *value, Value *handle, uint32_t element) {
  Values operands(value->operands);
  if (value == handle)
    operands[1] = builder.module.uint32(element);
  for (Value *&operand : operands)
    if (value != handle && dynamicHandleOf(operand) == handle)
      operand = specialize(builder, operand, handle, element);
  return builder.emit(Prototype::of(value, operands));
}

class IndexSwitching {
public:
  IndexSwitching(Module &module, llvm::function_ref<bool(const Value &)> isRefused)
      : module(module), isRefused(isRefused) {}

  void visit(const Region &region) {
    for (Value *instruction : region) {
      forwardOperands(instruction);
      if (Value *status = instruction->is(Op::Status) ? statuses.lookup(instruction->operand(0)) : nullptr) {
        instruction->replacement = status;
        instruction->parent->remove(instruction);
        continue;
      }
      Construct *construct = instruction->asConstruct();
      auto *dynamic = llvm::find_if(instruction->operands, [&](Value *operand) {
        const Value *handle = dynamicHandleOf(operand);
        return handle && (!isRefused || isRefused(*handle));
      });
      if (!instruction->type->isRef() && dynamic != instruction->operands.end())
        construct = expand(instruction, dynamicHandleOf(*dynamic));
      if (construct)
        for (Region *inner : construct->regions)
          visit(*inner);
    }
  }

private:
  /// Replaces an access with a switch that makes it to each element in turn. Returns the switch.
  Construct *expand(Value *access, Value *handle) {
    auto count = static_cast<uint32_t>(resourceOf(handle)->descriptorCount());
    Builder builder(module);
    builder.loc = access->loc;
    builder.insertBefore(access);
    Construct *choice = builder.createSwitch(handle->operand(1), count);
    bool hasResult = !access->type->isVoid(), hasStatus = access->has(FlagSparse);
    if (hasResult)
      access->replacement = module.addResult(choice, access->type);
    if (hasStatus)
      statuses[access->replacement] = module.addResult(choice, module.uintType());
    for (uint32_t element = 0; element < count; ++element) {
      if (element + 1 < count)
        module.setCases(*choice->regions[element], {element});
      builder.appendTo(*choice->regions[element]);
      Value *copy = specialize(builder, access, handle, element);
      Values results;
      if (hasResult)
        results.push_back(copy);
      if (hasStatus)
        results.push_back(builder.op(Op::Status, {copy}));
      builder.exit(choice, results);
    }
    access->parent->remove(access);
    return choice;
  }

  Module &module;
  llvm::function_ref<bool(const Value &)> isRefused;
  /// For the result that stands for a sparse read, the one that gives its residency code.
  llvm::SmallDenseMap<const Value *, Value *> statuses;
};

} // namespace

void switchOnIndices(Module &module, Function &function, llvm::function_ref<bool(const Value &)> isRefused) {
  IndexSwitching(module, isRefused).visit(function.body);
}

} // namespace hlslc::ir
