#include "ir/passes/analysis/regions.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

namespace hlslc::ir {

bool encloses(const Region *outer, const Region *inner) {
  if (outer && !outer->owner)
    return true;
  for (; inner; inner = enclosingRegion(inner))
    if (inner == outer)
      return true;
  return false;
}

void moveInstructions(Value *first, Value *end, Region &to, Value *position) {
  if (!first)
    return;
  Region &from = *first->parent;
  while (first != end) {
    Value *value = std::exchange(first, first->next);
    const DebugId records = std::exchange(value->records, 0);
    from.remove(value);
    value->records = records;
    if (to.recordsAt(position))
      to.debug->moveToFront(to.recordsAt(position), value->records);
    to.insert(value, position);
  }
  if (DebugId &left = from.recordsAt(end)) {
    to.debug->moveToFront(to.recordsAt(position), left);
    std::swap(to.recordsAt(position), left);
  }
}

llvm::SmallVector<Function *, 2> functionsReachedBy(const EntryPoint &entry) {
  llvm::SmallSetVector<Function *, 2> functions;
  functions.insert(entry.function);
  if (entry.patchConstantFunction)
    functions.insert(entry.patchConstantFunction);
  for (size_t next = 0; next < functions.size(); ++next)
    forEachInstruction(functions[next]->body, [&](Value *instruction) {
      if (instruction->op == Op::Call)
        functions.insert(instruction->callee);
    });
  return functions.takeVector();
}

bool holdsConstructs(const Region &region) {
  for (const Value *instruction : region)
    if (instruction->isConstruct())
      return true;
  return false;
}

Region *chosenArm(const Construct &construct, const Value *selector) {
  if (construct.op == Op::If)
    return construct.regions[selector->bits ? 0 : 1];
  for (Region *arm : construct.regions)
    if (llvm::is_contained(arm->cases, selector->bits))
      return arm;
  return construct.regions.back();
}

namespace {

class MergeSplitter {
public:
  MergeSplitter(Module &module, llvm::function_ref<bool(const Type *)> shouldSplit)
      : module(module), builder(module), shouldSplit(shouldSplit) {}

  void visit(Value *instruction) {
    builder.loc = instruction->loc;
    if (passesValues(instruction) && anyToSplit(instruction->operands)) {
      builder.insertBefore(instruction);
      Values pieces;
      for (Value *operand : instruction->operands)
        takeApart(operand, pieces);
      module.setOperands(instruction, pieces);
    }
    Construct *construct = instruction->asConstruct();
    if (!construct)
      return;
    builder.insertBefore(construct->next);
    split(construct->results, [&](const Type *type) { return module.addResult(construct, type); });
    for (Region *region : construct->regions) {
      builder.insertBefore(region->first);
      split(region->params, [&](const Type *type) { return module.addParam(*region, type); });
    }
  }

private:
  using Adder = llvm::function_ref<Value *(const Type *)>;

  bool anyToSplit(llvm::ArrayRef<Value *> values) const {
    return llvm::any_of(values, [&](Value *value) { return shouldSplit(value->type); });
  }

  void takeApart(Value *value, Values &pieces) {
    if (!shouldSplit(value->type))
      return pieces.push_back(value);
    for (unsigned index = 0; index < value->type->count; ++index)
      takeApart(builder.extract(value, index), pieces);
  }

  Value *assemble(const Type *type, Adder add) {
    if (!shouldSplit(type))
      return add(type);
    Values parts;
    for (unsigned index = 0; index < type->count; ++index)
      parts.push_back(assemble(type->part(index), add));
    return builder.construct(type, parts);
  }

  void split(llvm::MutableArrayRef<Value *> &merged, Adder add) {
    if (anyToSplit(merged))
      for (Value *old : std::exchange(merged, {}))
        old->replacement = assemble(old->type, add);
  }

  Module &module;
  Builder builder;
  llvm::function_ref<bool(const Type *)> shouldSplit;
};

} // namespace

void splitMerges(Module &module, Value *instruction, llvm::function_ref<bool(const Type *)> shouldSplit) {
  if (isControl(instruction->effect()))
    MergeSplitter(module, shouldSplit).visit(instruction);
}

} // namespace hlslc::ir
