#include "ir/core/address.h"
#include "ir/passes/analysis/regions.h"
#include "ir/passes/legalize/check_size.h"
#include "ir/passes/passes.h"
#include "ir/passes/rewrite/evaluate.h"

#include <fmt/core.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {
namespace {

void checkDescriptorIndex(PassContext &context, const Value &handle) {
  const Global &resource = *handle.operand(0)->asGlobal();
  const Value *index = handle.operand(1);
  if (index->op == Op::Constant && resource.descriptorCount() != 0 &&
      index->bits >= resource.descriptorCount())
    context.diagnostics.error(handle.loc,
                              fmt::format("index {} is out of bounds for '{}', which has {} elements",
                                          index->bits, resource.name, resource.descriptorCount()));
}

/// What the finished functions hold.
struct Contents {
  SizeCheck size;
  OpSet ops;
  llvm::DenseSet<const Value *> globals;
};

void finishFunction(PassContext &context, Function &function, Contents &contents) {
  Value *firstCode = nullptr;
  forEachInstruction(function.body, [&](Value *instruction) {
    contents.size.add(*instruction);
    contents.ops.add(instruction->op);
    const size_t usedCount = usedOperands(instruction).size();
    for (auto [position, operand] : llvm::enumerate(instruction->operands)) {
      if (operand->op == Op::Global)
        contents.globals.insert(operand);
      else if (position < usedCount || operand->op != Op::Undef)
        operand = withoutUndef(context.module, operand);
    }
    if (!firstCode && instruction->op != Op::Var)
      firstCode = instruction;
    else if (firstCode && instruction->op == Op::Var)
      moveBefore(instruction, firstCode);
    if (instruction->op == Op::Handle)
      checkDescriptorIndex(context, *instruction);
    if (instruction->op == Op::CounterIncrement || instruction->op == Op::CounterDecrement)
      if (Global *resource = resourceOf(instruction->operand(0)))
        resource->resource.hasCounter = true;
  });
}

} // namespace

void finishModule(PassContext &context) {
  Module &module = context.module;
  Contents contents{SizeCheck(context.diagnostics)};
  for (Function *function : module.functions)
    finishFunction(context, *function, contents);
  module.narrowOps(contents.ops);
  llvm::erase_if(module.globals, [&](Global *global) {
    bool isUsed = contents.globals.contains(global);
    if (global->space() == Space::Resource)
      global->resource.used = isUsed;
    if (isUsed && global->initializer)
      global->initializer = withoutUndef(module, global->initializer);
    bool isDroppable = global->space() == Space::Private || global->space() == Space::Workgroup;
    return isDroppable && !isUsed && !global->spirvStorageClass;
  });
  module.isOptimized = true;
}

} // namespace hlslc::ir
