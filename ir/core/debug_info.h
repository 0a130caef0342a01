// What a debugger needs to show a program as its source: scopes, types, variables, and where their values
// are. The tables are empty unless the module was compiled with -Zi, or its target asks for names.
#pragma once

#include "ir/core/value.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallVector.h>

namespace hlslc::ir {

/// A row of one of DebugInfo's tables, counted from 1. 0 is none.
using DebugId = uint32_t;

HLSLC_NAMED_ENUM(DebugTypeKind, Scalar,
                 Vector, // perhaps of one component, which the IR has as a scalar
                 Matrix, Array, Struct, Enum,
                 Alias,  // a typedef
                 Const,  // `element`, which may not be changed
                 Object) // a resource, a ray query or another built-in whose inside is hidden

struct DebugMember {
  std::string name;
  DebugId type = 0;
  uint32_t index = 0;     ///< Of the member of the IR's struct. Adjacent bit fields share one.
  uint32_t bitOffset = 0; ///< Within that member.
  uint32_t bitWidth = 0;  ///< 0 unless it is a bit field.
  bool isBase = false;
  SourceLoc loc;
};

struct DebugEnumerator {
  std::string name;
  uint64_t bits = 0; ///< Extended as the enum's integer type says.
};

/// A type, or a value with its type.
struct DebugTemplateArgument {
  DebugId type = 0;
  std::optional<uint64_t> bits;
};

/// A type as the source has it. It names only types that come before it in the table.
struct DebugType {
  DebugTypeKind kind = DebugTypeKind::Scalar;
  std::string name; ///< As a user writes it: "float3", "Pair<int>". Empty for an array and a Const.
  const Type *type = nullptr;
  /// The scalar of a vector, matrix or enum, an array's element, or what an Alias or a Const stands for. Of
  /// the Object that a `cbuffer`, $Globals or a push constant is, the struct of its variables.
  DebugId element = 0;
  Orientation orientation = Orientation::ColumnMajor; ///< As declared. The leaves go row by row in any case.
  std::vector<DebugMember> members;
  std::vector<DebugEnumerator> enumerators;
  std::vector<DebugTemplateArgument> templateArguments;
  SourceLoc loc;
};

/// A function of the source, or a block within one.
struct DebugBlock {
  DebugId parent = 0; ///< It comes earlier in the table. A function has none.
  SourceLoc loc;      ///< A function's name, or a block's start.

  // Of a function.
  std::string name; ///< Qualified.
  std::string mangledName;
  DebugId result = 0;              ///< 0 is void.
  std::vector<DebugId> parameters; ///< Their types, that of `this` first.
  DebugId owner = 0;               ///< The struct of a method.
  uint32_t bodyLine = 0;
};

/// A block as one chain of inlined calls reached it. SourceLoc::scope names one of these.
struct DebugScope {
  DebugId block = 0;
  /// The call that was inlined, whose own scope, which comes earlier in the table, gives the rest of the
  /// chain. That scope is 0 if the block is in a function that still exists.
  SourceLoc inlinedAt;
};

struct DebugVariable {
  std::string name;
  DebugId type = 0;
  DebugId block = 0;      ///< 0 for a global.
  uint32_t parameter = 0; ///< Its place in the function's list, from 1; `this` is the first.
  SourceLoc loc;
};

/// Says what a run of a variable's leaves (see Builder::flatten) holds, from here until a later record says
/// otherwise. Records stand between instructions, and no pass sees them as code or as uses. Where paths meet,
/// each variable that one of them changed has a new record.
struct DebugRecord {
  DebugId variable = 0;
  /// The variable's block as it was reached here, which tells apart the copies of an inlined function. For a
  /// static, that of the function.
  DebugId scope = 0;
  uint32_t firstLeaf = 0;
  uint32_t leafCount = 0;
  /// Null if the leaves are unknown. Otherwise they are those of this value, from `sourceLeaf`. If it is a
  /// ref, they live in its memory, and change with that.
  ///
  /// A pass may replace or remove the value without a look at the records; `settleRecords` mends them.
  Value *value = nullptr;
  uint32_t sourceLeaf = 0;
  bool isUnset = false; ///< They are unknown only because the source has given them no value.

  bool isInMemory() const { return value && value->type->isRef(); }
  uint32_t endLeaf() const { return firstLeaf + leafCount; }
  /// One number for each copy of each variable.
  uint64_t instance() const { return uint64_t{variable} << 32 | scope; }
};

using DebugRecords = llvm::SmallVector<DebugRecord, 1>;

class DebugInfo {
public:
  std::vector<DebugType> types;
  std::vector<DebugBlock> blocks;
  std::vector<DebugScope> scopes;
  std::vector<DebugVariable> variables;
  /// The variables that live in Globals, all the time. A constant buffer is one variable.
  DebugRecords globals;
  /// The arguments of the compile, with response files expanded and without the program's name.
  std::vector<std::string> commandLine;
  /// This is a debug build, in which a record keeps its value from being removed as dead.
  bool keepsValues = false;

  /// Memory that has lost a store, and so no longer shows what the source says, until records are settled.
  llvm::DenseSet<const Value *> staleMemory;

  bool isEmpty() const { return scopes.empty(); }
  void markStale(const Value *memory) {
    if (!isEmpty())
      staleMemory.insert(memory);
  }
  const DebugType &type(DebugId id) const { return types[id - 1]; }
  const DebugBlock &block(DebugId id) const { return blocks[id - 1]; }
  const DebugScope &scope(DebugId id) const { return scopes[id - 1]; }
  const DebugVariable &variable(DebugId id) const { return variables[id - 1]; }
  /// The type in the IR.
  const Type *typeOf(const DebugRecord &record) const { return type(variable(record.variable).type).type; }
  /// Without aliases and `const`.
  const DebugType &plainType(DebugId id) const;
  /// The function that holds a block.
  DebugId functionOf(DebugId block) const;
  /// Whether code in the scope `inner` is within `outer`, or was called from there.
  bool isWithin(DebugId inner, DebugId outer) const;

  /// Finds the scope, or adds it.
  DebugId scopeOf(DebugId block, SourceLoc inlinedAt = {});
  /// What a scope of a function becomes once that is inlined at `call`.
  DebugId inlined(DebugId scope, SourceLoc call);

  /// The records that take effect, in order, just before an instruction runs.
  llvm::ArrayRef<DebugRecord> before(const Value &instruction) const { return list(instruction.records); }
  /// Those at the end of a region that has no terminator yet. The next instruction takes them.
  llvm::ArrayRef<DebugRecord> atEnd(const Region &region) const { return list(region.lastRecords); }
  /// To change one of those lists, which is made if it is 0. The result lasts until the next call.
  DebugRecords &edit(DebugId &list);
  /// Empties the list `from`, and puts its records at the start of `to`.
  void moveToFront(DebugId &from, DebugId &to);

private:
  llvm::ArrayRef<DebugRecord> list(DebugId id) const {
    return id ? llvm::ArrayRef(lists[id - 1]) : llvm::ArrayRef<DebugRecord>();
  }

  std::vector<DebugRecords> lists;
  llvm::DenseMap<std::pair<uint64_t, uint64_t>, DebugId> scopeIds;
  size_t scopesWithIds = 0;
};

} // namespace hlslc::ir
