// The source's files, namespaces and types, as debug nodes. Each is made on first use.
#pragma once

#include "backends/dxil/binary/model/debug_info.h"
#include "backends/dxil/debug/bit_layout.h"
#include "ir/core/module.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringMap.h>

namespace hlslc::dxil {

class TypeNodes {
public:
  TypeNodes(const ir::Module &module, Module &output);

  Metadata *file(uint32_t index);
  /// Null for void.
  Metadata *type(ir::DebugId id, MatrixOrder order = MatrixOrder::Source);

  MatrixOrder orderOf(ir::DebugId variable) const {
    return storedVariables.contains(variable) ? MatrixOrder::ByRows : MatrixOrder::Source;
  }
  Metadata *typeOfVariable(ir::DebugId id) { return type(debug.variable(id).type, orderOf(id)); }
  /// One leaf of the record's variable.
  BitLayout::Leaf leafOf(const ir::DebugRecord &record, uint64_t leaf) {
    return layout.leafOf(debug.typeOf(record), leaf, orderOf(record.variable));
  }

  struct ScopedName {
    Metadata *scope; // Null outside any namespace.
    Metadata *name;
  };
  ScopedName unqualified(llvm::StringRef name, ir::SourceLoc loc);

  /// Null for no text.
  Metadata *text(llvm::StringRef name) { return name.empty() ? nullptr : output.string(name); }
  Metadata *create(DebugKind kind, llvm::ArrayRef<DebugItem> fields) {
    return createDebugNode(output, kind, fields);
  }
  /// A run of bits within `owner`.
  Metadata *member(llvm::StringRef name, Metadata *owner, Metadata *type, ir::SourceLoc loc, uint64_t size,
                   uint32_t alignment, uint64_t offset);
  Metadata *array(Metadata *element, llvm::ArrayRef<uint32_t> counts, uint64_t size, uint32_t alignment);
  Metadata *scalar(ir::ScalarKind kind);

  BitLayout layout;
  /// The variables whose types follow the memory that holds them.
  llvm::DenseSet<ir::DebugId> storedVariables;
  /// The enums that have been made.
  std::vector<Metadata *> enums;

private:
  Metadata *describe(const ir::DebugType &type, MatrixOrder order);
  Metadata *alias(llvm::StringRef name, Metadata *type, ir::SourceLoc loc);
  Metadata *composite(DebugTag tag, llvm::StringRef name, const ir::DebugType &type,
                      Metadata *base = nullptr);
  Metadata *numericClass(const ir::DebugType &type, MatrixOrder order);
  Metadata *structure(const ir::DebugType &type, MatrixOrder order);
  Metadata *enumeration(const ir::DebugType &type);
  Metadata *arrayOf(const ir::DebugType &type, MatrixOrder order);
  Metadata *templateArguments(const ir::DebugType &type);
  Metadata *templateValue(llvm::StringRef name, Metadata *type, uint32_t width, uint64_t bits);

  const ir::Module &module;
  const ir::DebugInfo &debug;
  Module &output;
  std::vector<Metadata *> files;
  llvm::DenseMap<std::pair<ir::DebugId, unsigned>, Metadata *> types;
  Metadata *scalars[ir::ScalarKindCount] = {};
  llvm::StringMap<Metadata *> namespaces;
};

} // namespace hlslc::dxil
