// The nodes of LLVM 3.7's debug information: their fields, and how to make, read and remove them.
#pragma once

#include "backends/dxil/binary/model/module.h"

#include <llvm/ADT/SmallVector.h>

namespace hlslc::dxil {

/// The numbers are the codes of the bitcode's records.
enum class DebugKind : uint8_t {
  Location = 7,
  Subrange = 13,
  Enumerator,
  BasicType,
  File,
  DerivedType,
  CompositeType,
  SubroutineType,
  CompileUnit,
  Subprogram,
  LexicalBlock,
  LexicalBlockFile,
  Namespace,
  TemplateType,
  TemplateValue,
  GlobalVariable,
  LocalVariable,
  Expression,
  ImportedEntity = 31,
};

/// DWARF's numbers, and LLVM's for the two kinds of local variable.
enum class DebugTag : uint16_t {
  Array = 0x01,
  Class = 0x02,
  Enumeration = 0x04,
  Member = 0x0d,
  Reference = 0x10,
  Structure = 0x13,
  Typedef = 0x16,
  Inheritance = 0x1c,
  Base = 0x24,
  Const = 0x26,
  TemplateValue = 0x30,
  Restrict = 0x37,
  AutoVariable = 0x100,
  ArgumentVariable = 0x101,
};
enum class DebugEncoding : uint8_t { Boolean = 2, Float = 4, Signed = 5, Unsigned = 7 };
enum class DebugFlag : uint16_t { Public = 3, Prototyped = 256 };
/// DW_OP_bit_piece, which an offset and a size follow.
constexpr uint64_t BitPiece = 0x9d;

constexpr llvm::StringLiteral DebugValueFunction = "llvm.dbg.value",
                              DebugDeclareFunction = "llvm.dbg.declare";
/// On a dbg.declare of an array whose elements are not neighbours in the variable: the first one's offset in
/// bits, then a stride and a count for each dimension, the innermost first.
constexpr llvm::StringLiteral VariableLayoutKind = "dx.dbg.varlayout";

struct DebugField {
  llvm::StringRef name;
  bool isReference = false; // The field is metadata: its number plus one, or 0 for none.
  bool isRequired = false;  // A reference that is never null, and is stored without adding one.
  bool isSigned = false;    // The sign is in the lowest bit.
  bool isAlwaysListed = false;
};

/// The fields of a record, after the first, which says whether the node is distinct.
struct DebugRecord {
  llvm::StringRef name;
  llvm::SmallVector<DebugField, 20> fields; // Empty for DIExpression, which is a list of numbers.
};

constexpr uint32_t DebugCodeCount = 32;
/// Null if no node has that code.
const DebugRecord *describeDebugRecord(uint32_t code);

/// What one field of a new node holds.
struct DebugItem {
  uint64_t number = 0;
  Metadata *reference = nullptr;

  DebugItem() = default;
  DebugItem(Metadata *reference) : reference(reference) {}
  template <typename T>
    requires std::is_integral_v<T> || std::is_enum_v<T>
  DebugItem(T number) : number(uint64_t(number)) {}
};

inline uint64_t encodeDebugSigned(int64_t value) {
  return value < 0 ? ~(uint64_t(value) << 1) : uint64_t(value) << 1;
}
inline int64_t decodeDebugSigned(uint64_t field) { return int64_t(field & 1 ? ~(field >> 1) : field >> 1); }

/// The fields come in the record's order, and those that are left out are 0 or null. It is not interned, but
/// LLVM merges equal nodes when it reads them, unless they are marked distinct.
Metadata *createDebugNode(Module &module, DebugKind kind, llvm::ArrayRef<DebugItem> fields);

inline bool isDebugNode(const Metadata *node, DebugKind kind) {
  return node && node->kind == MetadataKind::DebugInfo && node->debugCode == uint32_t(kind);
}

/// A field by its name; empty if the node is null or has no such field.
DebugItem debugField(const Metadata *node, llvm::StringRef name);
/// The text of its `name`.
llvm::StringRef debugName(const Metadata *node);

inline bool isDebugIntrinsic(const Function *function) {
  return function && function->name.starts_with("llvm.dbg.");
}

bool hasDebugInfo(const Module &module);

/// Removes debug intrinsics, locations, embedded sources and the names of local values.
void stripDebugInfo(Module &module);

} // namespace hlslc::dxil
