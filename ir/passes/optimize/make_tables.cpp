#include "ir/core/address.h"
#include "ir/passes/passes.h"

#include <llvm/ADT/MapVector.h>

namespace hlslc::ir {
namespace {

/// A table may be this many times as large as the part of it that is written.
constexpr uint64_t MaxSparseness = 4;

struct Candidate {
  bool isTable = true;
  /// The constant in each scalar that is written, by its position in Builder::flatten.
  llvm::DenseMap<uint64_t, Value *> scalars;
  Values stores;
};

/// Returns false unless the store puts constants in known places that hold no others.
bool noteStore(Module &module, Candidate &candidate, Value *store) {
  if (!store->operand(1)->isConstant())
    return false;
  uint64_t position = 0;
  for (Value *step : accessPath(store->operand(0))) {
    const Value *index = step->operand(1);
    if (index->op != Op::Constant || index->bits >= step->operand(0)->type->element->count)
      return false;
    position += index->bits * step->type->element->leafCount;
  }
  Values leaves;
  Builder(module).flatten(store->operand(1), leaves);
  for (Value *leaf : leaves)
    if (candidate.scalars.try_emplace(position++, leaf).first->second != leaf)
      return false;
  candidate.stores.push_back(store);
  return true;
}

void replaceWithTable(Module &module, Value *variable, const Candidate &candidate) {
  const Type *type = variable->type->element;
  Values leaves(type->leafCount, module.undef(module.scalarType(type->withoutArrays()->scalar)));
  for (auto [position, constant] : candidate.scalars)
    leaves[position] = constant;
  llvm::ArrayRef<Value *> rest = leaves;
  Global *table =
      module.createGlobal(variable->text ? variable->text : "table", type, Space::Private, variable->loc);
  table->isConstant = true;
  table->initializer = Builder(module).unflatten(type, rest);
  for (Value *store : candidate.stores)
    store->parent->remove(store);
  variable->replacement = table;
  variable->parent->remove(variable);
}

} // namespace

// A load before the store of its scalar would be undefined, so the order of the two does not matter.
void makeTables(PassContext &context, Function &function) {
  Module &module = context.module;
  llvm::MapVector<Value *, Candidate> candidates;
  forEachInstruction(function.body, [&](Value *instruction) {
    if (instruction->op == Op::Var && instruction->type->element->isArray() &&
        instruction->type->element->withoutArrays()->isNumeric())
      candidates[instruction];
    if (candidates.empty() || instruction->op == Op::Element || instruction->op == Op::Load)
      return;
    for (Value *operand : instruction->operands) {
      auto *found = operand->type->isRef() ? candidates.find(rootOf(operand)) : candidates.end();
      if (found != candidates.end() && found->second.isTable)
        found->second.isTable = instruction->op == Op::Store && noteStore(module, found->second, instruction);
    }
  });
  candidates.remove_if([](const auto &entry) {
    const auto &[variable, candidate] = entry;
    return !candidate.isTable ||
           variable->type->element->leafCount > candidate.scalars.size() * MaxSparseness;
  });
  if (candidates.empty())
    return;
  for (auto &[variable, candidate] : candidates)
    replaceWithTable(module, variable, candidate);
  Builder builder(module);
  forEachInstruction(function.body, [&](Value *instruction) {
    forwardOperands(instruction);
    if (instruction->op == Op::Element)
      instruction->type = builder.partRefType(instruction->operand(0)->type, 0);
  });
}

} // namespace hlslc::ir
