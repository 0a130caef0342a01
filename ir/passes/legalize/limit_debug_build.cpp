// A debug build keeps values that nothing but a variable holds. Some of those would change more than the
// code:
//
//   float4 unused = shadows.Sample(s, uv);   // `shadows` would take a register from the next texture.
//
// Such a value is tainted, and so is all that depends on it. None of it is needed, so once no record names it
// and no step stands in it, it is dead.

#include "ir/core/debug_records.h"
#include "ir/passes/analysis/kept_calls.h"
#include "ir/passes/analysis/regions.h"
#include "ir/passes/passes.h"
#include "ir/verify/stage_rules.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {
namespace {

bool hasVariableOffset(const Value &instruction) {
  const bool samples = instruction.family() == OpFamily::Sample;
  return (samples || instruction.op == Op::TexelLoad) && !instruction.operand(samples ? 3 : 2)->isLiteral();
}

bool isPastItsArray(const Value &instruction) {
  if (instruction.op != Op::Element || instruction.operand(1)->op != Op::Constant)
    return false;
  const uint64_t count = instruction.operand(0)->type->element->count;
  return count != 0 && instruction.operand(1)->bits >= count;
}

class Limiter {
public:
  explicit Limiter(PassContext &context) : context(context), module(context.module) {
    for (Function *function : module.functions)
      forEachNeeded(module, *function, [&](Value *value) {
        needed.insert(value);
        if (value->isInstruction())
          llvm::copy_if(value->operands, std::back_inserter(usedGlobals),
                        [](const Value *operand) { return operand->op == Op::Global; });
      });
    needed.insert(usedGlobals.begin(), usedGlobals.end());
  }

  void run(Function &function, Stage stage) {
    tainted.clear();
    forEachInstruction(function.body, [&](Value *instruction) {
      if (!needed.contains(instruction) && isUnwelcome(*instruction, stage))
        tainted.insert(instruction);
    });
    if (tainted.empty())
      return;
    for (size_t before = 0; before != tainted.size();) {
      before = tainted.size();
      forEachInstruction(function.body, [&](Value *instruction) { spread(*instruction); });
    }
    forEachInstruction(function.body, [&](Value *instruction) { release(*instruction); });
    removeDeadCode(module, function);
  }

private:
  bool isUnwelcome(const Value &instruction, Stage stage) const {
    if (stage != Stage::Library && !isAllowedIn(stage, instruction))
      return true;
    if (const Global *read =
            instruction.op == Op::Load ? rootOf(instruction.operand(0))->asGlobal() : nullptr)
      return hasUnreadableInput(*read, stage) ||
             (read->space() == Space::Workgroup && !needed.contains(read));
    if (hasVariableOffset(instruction) || isPastItsArray(instruction))
      return true;
    // These ask things of the thread group's shape and of the shader model, or need an input that can be
    // traced.
    if (instruction.op == Op::Interpolate ||
        (instruction.effect() == Effect::Derivative && stage != Stage::Pixel))
      return true;
    if (instruction.op == Op::HeapHandle || instruction.op == Op::Handle) {
      const Value *index = instruction.operands.back();
      const Value *resource = instruction.op == Op::Handle ? instruction.operand(0) : nullptr;
      const uint64_t count = resource ? resource->asGlobal()->descriptorCount() : 0;
      return (count != 0 && index->op == Op::Constant && index->bits >= count) ||
             (context.options.packsRegisters && !needed.contains(resource));
    }
    return !isControl(instruction.effect()) && llvm::any_of(instruction.operands, [](const Value *operand) {
      return operand->type->isResource() &&
             !OpSet{Op::Handle, Op::HeapHandle, Op::Param}.contains(operand->op);
    });
  }

  void taint(const Value *value) {
    if (value && !needed.contains(value))
      tainted.insert(value);
  }

  void spread(Value &instruction) {
    auto isTainted = [&](const Value *value) { return tainted.contains(value); };
    forEachPassedValue(&instruction, [&](Value *passed, Value *receiver) {
      if (isTainted(passed))
        taint(receiver);
    });
    if (isTainted(instruction.parent->owner) || llvm::any_of(usedOperands(&instruction), isTainted))
      taint(&instruction);
    if (!isTainted(&instruction))
      return;
    taint(writtenBy(&instruction));
    if (const Construct *construct = instruction.asConstruct()) {
      llvm::for_each(construct->results, [&](const Value *result) { taint(result); });
      for (const Region *region : construct->regions)
        llvm::for_each(region->params, [&](const Value *param) { taint(param); });
    }
  }

  void release(Value &instruction) {
    if (instruction.records)
      for (DebugRecord &record : module.debug.edit(instruction.records))
        if (tainted.contains(record.value) || tainted.contains(instruction.parent->owner))
          record.value = nullptr;
    if (instruction.op == Op::DebugStep && tainted.contains(&instruction))
      instruction.parent->remove(&instruction);
  }

  PassContext &context;
  Module &module;
  Values usedGlobals;
  llvm::DenseSet<const Value *> needed, tainted;
};

void endDebugBuild(Module &module) {
  module.debug.keepsValues = false;
  for (Function *function : module.functions) {
    forEachInstruction(function->body, [](Value *instruction) {
      if (instruction->op == Op::DebugStep)
        instruction->parent->remove(instruction);
    });
    removeDeadCode(module, *function);
  }
}

} // namespace

void limitDebugBuild(PassContext &context) {
  Module &module = context.module;
  if (!context.options.keepsSteps)
    return endDebugBuild(module);
  settleRecords(module);
  llvm::DenseMap<const Function *, Stage> stages;
  for (const EntryPoint &entry : module.entryPoints)
    stages[entry.function] = entry.stage;
  Limiter limiter(context);
  for (Function *function : module.functions)
    limiter.run(*function, stages.try_emplace(function, module.options.stage).first->second);
}

} // namespace hlslc::ir
