// Gives the variables of a debug build memory again, once the passes that need them as values have run:
//
//   record {x = %a}  ...  record {x.y = %b}   ->   %x = var; record {x in %x}; store(%x, %a) ... store(%x.y,
//   %b)

#include "ir/core/debug_records.h"
#include "ir/passes/lowerings.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {
namespace {

/// A larger variable is shown by its values.
constexpr uint64_t MaxStoredLeaves = 4096;

class VariableStorer {
public:
  VariableStorer(Module &module, Function &function)
      : debug(module.debug), function(function), builder(module) {}

  void run() {
    forEachInstruction(function.body, [&](Value *instruction) {
      for (const DebugRecord &record : debug.before(*instruction)) {
        Home &home = homes[record.instance()];
        const bool hasObjects = debug.typeOf(record)->hasHandles || debug.typeOf(record)->hasOpaqueValues;
        // Memory could not say that a value is unknown.
        home.isRuledOut |= !record.value && !record.isUnset && !hasObjects;
        home.isInParts |= record.isInMemory() || hasObjects;
      }
    });
    forEachInstruction(function.body, [&](Value *instruction) { visit(*instruction); });
  }

private:
  struct Home {
    Value *memory = nullptr;
    bool isRuledOut = false;
    /// Some of it has memory already, or is a handle. Each of its other vectors gets a Var of its own.
    bool isInParts = false;
  };

  bool canStore(const DebugRecord &record) const {
    if (record.leafCount == 0 || record.isInMemory() || debug.typeOf(record)->leafCount > MaxStoredLeaves)
      return false;
    return !record.value || leafType(debug.typeOf(record), record.firstLeaf)->isScalar();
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

  /// Long vectors have been split, into arrays where they are in memory.
  const Type *storedType(const Type *type) {
    if (!type->hasLongVectors)
      return type;
    if (!type->isStruct())
      return builder.module.arrayType(storedType(type->element), type->count);
    if (const Type *known = storedStructs.lookup(type))
      return known;
    StructInfo info = *type->structure;
    for (StructMember &member : info.members)
      member.type = storedType(member.type);
    return storedStructs[type] = builder.module.structType(std::move(info));
  }

  Value *declare(DebugRecord record, uint64_t firstLeaf, const Type *type, Value *&memory) {
    if (!memory) {
      const Builder::Position position = builder.position();
      builder.insertBefore(function.body.first);
      memory = builder.variable(storedType(type), debug.variable(record.variable).name);
      builder.moveTo(position);
    }
    declarations.push_back({record.variable, record.scope, static_cast<uint32_t>(firstLeaf),
                            static_cast<uint32_t>(type->leafCount), memory});
    return memory;
  }

  Value *refTo(const DebugRecord &record, const TypePart &part) {
    const Home &home = homes[record.instance()];
    const Type *type = debug.typeOf(record);
    llvm::ArrayRef<uint32_t> path = part.path;
    Value *ref = home.memory;
    if (home.isInParts) {
      uint64_t firstLeaf = 0;
      for (; type->isAggregate(); type = type->part(path.consume_front()))
        firstLeaf += leavesBefore(type, path.front());
      ref = declare(record, firstLeaf, type, partHomes[{record.instance(), firstLeaf}]);
    }
    for (uint32_t index : path)
      ref = builder.partRef(ref, index);
    return ref;
  }

  void store(const DebugRecord &record, TypePart part) {
    const Type *type = part.type;
    if (type->isScalar() || (type->isVector() && !type->isLongVector()) || type->isProperMatrix()) {
      Value *ref = refTo(record, part);
      return builder.store(ref,
                           piece(record.value, record.sourceLeaf + part.firstLeaf - record.firstLeaf, type));
    }
    part.path.push_back(0);
    for (uint32_t &index = part.path.back(); index < type->count;
         part.firstLeaf += type->part(index++)->leafCount)
      if (part.type = type->part(index); part.type->leafCount > 0)
        store(record, part);
  }

  void visit(Value &instruction) {
    const DebugRecords given(debug.before(instruction));
    if (given.empty())
      return;
    // The stores belong to the statement that computed their values, and to none where paths meet.
    const Value *previous = instruction.previous;
    Value *position = &instruction;
    while (position->op == Op::Var)
      position = position->next;
    // A Var stands first in its function, and has the place of its declaration.
    builder.loc = previous && !previous->isConstruct() && previous->op != Op::Var
                      ? previous->loc
                      : SourceLoc{.scope = position->loc.scope};
    instruction.records = 0;
    const DebugId later = std::exchange(position->records, 0);
    builder.insertBefore(position);
    for (const DebugRecord &record : given) {
      Home &home = homes[record.instance()];
      if (home.isRuledOut || !canStore(record) || (home.isInParts && !record.value)) {
        declarations.push_back(record);
        continue;
      }
      if (!home.isInParts && !home.memory)
        declare(record, 0, debug.typeOf(record), home.memory);
      if (record.value)
        for (const TypePart &part : partsCovering(debug.typeOf(record), record.firstLeaf, record.leafCount))
          store(record, part);
    }
    position->records = later;
    if (!declarations.empty())
      debug.edit(instruction.records).append(std::exchange(declarations, {}));
  }

  DebugInfo &debug;
  Function &function;
  Builder builder;
  llvm::DenseMap<uint64_t, Home> homes;
  llvm::DenseMap<std::pair<uint64_t, uint64_t>, Value *> partHomes;
  llvm::DenseMap<const Type *, const Type *> storedStructs;
  DebugRecords declarations; ///< What is left of the records of the instruction being visited.
};

} // namespace

void storeVariables(Module &module, Function &function) {
  if (module.debug.keepsValues)
    VariableStorer(module, function).run();
}

} // namespace hlslc::ir
