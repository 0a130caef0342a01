#include "ir/core/debug_records.h"

#include "ir/core/address.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {
namespace {

DebugRecord unknown(DebugRecord record, bool isUnset = false) {
  record.value = nullptr;
  record.sourceLeaf = 0;
  record.isUnset = isUnset;
  return record;
}

/// The part of a composite that holds a leaf, which is then counted from the start of that part.
unsigned enterPart(const Type *type, uint64_t &leaf) {
  if (!type->isStruct()) {
    const uint64_t size = type->element->leafCount;
    return std::exchange(leaf, leaf % size) / size;
  }
  unsigned index = 0;
  for (; leaf >= type->part(index)->leafCount; ++index)
    leaf -= type->part(index)->leafCount;
  return index;
}

/// Visits the parts of a composite that hold some of a run of its leaves, with the run's share of each.
template <class Visitor>
void forEachOverlap(const Type *type, uint64_t firstLeaf, uint64_t leafCount, Visitor visit) {
  for (unsigned index = enterPart(type, firstLeaf); leafCount > 0; ++index, firstLeaf = 0) {
    const uint64_t count = std::min(leafCount, type->part(index)->leafCount - firstLeaf);
    if (count > 0)
      visit(index, firstLeaf, count);
    leafCount -= count;
  }
}

bool holdsUndef(const Value *value) {
  return value->op == Op::Undef ||
         (value->op == Op::ConstantComposite && llvm::any_of(value->operands, holdsUndef));
}

class Settler {
public:
  explicit Settler(Module &module) : debug(module.debug), inScope(module.valueCount()) {
    for (const Global *global : module.globals)
      inScope[global->id] = true;
  }

  void visit(const Region &region) {
    const size_t outer = defined.size();
    define(region.params);
    for (Value *instruction : region) {
      if (instruction->records)
        settle(debug.edit(instruction->records));
      if (const Construct *construct = instruction->asConstruct()) {
        for (const Region *inner : construct->regions)
          visit(*inner);
        define(construct->results);
      } else {
        define(instruction);
      }
    }
    for (; defined.size() > outer; defined.pop_back())
      inScope[defined.back()] = false;
  }

  void settle(DebugRecords &records) {
    settled.clear();
    for (const DebugRecord &record : records)
      add(record);
    dropOverwritten();
    records.assign(settled);
  }

private:
  void define(llvm::ArrayRef<Value *> values) {
    for (const Value *value : values) {
      inScope[value->id] = true;
      defined.push_back(value->id);
    }
  }

  bool fits(const DebugRecord &record, const Type *source) const {
    if (uint64_t{record.sourceLeaf} + record.leafCount > source->leafCount)
      return source->leafCount == 0 && record.leafCount == 0;
    // A handle may have become an index.
    const Type *whole = debug.typeOf(record);
    return !whole->hasHandles || record.leafCount == 0 ||
           leafType(whole, record.firstLeaf)->hasHandles == leafType(source, record.sourceLeaf)->hasHandles;
  }

  void addMemory(const DebugRecord &given) {
    const DebugRecord record = atRoot(given);
    const Value *root = record.value;
    // Targets give the stage's inputs and outputs forms of their own.
    const bool isShown = root && (root->op == Op::Var || root->op == Op::Param || root->op == Op::Global) &&
                         inScope[root->id] && root->type->space != Space::Input &&
                         root->type->space != Space::Output && !debug.staleMemory.contains(root) &&
                         fits(record, root->type->element);
    appendRecord(settled, isShown ? record : unknown(record));
  }

  void addParts(const DebugRecord &record) {
    uint64_t next = record.firstLeaf;
    forEachOverlap(record.value->type, record.sourceLeaf, record.leafCount,
                   [&](unsigned index, uint64_t first, uint64_t count) {
                     DebugRecord part = partOf(record, std::exchange(next, next + count), count);
                     part.value = record.value->operand(index);
                     part.sourceLeaf = first;
                     add(part);
                   });
  }

  void add(DebugRecord record) {
    if (!record.value)
      return appendRecord(settled, record);
    if (record.isInMemory())
      return addMemory(record);
    Value *value = record.value = resolved(record.value);
    const Type *type = value->type;
    if (value->op == Op::Undef || record.leafCount == 0 || !fits(record, type))
      return appendRecord(settled, unknown(record, value->op == Op::Undef));
    const bool isThere = !value->isLocal() || inScope[value->id];
    const bool isWhole = record.leafCount == type->leafCount;
    if (value->op == Op::ConstantComposite && (!isWhole || holdsUndef(value)))
      return addParts(record);
    if (value->op == Op::Construct &&
        (!isThere || !isWhole || (!type->isVector() && !type->isProperMatrix())))
      return addParts(record);
    if (isThere)
      return settled.push_back(record);
    lookThrough(record);
  }

  /// For a value that is gone.
  void lookThrough(DebugRecord record) {
    const Value &value = *record.value;
    if (value.op == Op::Extract) {
      record.sourceLeaf += leavesBefore(value.operand(0)->type, value.imm);
    } else if (value.op == Op::Handle && resolved(value.operand(1))->isLiteral()) {
      record.sourceLeaf = resolved(value.operand(1))->bits;
    } else if (value.op != Op::Bitcast || !value.type->isInteger() || !value.operand(0)->type->isInteger()) {
      return appendRecord(settled, unknown(record));
    }
    record.value = value.operand(0);
    add(record);
  }

  /// Removed code leaves long lists, of which only the last word on each variable counts.
  void dropOverwritten() {
    if (settled.size() < 2)
      return;
    llvm::SmallDenseSet<std::pair<uint64_t, uint64_t>, 16> later;
    auto key = [](const DebugRecord &record, uint64_t first, uint64_t count) {
      return std::pair(record.instance(), first << 32 | count);
    };
    DebugRecord *kept = settled.end();
    for (const DebugRecord &record : llvm::reverse(settled))
      if (!later.contains(key(record, 0, debug.typeOf(record)->leafCount)) &&
          later.insert(key(record, record.firstLeaf, record.leafCount)).second)
        *--kept = record;
    settled.erase(settled.begin(), kept);
  }

  DebugInfo &debug;
  std::vector<bool> inScope; ///< By Value::id.
  std::vector<uint32_t> defined;
  DebugRecords settled;
};

void collectParts(TypePart whole, uint64_t firstLeaf, uint64_t leafCount,
                  llvm::SmallVectorImpl<TypePart> &parts) {
  if (leafCount == whole.type->leafCount)
    return parts.push_back(std::move(whole));
  const uint64_t start = whole.firstLeaf + firstLeaf;
  uint64_t done = 0;
  forEachOverlap(whole.type, firstLeaf, leafCount, [&](unsigned index, uint64_t first, uint64_t count) {
    TypePart part{whole.type->part(index), whole.path, start + done - first};
    part.path.push_back(index);
    collectParts(std::move(part), first, count, parts);
    done += count;
  });
}

} // namespace

void settleRecords(Module &module, Function &function) {
  if (!module.debug.isEmpty())
    Settler(module).visit(function.body);
}

void settleRecords(Module &module) {
  if (module.debug.isEmpty())
    return;
  Settler settler(module);
  for (const Function *function : module.functions)
    settler.visit(function->body);
  settler.settle(module.debug.globals);
  module.debug.staleMemory.clear();
}

void forgetRecords(Region &region, Value &position) {
  DebugInfo &debug = *region.debug;
  if (debug.isEmpty())
    return;
  DebugRecords forgotten;
  forEachInstruction(region, [&](Value *instruction) {
    for (const DebugRecord &record : debug.before(*instruction))
      appendRecord(forgotten, unknown(record, record.isUnset));
    instruction->records = 0;
  });
  if (!forgotten.empty())
    debug.edit(position.records).append(forgotten);
}

void stripDebugInfo(Module &module) {
  if (module.debug.isEmpty())
    return;
  auto clearScopes = [](llvm::ArrayRef<Value *> values) {
    for (Value *value : values)
      value->loc.scope = 0;
  };
  for (Function *function : module.functions) {
    function->loc.scope = 0;
    clearScopes(function->body.params);
    forEachInstruction(function->body, [&](Value *instruction) {
      instruction->records = instruction->loc.scope = 0;
      if (const Construct *construct = instruction->asConstruct()) {
        clearScopes(construct->results);
        for (const Region *region : construct->regions)
          clearScopes(region->params);
      } else if (instruction->op == Op::DebugStep) {
        instruction->parent->remove(instruction);
      }
    });
  }
  module.debug = {};
}

void appendRecord(DebugRecords &records, const DebugRecord &record) {
  DebugRecord *last = records.empty() ? nullptr : &records.back();
  if (last && !last->value && !record.value && last->instance() == record.instance() &&
      last->endLeaf() == record.firstLeaf && last->isUnset == record.isUnset)
    last->leafCount += record.leafCount;
  else
    records.push_back(record);
}

DebugRecord partOf(DebugRecord record, uint64_t firstLeaf, uint64_t leafCount) {
  if (record.value)
    record.sourceLeaf += firstLeaf - record.firstLeaf;
  record.firstLeaf = firstLeaf;
  record.leafCount = leafCount;
  return record;
}

DebugRecord atRoot(DebugRecord record) {
  while (true) {
    const Value *before = record.value, *ref = record.value = resolved(record.value);
    if (!ref->type->isRef() || ref->type->element->leafCount != before->type->element->leafCount)
      return unknown(record);
    if (!isPartRef(ref))
      return record;
    const Type *whole = ref->operand(0)->type->element;
    const Value *index = ref->op == Op::Element ? resolved(ref->operand(1)) : nullptr;
    if (index && (index->op != Op::Constant || index->bits >= whole->count))
      return unknown(record);
    if (ref->op != Op::Base)
      record.sourceLeaf += leavesBefore(whole, index ? index->bits : ref->imm);
    record.value = ref->operand(0);
  }
}

uint64_t leavesBefore(const Type *type, unsigned index) {
  if (!type->isStruct())
    return index * type->element->leafCount;
  uint64_t count = 0;
  for (const StructMember &member : type->members().take_front(index))
    count += member.type->leafCount;
  return count;
}

const Type *leafType(const Type *type, uint64_t leaf) {
  while (type->isComposite())
    type = type->part(enterPart(type, leaf));
  return type;
}

llvm::SmallVector<TypePart, 1> partsCovering(const Type *type, uint64_t firstLeaf, uint64_t leafCount) {
  llvm::SmallVector<TypePart, 1> parts;
  if (leafCount > 0)
    collectParts({type}, firstLeaf, leafCount, parts);
  return parts;
}

} // namespace hlslc::ir
