// From a module's types and their annotations to the fields of a buffer.
#pragma once

#include "backends/dxil/binary/reflection/reflection.h"

namespace hlslc::dxil {

class FieldReader {
public:
  FieldReader(const Program &program, llvm::StringRef producer);

  /// The variables of a constant or texture buffer, which lie where their annotations say.
  std::vector<ReflectedField> blockVariables(const Type *block) { return membersOf(block, Packing::Rows); }
  /// A structured buffer's record.
  std::vector<ReflectedField> record(const Type *buffer) { return membersOf(buffer, Packing::Tight); }
  /// Whether fields were left out because there were too many.
  bool hasGivenUp() const { return fieldCount > MaxFields; }

private:
  enum class Packing : bool { Rows, Tight };
  // Types are shared, so a small file could otherwise describe a huge tree.
  static constexpr size_t MaxFields = 1 << 20;

  std::vector<ReflectedField> membersOf(const Type *type, Packing packing);
  ReflectedField field(const Type *type, const FieldAnnotation &annotation, Packing packing);
  void describeStruct(ReflectedField &field, const Type *type, Packing packing);
  void measureNumeric(ReflectedField &field, Packing packing) const;

  bool native16Bit;
  /// DXC annotates every struct with the offsets that it would have in a constant buffer.
  bool recordsHaveTrueOffsets;
  llvm::DenseMap<const Type *, const StructAnnotation *> annotations;
  size_t fieldCount = 0;
};

} // namespace hlslc::dxil
