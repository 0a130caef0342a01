#include "backends/dxil/binary/reflection/field_reader.h"

#include "backends/dxil/binary/facts/metadata.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace hlslc::dxil {

namespace {

constexpr uint32_t RowBytes = 16;

/// A vector or a matrix may itself be stored as arrays. Says whether `type` is no more than that.
bool holdsExactly(const Type *type, uint64_t scalars, unsigned levels) {
  for (; type->isSequence(); type = type->element, --levels) {
    if (levels == 0 || type->count == 0 || scalars % type->count != 0)
      return false;
    scalars /= type->count;
  }
  return scalars == 1;
}

/// The rows or columns in which a vector or a matrix is stored.
uint32_t lineCount(const ReflectedField &field) {
  return field.orientation == MatrixOrientation::ColumnMajor ? field.columns : field.rows;
}

uint32_t componentBytes(ComponentType type, bool native16Bit) {
  using enum ComponentType;
  if (llvm::is_contained({I64, U64, F64, SNormF64, UNormF64}, type))
    return 8;
  return native16Bit && llvm::is_contained({I16, U16, F16, SNormF16, UNormF16}, type) ? 2 : 4;
}

llvm::StringRef sourceName(const Type *type) {
  llvm::StringRef name = type->name;
  for (llvm::StringRef prefix : {"dx.alignment.legacy.", "hostlayout.", "struct.", "class."})
    name.consume_front(prefix);
  return name;
}

} // namespace

uint32_t ReflectedField::elementCount() const {
  uint32_t count = !dimensions.empty();
  for (uint32_t dimension : dimensions)
    count *= dimension;
  return count;
}

FieldReader::FieldReader(const Program &program, llvm::StringRef producer)
    : native16Bit(program.module->native16Bit), recordsHaveTrueOffsets(producer == ProducerName) {
  for (const StructAnnotation &annotation : program.info.structAnnotations)
    annotations[annotation.type] = &annotation;
}

std::vector<ReflectedField> FieldReader::membersOf(const Type *type, Packing packing) {
  std::vector<ReflectedField> members;
  const StructAnnotation *annotation = annotations.lookup(type);
  if (!annotation)
    return members;
  uint64_t end = 0;
  for (auto [member, about] : llvm::zip(type->members, annotation->fields)) {
    if (++fieldCount > MaxFields)
      break;
    ReflectedField &added = members.emplace_back(field(member, about, packing));
    added.offset = packing == Packing::Rows || recordsHaveTrueOffsets
                       ? about.offset.value_or(0)
                       : llvm::alignTo(end, alignmentOf(member, native16Bit));
    end = added.offset + allocationSize(member, native16Bit);
  }
  return members;
}

void FieldReader::describeStruct(ReflectedField &field, const Type *type, Packing packing) {
  field.structName = sourceName(type);
  if (field.shape == TypeShape::Object)
    return;
  field.shape = TypeShape::Struct;
  // An empty struct has a placeholder for a member.
  if (const StructAnnotation *annotation = annotations.lookup(type); annotation && annotation->size != 0)
    field.members = membersOf(type, packing);
  llvm::erase_if(field.members,
                 [](const ReflectedField &member) { return member.shape == TypeShape::Object; });
  field.alignment = packing == Packing::Rows ? RowBytes : alignmentOf(type, native16Bit);
  if (packing == Packing::Tight)
    field.elementSize = allocationSize(type, native16Bit);
  else if (!field.members.empty())
    field.elementSize = field.members.back().offset + field.members.back().size();
}

void FieldReader::measureNumeric(ReflectedField &field, Packing packing) const {
  uint32_t lines = lineCount(field);
  uint32_t lineBytes = (field.orientation == MatrixOrientation::ColumnMajor ? field.rows : field.columns) *
                       componentBytes(field.component, native16Bit);
  field.lineStride = packing == Packing::Rows && lines > 1 ? llvm::alignTo(lineBytes, RowBytes) : lineBytes;
  field.elementSize = (lines - 1) * field.lineStride + lineBytes;
}

ReflectedField FieldReader::field(const Type *type, const FieldAnnotation &annotation, Packing packing) {
  ReflectedField result{.name = annotation.name.str(),
                        .component = annotation.componentType,
                        .orientation = annotation.orientation,
                        .isUsed = annotation.isUsed};
  if (annotation.orientation != MatrixOrientation::Undefined) {
    result.shape = TypeShape::Matrix;
    result.rows = annotation.matrixRows;
    result.columns = annotation.matrixColumns;
  } else if (annotation.vectorSize != 0) {
    result.shape = TypeShape::Vector;
    result.columns = annotation.vectorSize;
  }
  auto isElement = [&] {
    return result.shape != TypeShape::Scalar &&
           holdsExactly(type, uint64_t(result.rows) * result.columns, lineCount(result) == 1 ? 1 : 2);
  };
  for (; type->kind == TypeKind::Array && !isElement(); type = type->element)
    result.dimensions.push_back(type->count);

  if (result.shape == TypeShape::Scalar && type->isStruct()) {
    if (annotation.resourceProperties)
      result.shape = TypeShape::Object;
    describeStruct(result, type, packing);
  } else {
    // Older annotations leave a vector's size to its type.
    if (result.shape == TypeShape::Scalar && type->kind == TypeKind::Vector) {
      result.shape = TypeShape::Vector;
      result.columns = type->count;
    }
    measureNumeric(result, packing);
  }
  result.elementStride =
      packing == Packing::Rows ? llvm::alignTo(result.elementSize, RowBytes) : result.elementSize;

  uint32_t bit = 0;
  for (const FieldAnnotation &bits : annotation.bitFields) {
    result.members.push_back({.name = bits.name.str(),
                              .shape = TypeShape::BitField,
                              .component = bits.componentType,
                              .columns = bits.bitFieldWidth,
                              .offset = bits.offset.value_or(bit)});
    bit += bits.bitFieldWidth;
    ++fieldCount;
  }
  return result;
}

} // namespace hlslc::dxil
