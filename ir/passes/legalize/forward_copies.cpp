#include "ir/core/address.h"
#include "ir/core/value_map.h"
#include "ir/passes/analysis/memory.h"
#include "ir/passes/analysis/regions.h"
#include "ir/passes/analysis/residents.h"
#include "ir/passes/passes.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {
namespace {

/// When memory is written, in program order.
class WriteTimes {
public:
  void note(Value *instruction, uint32_t time) {
    if (instruction->effect() != Effect::Write)
      return;
    Value *root = instruction->op == Op::Store ? rootOf(instruction->operand(0)) : nullptr;
    (root && root->op != Op::Param ? byMemory[memoryOf(root)] : anywhere).push_back(time);
  }

  /// Whether what `ref` points at is the same at both times, and between them.
  bool isUnchanged(Value *ref, uint32_t from, uint32_t to) {
    auto hasNone = [&](llvm::ArrayRef<uint32_t> times) {
      const uint32_t *next = llvm::lower_bound(times, from);
      return next == times.end() || *next > to;
    };
    Value *root = rootOf(ref);
    return root->op != Op::Param && hasNone(anywhere) && hasNone(byMemory[memoryOf(root)]);
  }

private:
  /// Any two buffers may be one.
  static Value *memoryOf(Value *root) {
    return root->op == Op::Var || root->op == Op::Global ? root : nullptr;
  }

  llvm::DenseMap<Value *, llvm::SmallVector<uint32_t>> byMemory;
  llvm::SmallVector<uint32_t> anywhere;
};

class CopyForwarder {
public:
  CopyForwarder(Module &module, bool isOnlyForReadOnly)
      : module(module), isOnlyForReadOnly(isOnlyForReadOnly), builder(module) {}

  void run(Function &function) {
    forEachInstruction(function.body, [&](Value *instruction) { analyze(instruction); });
    if (hasCandidates)
      forEachInstruction(function.body, [&](Value *instruction) { forward(instruction); });
  }

private:
  struct Copy {
    Value *store = nullptr; ///< The last of those that fill it before it is read.
    Value *lastRead = nullptr;
    bool isRuledOut = false;
    bool isIndexed = false;  ///< An array in it has a dynamic index.
    Value *source = nullptr; ///< A ref to the same contents, or the value.
  };

  Copy *copyBehind(Value *ref) {
    Copy *copy = ref->type->isRef() ? copies.find(rootOf(ref)) : nullptr;
    return copy && !copy->isRuledOut ? copy : nullptr;
  }

  void analyze(Value *instruction) {
    forwardOperands(instruction);
    writes.note(instruction, ++now);
    if (instruction->op == Op::Load || instruction->op == Op::Next || instruction->op == Op::NextIf)
      times[instruction] = now;
    if (instruction->op == Op::Var && instruction->type->element->isAggregate())
      copies[instruction] = {};
    for (Value *operand : instruction->operands)
      if (Copy *copy = copyBehind(operand))
        noteUse(*copy, instruction, operand);
  }

  void noteUse(Copy &copy, Value *user, Value *ref) {
    const Type *whole = ref->type->element;
    if (user->op == Op::Element) {
      copy.isIndexed |= whole->isArray() &&
                        (user->operand(1)->op != Op::Constant || user->operand(1)->bits >= whole->count);
    } else if (user->op == Op::Store && ref->op == Op::Var && !copy.lastRead && user->parent == ref->parent) {
      copy.store = user;
      hasCandidates = true;
    } else if (user->op == Op::Load && copy.store) {
      copy.lastRead = user;
    } else {
      copy.isRuledOut = !isPartRef(user);
    }
  }

  /// Whether the memory that `load` reads still holds the same whenever the copy is read.
  bool outlastsReads(Value &load, const Copy &copy) {
    if (!copy.lastRead || !isSteady(rootOf(load.operand(0))))
      return false;
    // A loop comes back to the read after everything else in it.
    Value *end = copy.lastRead;
    for (Region *region = end->parent; region != load.parent; region = enclosingRegion(region))
      if (region->owner->op == Op::Loop)
        end = region->owner->latch().last;
    return writes.isUnchanged(load.operand(0), times.lookup(&load), times.lookup(end));
  }

  Value *sourceOf(const Copy &copy, Value &store) {
    Value *value = store.operand(1);
    if (isInvariantLoad(module, value))
      return value->operand(0);
    if (isOnlyForReadOnly)
      return nullptr;
    if (value->op == Op::Load && copy.isIndexed && outlastsReads(*value, copy))
      return value->operand(0);
    if (!copy.isIndexed)
      return value;
    if (!value->isConstant() || value->type->hasHandles)
      return nullptr;
    Global *&table = tables[value];
    if (!table) {
      const char *name = store.operand(0)->text;
      table = module.createGlobal(name ? name : "table", value->type, Space::Private, store.operand(0)->loc);
      table->initializer = value;
      table->isConstant = true;
    }
    return table;
  }

  Value *read(Value *source, Value &load) {
    for (Value *step : accessPath(load.operand(0))) {
      if (source->type->isRef())
        source = repeatStep(builder, source, *step);
      else if (step->op == Op::Base)
        for (uint32_t left = step->imm; left != 0; --left)
          source = builder.extract(source, 0);
      else if (source->type->isAggregate())
        source = builder.extract(source, step->op == Op::Member ? step->imm : step->operand(1)->bits);
      else
        source = builder.extractDynamic(source, step->operand(1));
    }
    if (!source->type->isRef())
      return source;
    Value *direct = builder.load(source);
    uint32_t time = times.lookup(&load);
    times[direct] = time;
    return direct;
  }

  /// A debug build makes the copy all the same, so that it can be shown.
  bool isShown(const Value *variable) const {
    constexpr uint64_t MaxShownLeaves = 1024;
    return module.debug.keepsValues && residents.hasAny(variable) && !variable->type->element->hasHandles &&
           variable->type->element->leafCount <= MaxShownLeaves;
  }

  /// Says that the variables in the memory at `ref` hold `value` from `position` on.
  void describe(Value *ref, Value *value, Value &position) {
    if (!residents.hasAny(rootOf(ref)))
      return;
    if (const DebugRecord place = atRoot({.value = ref}); place.value)
      residents.describe(place.value, place.sourceLeaf, value, module.debug.edit(position.records));
  }

  void forward(Value *instruction) {
    forwardOperands(instruction);
    if (!module.debug.isEmpty())
      residents.noteBefore(*instruction);
    Copy *copy = instruction->op == Op::Load || instruction->op == Op::Store
                     ? copyBehind(instruction->operand(0))
                     : nullptr;
    if (!copy)
      return;
    Value *ref = instruction->operand(0);
    if (instruction->op == Op::Store) {
      if (instruction == copy->store)
        copy->source = sourceOf(*copy, *instruction);
      if ((instruction == copy->store && !copy->source) || isShown(ref))
        return;
      module.debug.markStale(ref);
      if (!module.debug.keepsValues && copy->source)
        describe(ref, instruction->operand(1), *instruction);
      residents.remove(*instruction);
    } else if (copy->source) {
      builder.insertBefore(instruction);
      builder.loc = instruction->loc;
      instruction->replacement = read(copy->source, *instruction);
      if (!module.debug.keepsValues)
        describe(ref, instruction->replacement, *instruction);
      residents.remove(*instruction);
    }
  }

  Module &module;
  const bool isOnlyForReadOnly;
  Builder builder;
  ValueMap<Copy> copies;
  ValueMap<uint32_t> times; ///< Of loads, and of the ends of loops.
  WriteTimes writes;
  uint32_t now = 0;
  llvm::DenseMap<Value *, Global *> tables;
  Residents residents{module.debug};
  bool hasCandidates = false;
};

} // namespace

void forwardReadOnlyCopies(PassContext &context, Function &function) {
  CopyForwarder(context.module, true).run(function);
}

void forwardCopies(PassContext &context, Function &function) {
  CopyForwarder(context.module, false).run(function);
}

} // namespace hlslc::ir
