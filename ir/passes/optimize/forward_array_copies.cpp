// Reads an array from the read-only memory that it was filled from, element by element. That is what
// splitting leaves of a buffer that was copied into a member of a struct:
//
//   a[0] = b.m[0].x;  a[1] = b.m[1].x;  use(a[i])   ->   use(b.m[i].x)
//
// An element that was not copied yet is undefined, so neither the order nor the number of the stores matters.

#include "ir/core/address.h"
#include "ir/passes/analysis/memory.h"
#include "ir/passes/analysis/regions.h"
#include "ir/passes/passes.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {
namespace {

/// Where an array's elements come from: the steps from `base`, each a member's number or the array's next
/// index.
struct Source {
  static constexpr uint32_t Index = UINT32_MAX;

  Value *base = nullptr;
  llvm::SmallVector<uint32_t, 4> steps;

  bool operator==(const Source &) const = default;
};

struct Copy {
  Source source;
  Values stores, loads;
  bool isRuledOut = false;
};

/// It has no base unless the store copies from a place with the same indices.
Source sourceOf(const Module &module, const Value &store) {
  const Value *value = store.operand(1);
  if (!isInvariantLoad(module, value) || value->has(FlagSparse))
    return {};
  Source source{value->operand(0)};
  Value *&from = source.base;
  for (const Value *to = store.operand(0); to->op != Op::Var; to = to->operand(0), from = from->operand(0)) {
    for (; from->op == Op::Member; from = from->operand(0))
      source.steps.push_back(from->imm);
    if (from->op != Op::Element || from->operand(1) != to->operand(1) ||
        from->operand(0)->type->element->count != to->operand(0)->type->element->count)
      return {};
    source.steps.push_back(Source::Index);
  }
  std::reverse(source.steps.begin(), source.steps.end());
  return source;
}

/// Whether `base` can be another place in a later turn of a loop, while the variable keeps its contents.
bool mayMove(const Value *base, const Value *variable) {
  if (base->isLocal())
    for (const Region *region = definingRegion(base); !encloses(region, variable->parent);
         region = enclosingRegion(region))
      if (region->owner->op == Op::Loop)
        return true;
  return false;
}

/// Returns false if the use keeps the array from being read from its source.
bool noteUse(const Module &module, Copy &copy, const Value *variable, Value *user) {
  if (user->op == Op::Store) {
    const Source source = sourceOf(module, *user);
    if (copy.stores.empty())
      copy.source = source;
    copy.stores.push_back(user);
    return source.base && source == copy.source && !mayMove(source.base, variable);
  }
  if (user->op != Op::Load || copy.stores.empty())
    return user->op == Op::Element;
  copy.loads.push_back(user);
  return isVisibleIn(copy.source.base, user->parent) &&
         accessPath(user->operand(0)).size() >= size_t(llvm::count(copy.source.steps, Source::Index));
}

Value *read(Builder &builder, const Source &source, const Value &load) {
  const Values path = accessPath(load.operand(0));
  llvm::ArrayRef<Value *> rest = path;
  Value *ref = source.base;
  for (uint32_t step : source.steps)
    ref = step == Source::Index ? builder.element(ref, rest.consume_front()->operand(1))
                                : builder.member(ref, step);
  for (const Value *step : rest)
    ref = builder.element(ref, step->operand(1));
  return builder.load(ref);
}

} // namespace

void forwardArrayCopies(PassContext &context, Function &function) {
  Module &module = context.module;
  llvm::MapVector<Value *, Copy> copies;
  forEachInstruction(function.body, [&](Value *instruction) {
    if (instruction->op == Op::Var && instruction->type->element->isArray() &&
        instruction->type->element->withoutArrays()->isNumeric())
      copies[instruction];
    for (Value *operand : instruction->operands) {
      auto *found = operand->type->isRef() ? copies.find(rootOf(operand)) : copies.end();
      if (found != copies.end() && !found->second.isRuledOut)
        found->second.isRuledOut = !noteUse(module, found->second, found->first, instruction);
    }
  });
  copies.remove_if([](const auto &entry) { return entry.second.isRuledOut || entry.second.loads.empty(); });
  if (copies.empty())
    return;
  Builder builder(module);
  for (auto &[variable, copy] : copies) {
    for (Value *load : copy.loads) {
      builder.insertBefore(load);
      builder.loc = load->loc;
      replace(load, read(builder, copy.source, *load));
    }
    for (Value *store : copy.stores)
      store->parent->remove(store);
    module.debug.markStale(variable);
  }
  removeDeadCode(module, function);
}

} // namespace hlslc::ir
