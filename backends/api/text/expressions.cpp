// Decides which instructions are written within their users. Users come first, so the walk goes backwards,
// and each value learns where its one use is finally evaluated.
#include "backends/api/text/function_plan.h"
#include "ir/core/address.h"
#include "ir/passes/analysis/memory.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::text {
namespace {

using namespace ir;

/// Keeps most statements to one line.
constexpr uint32_t MaxExpressionLength = 16;

bool maySkipOperands(const Value *user, llvm::StringRef pattern) {
  return user->is(Op::Select) || (user->type->isBool() && (user->is(Op::And) || user->is(Op::Or))) ||
         pattern.find_first_of("?&|") != llvm::StringRef::npos;
}

class ExpressionPlanner {
public:
  ExpressionPlanner(FunctionPlan &plan, Translation &translation)
      : plan(plan), translation(translation), module(translation.module) {}

  void run(Function &function) {
    number(function.body);
    for (Value *instruction : plan.instructions)
      measure(instruction);
    for (Value *instruction : plan.instructions)
      plan.entries[instruction].uses = 0;
    for (Value *instruction : llvm::reverse(plan.instructions))
      place(instruction);
  }

private:
  Effect effectOf(const Value *instruction) const {
    return instruction->is(Op::Call) && translation.hasNoEffect(instruction->callee) ? Effect::Volatile
                                                                                     : instruction->effect();
  }

  void number(const Region &region) {
    for (Value *instruction : region) {
      plan.entries[instruction] = {.position = static_cast<uint32_t>(plan.instructions.size()),
                                   .epoch = epoch};
      plan.instructions.push_back(instruction);
      for (Value *operand : instruction->operands)
        if (operand->isLocal())
          ++plan.entries[operand].uses;
      if (const Construct *construct = instruction->asConstruct()) {
        for (const Region *inner : construct->regions)
          number(*inner);
        plan.entries[instruction].end = plan.instructions.size() - 1;
      }
      epoch += hasSideEffect(effectOf(instruction));
    }
  }

  /// A read of a constant or an input by name, which is as short as a name of its own.
  bool isPlainRead(Value *instruction) const {
    if (!isInvariantLoad(module, instruction))
      return false;
    Value *ref = instruction->operand(0);
    while (ref->is(Op::Member) || (ref->is(Op::Element) && ref->operand(1)->isConstant()))
      ref = ref->operand(0);
    return ref->is(Op::Global) ||
           (isKitOp(ref, OpView) && ref->operand(0)->type->resource->resourceClass == ResourceClass::CBV);
  }

  bool isCheap(Value *instruction) const {
    const bool changesSign = instruction->is(Op::Bitcast) && instruction->type->isInteger() &&
                             instruction->operand(0)->type->isInteger();
    return changesSign || instruction->is(Op::Extract) || isKitOp(instruction, OpSwizzle) ||
           isKitOp(instruction, OpSplat) || isPlainRead(instruction);
  }

  static bool isMemberOfParameter(const Value *value) {
    while (value->is(Op::Extract) && value->operand(0)->type->isStruct())
      value = value->operand(0);
    return value->is(Op::Param);
  }

  static bool cannotBeNamed(const Value *instruction) {
    return (instruction->type->isRef() && !instruction->is(Op::Var)) || instruction->type->isResource();
  }

  /// Names the longest operands of an expression that would be too long.
  void measure(Value *instruction) {
    auto lengthOf = [&](Value *operand) -> uint32_t {
      const FunctionPlan::Entry *entry = operand->isInstruction() ? plan.entries.find(operand) : nullptr;
      if (!entry)
        return operand->isNone() ? 0 : operand->is(Op::ConstantComposite) && !splatValue(operand) ? 3 : 1;
      bool mayBeWithin = cannotBeNamed(operand) || isCheap(operand) ||
                         (entry->uses == 1 && operand->parent == instruction->parent);
      return mayBeWithin && !entry->needsName && translation.sourceNameOf(operand).empty() ? entry->length
                                                                                           : 1;
    };
    if (isControl(instruction->effect()))
      return;
    uint32_t length = cannotBeNamed(instruction) || isCheap(instruction) || instruction->is(Op::Load)
                          ? instruction->is(Op::Member)
                          : 1;
    for (Value *operand : instruction->operands)
      length += lengthOf(operand);
    while (length > MaxExpressionLength) {
      Value *longest = nullptr;
      for (Value *operand : instruction->operands)
        if (!cannotBeNamed(operand) && lengthOf(operand) > (longest ? lengthOf(longest) : 3))
          longest = operand;
      if (!longest)
        break;
      length -= lengthOf(longest) - 1;
      plan.entries[longest].needsName = true;
    }
    plan.entries[instruction].length = length;
  }

  Placing placingOf(Value *instruction, const FunctionPlan::Entry &entry) const {
    const Effect effect = effectOf(instruction);
    if (cannotBeNamed(instruction))
      return Placing::Repeated;
    if (entry.uses == 0 || entry.needsName || hasSideEffect(effect) || instruction->is(Op::Var) ||
        isKitOp(instruction, OpCopy))
      return Placing::Statement;
    // What a terminator passes on gets its name from the variable.
    bool isPassed = entry.uses == 1 && (entry.user->isTerminator() || entry.user->is(Op::Loop));
    if (!isPassed && !isPlainRead(instruction) && !isMemberOfParameter(instruction) &&
        !translation.sourceNameOf(instruction).empty())
      return Placing::Statement;
    if (isCheap(instruction))
      return Placing::Repeated;
    if (entry.uses != 1 || entry.site.region != instruction->parent)
      return Placing::Statement;
    // A language can say `precise` only of a variable.
    if (instruction->has(FlagPrecise) && instruction->type->isFloat() &&
        !(entry.user->has(FlagPrecise) && entry.user->type->isFloat()))
      return Placing::Statement;
    if (isStateless(effect) || isInvariantRead(module, Prototype::of(instruction, instruction->operands)))
      return Placing::Inline;
    bool keepsOrder =
        entry.site.epoch == entry.epoch && (effect == Effect::Read || !entry.site.isConditional);
    return keepsOrder ? Placing::Inline : Placing::Statement;
  }

  void place(Value *instruction) {
    FunctionPlan::Entry &entry = plan.entries[instruction];
    entry.placing = placingOf(instruction, entry);
    FunctionPlan::Site site = entry.placing == Placing::Statement
                                  ? FunctionPlan::Site{instruction->parent, entry.epoch}
                                  : entry.site;
    const llvm::StringRef pattern = translation.patternOf(instruction);
    site.isConditional |= maySkipOperands(instruction, pattern);
    const uint32_t copies = entry.placing == Placing::Repeated ? entry.uses : 1;
    for (auto [index, operand] : llvm::enumerate(instruction->operands)) {
      if (!operand->isInstruction())
        continue;
      size_t mentions = pattern.empty() ? 1 : pattern.count("{" + std::to_string(index) + "}");
      FunctionPlan::Entry &used = plan.entries[operand];
      used.uses = std::min<size_t>(used.uses + copies * mentions, 2);
      used.user = instruction;
      used.site = site;
    }
  }

  FunctionPlan &plan;
  Translation &translation;
  Module &module;
  uint32_t epoch = 0;
};

} // namespace

void FunctionPlan::forEachMergeRead(Value *value, llvm::function_ref<void(Value *)> visit) {
  if (isMerge(value))
    return visit(value);
  if (const Entry *entry = entries.find(value); entry && entry->placing != Placing::Statement)
    for (Value *operand : value->operands)
      forEachMergeRead(operand, visit);
}

void planExpressions(FunctionPlan &plan, Translation &translation, Function &function) {
  ExpressionPlanner(plan, translation).run(function);
}

} // namespace hlslc::text
