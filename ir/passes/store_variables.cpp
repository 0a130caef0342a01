// Gives the variables of a debug build memory again, once the passes that need them as values have run:
//
//   record {x = %a}  ...  record {x.y = %b}   ->   %x = var; record {x in %x}; store(%x, %a) ... store(%x.y,
//   %b)

#include "ir/core/debug_records.h"
#include "ir/passes/lowerings.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {
namespace {

/// A larger constant is shown where it is.
constexpr uint64_t MaxStoredLeaves = 1024;

class VariableStorer {
public:
  VariableStorer(Module &module, Function &function)
      : debug(module.debug), function(function), builder(module) {}

  void run() {
    forEachInstruction(function.body, [&](Value *instruction) {
      for (const DebugRecord &record : debug.before(*instruction))
        homes[record.instance()].isRuledOut |= !canStore(record);
    });
    forEachInstruction(function.body, [&](Value *instruction) { visit(*instruction); });
  }

private:
  struct Home {
    Value *memory = nullptr;
    bool isRuledOut = false;
  };

  /// Memory could not say that a value is unknown.
  bool canStore(const DebugRecord &record) const {
    const Type *type = debug.typeOf(record);
    if (type->hasHandles || type->leafCount == 0 || record.isInMemory())
      return false;
    if (!record.value)
      return record.isUnset;
    return record.leafCount <= MaxStoredLeaves && leafType(type, record.firstLeaf)->isScalar();
  }

  /// Leaves of a value, as a scalar, a vector or a proper matrix.
  Value *piece(Value *source, uint64_t firstLeaf, const Type *type) {
    const auto parts = partsCovering(source->type, firstLeaf, type->leafCount);
    Value *part = source;
    for (uint32_t index : parts.front().path)
      part = builder.extract(part, index);
    while (part->type != type && part->type->count == 1)
      part = builder.extract(part, 0);
    if (parts.size() == 1 && part->type == type)
      return part;
    if (type->isScalar())
      return builder.bitcast(part, type->scalar);
    Values pieces;
    for (unsigned index = 0; index < type->count; ++index)
      pieces.push_back(piece(source, firstLeaf + leavesBefore(type, index), type->element));
    return builder.construct(type, pieces);
  }

  void store(Value *ref, Value *source, uint64_t firstLeaf) {
    const Type *type = ref->type->element;
    if (type->isScalar() || type->isVector() || type->isProperMatrix())
      return builder.store(ref, piece(source, firstLeaf, type));
    for (unsigned index = 0; index < type->count; firstLeaf += type->part(index++)->leafCount)
      if (type->part(index)->leafCount > 0)
        store(builder.partRef(ref, index), source, firstLeaf);
  }

  void declare(const DebugRecord &record, Home &home, DebugRecords &kept) {
    const Type *type = debug.typeOf(record);
    builder.insertBefore(function.body.first);
    home.memory = builder.variable(type, debug.variable(record.variable).name);
    kept.push_back({record.variable, record.scope, 0, static_cast<uint32_t>(type->leafCount), home.memory});
  }

  void visit(Value &instruction) {
    // The stores belong to the statement that computed their values.
    const SourceLoc loc = instruction.previous ? instruction.previous->loc : instruction.loc;
    const DebugRecords given(debug.before(instruction));
    if (given.empty())
      return;
    Value *position = &instruction;
    while (position->op == Op::Var)
      position = position->next;
    instruction.records = 0;
    DebugId later = std::exchange(position->records, 0);
    DebugRecords kept;
    builder.loc = loc;
    for (const DebugRecord &record : given) {
      Home &home = homes[record.instance()];
      if (home.isRuledOut)
        kept.push_back(record);
      else if (!home.memory)
        declare(record, home, kept);
      if (home.isRuledOut || !record.value)
        continue;
      builder.insertBefore(position);
      for (const TypePart &part : partsCovering(debug.typeOf(record), record.firstLeaf, record.leafCount)) {
        Value *ref = home.memory;
        for (uint32_t index : part.path)
          ref = builder.partRef(ref, index);
        store(ref, record.value, record.sourceLeaf + part.firstLeaf - record.firstLeaf);
      }
    }
    position->records = later;
    if (!kept.empty())
      debug.edit(instruction.records).append(kept);
  }

  DebugInfo &debug;
  Function &function;
  Builder builder;
  llvm::DenseMap<uint64_t, Home> homes;
};

} // namespace

void storeVariables(Module &module, Function &function) {
  if (module.debug.keepsValues)
    VariableStorer(module, function).run();
}

} // namespace hlslc::ir
