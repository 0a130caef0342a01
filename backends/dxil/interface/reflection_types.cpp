#include "backends/dxil/interface/reflection_types.h"

#include "backends/dxil/interface/resources.h"
#include "backends/dxil/interface/signatures.h"
#include "backends/dxil/interface/type_names.h"
#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/write/wrappers.h"

namespace hlslc::dxil {
namespace {

/// In the order of ResourceKind.
constexpr llvm::StringLiteral KindNames =
    "Invalid, Texture1D, Texture2D, Texture2DMS, Texture3D, TextureCube, Texture1DArray, Texture2DArray, "
    "Texture2DMSArray, TextureCubeArray, Buffer, ByteAddressBuffer, StructuredBuffer, ConstantBuffer, "
    "SamplerState, TextureBuffer, RaytracingAccelerationStructure, FeedbackTexture2D, FeedbackTexture2DArray";

std::string objectName(const ir::ResourceAttributes &attributes) {
  if (attributes.comparison)
    return "struct.SamplerComparisonState";
  bool isFeedback = attributes.feedback != ir::Feedback::None;
  std::string name = attributes.contained || isFeedback ? "class." : "struct.";
  name += attributes.rasterizerOrdered             ? "RasterizerOrdered"
          : attributes.isWritable() && !isFeedback ? "RW"
                                                   : "";
  name += ir::listItem(KindNames, unsigned(resourceKindOf(attributes)));
  if (isFeedback)
    return name + (attributes.feedback == ir::Feedback::MinMip ? "<0>" : "<1>");
  if (!attributes.contained)
    return name;
  std::string samples = attributes.multisampled ? ", " + std::to_string(attributes.sampleCount) : "";
  const ir::Type *contained = attributes.contained;
  return reflectedName(name + "<" +
                       (contained->isStruct() ? contained->structure->name : ir::describe(contained)) +
                       samples + ">");
}

FieldAnnotation annotationOf(llvm::StringRef name, const ir::Type *type, const ir::Layout *layout,
                             uint32_t offset) {
  FieldAnnotation field;
  field.name = name;
  field.offset = offset;
  for (; type->isArray(); type = type->element)
    layout = layout->element;
  if (type->isNumeric())
    field.componentType = componentTypeOf(type->scalar);
  if (type->isVector())
    field.vectorSize = type->count;
  if (type->isMatrix()) {
    field.matrixRows = type->rows();
    field.matrixColumns = type->columns();
    field.orientation = layout->orientation == ir::Orientation::RowMajor ? MatrixOrientation::RowMajor
                                                                         : MatrixOrientation::ColumnMajor;
  }
  return field;
}

FieldAnnotation annotationOf(const ir::StructMember &member, const ir::MemberLayout &layout) {
  FieldAnnotation field = annotationOf(member.name, member.type, layout.layout, layout.offset);
  field.semantic = member.semantic;
  if (!member.bitFields.empty())
    field.name = {};
  if (member.normalization != ir::Normalization::None)
    field.componentType = componentTypeOf(member.type->withoutArrays()->scalar, member.normalization);
  for (const ir::BitField &bits : member.bitFields) {
    FieldAnnotation &part = field.bitFields.emplace_back();
    part.name = bits.name;
    part.offset = bits.offset;
    part.componentType = componentTypeOf(bits.kind);
    part.bitFieldWidth = bits.width;
  }
  return field;
}

} // namespace

bool ReflectionTypes::hasHostLayout(const ir::Type *type) {
  if (!symbols.isLibrary || keepsMatrices)
    return false;
  type = type->withoutArrays();
  if (!type->isStruct())
    return type->isMatrix() || ir::isMinPrecision(type->scalar);
  if (auto known = hostLayouts.find(type); known != hostLayouts.end())
    return known->second;
  bool result = llvm::any_of(type->members(),
                             [&](const ir::StructMember &member) { return hasHostLayout(member.type); });
  return hostLayouts[type] = result;
}

std::string ReflectionTypes::withHostPrefix(const ir::Type *type, const llvm::Twine &name) {
  return ((hasHostLayout(type) ? "hostlayout." : "") + name).str();
}

Type *ReflectionTypes::resourceType(const ir::Global &global) {
  const ir::ResourceAttributes &attributes = global.attributes();
  if (attributes.dimension == ir::Dimension::Block)
    return blockType(global);
  if (Type *known = objects.lookup(&attributes))
    return known;
  return objects[&attributes] = objectType(attributes);
}

Type *ReflectionTypes::blockType(const ir::Global &global) {
  const ir::ResourceAttributes &attributes = global.attributes();
  if (global.resource.blockKind == ir::BlockKind::Members ||
      global.resource.blockKind == ir::BlockKind::Globals)
    return structType(attributes.layout, withHostPrefix(attributes.contained, global.name));
  return wrapperType(global.name, global.name, attributes.contained, attributes.layout);
}

Type *ReflectionTypes::objectType(const ir::ResourceAttributes &attributes) {
  std::string name = objectName(attributes);
  if (attributes.dimension == ir::Dimension::Structured)
    return wrapperType(name, "h", attributes.contained, attributes.layout->element);
  Type *member = output.i32;
  if (const ir::Type *texel = attributes.contained) {
    member = symbols.scalarType(storedKind(texel->scalar));
    if (texel->isVector())
      member = output.vectorType(member, texel->count);
  }
  if (Type *known = output.findStructType(name))
    return known;
  // In a library, the type is compared with DXC's, which has the member `mips` or `sample` too.
  bool hasLevels = !attributes.isWritable() && attributes.dimension >= ir::Dimension::Texture1D &&
                   attributes.dimension <= ir::Dimension::Texture3D;
  if (!symbols.isLibrary || (!hasLevels && !attributes.multisampled))
    return output.createStructType(name, member);
  return output.createStructType(
      name, {member, output.createStructType(
                         name + (attributes.multisampled ? "::sample_type" : "::mips_type"), output.i32)});
}

Type *ReflectionTypes::wrapperType(const llvm::Twine &name, llvm::StringRef member, const ir::Type *type,
                                   const ir::Layout *layout) {
  Type *wrapper = output.createStructType(withHostPrefix(type, name), contentType(type, layout));
  annotations.push_back({wrapper, layout->size, {annotationOf(member, type, layout, 0)}});
  return wrapper;
}

Type *ReflectionTypes::contentType(const ir::Type *type, const ir::Layout *layout,
                                   const ir::Spelling &spelling) {
  if (type->isArray())
    return output.arrayType(contentType(type->element, layout->element, spelling), type->count);
  if (type->isScalar() && spelling.isVectorOfOne && symbols.isLibrary)
    return output.vectorType(contentType(type, layout), 1);
  if (type->isMatrix() && keepsMatrices)
    return matrixType(symbols, matrixName(type, spelling), type->scalar);
  if (type->isStruct()) {
    if (Type *known = structs.lookup(layout))
      return known;
    Type *created = structType(layout);
    return structs[layout] = created;
  }
  if (type->isScalar())
    return symbols.scalarType(layout->size == 2 ? type->scalar : fullPrecision(storedKind(type->scalar)));
  if (type->isVector())
    return output.vectorType(contentType(type->element, layout->element), type->count);
  // A matrix is an array of its rows or columns.
  bool byRows = layout->orientation == ir::Orientation::RowMajor;
  const ir::Type *scalar = type->element->isVector() ? type->element->element : type->element;
  Type *line =
      output.vectorType(contentType(scalar, layout->element), byRows ? type->columns() : type->rows());
  unsigned lines = byRows ? type->rows() : type->columns();
  return lines == 1 ? line : output.arrayType(line, lines);
}

std::string ReflectionTypes::nameOf(const ir::Type *type) {
  std::string name = structName(type);
  if (llvm::StringRef(name).ends_with("(anonymous struct)")) {
    unsigned number = unnamed.try_emplace(type, unnamed.size()).first->second;
    name = number == 0 ? "struct.anon" : "struct.anon." + std::to_string(number - 1);
  }
  return withHostPrefix(type, name);
}

Type *ReflectionTypes::structType(const ir::Layout *layout, llvm::StringRef name) {
  llvm::SmallVector<Type *> members;
  StructAnnotation annotation{nullptr, layout->size};
  for (auto [member, place] : llvm::zip(layout->structType->members(), layout->members)) {
    members.push_back(contentType(member.type, place.layout, member.spelling));
    annotation.fields.push_back(annotationOf(member, place));
  }
  if (name.empty()) {
    // A struct has a type for each of its layouts, the first of which code may share. Reflection would show a
    // suffix, but it drops this prefix.
    std::string own = nameOf(layout->structType);
    auto isTaken = [&](const Type *known) {
      return known && (annotated.contains(known) || known->members != llvm::ArrayRef(members));
    };
    while (isTaken(output.findStructType(own)))
      own.insert(0, "hostlayout.");
    annotation.type = symbols.namedStruct(own, members);
  } else {
    annotation.type = output.createStructType(name, members);
  }
  annotated.insert(annotation.type);
  return annotations.emplace_back(std::move(annotation)).type;
}

} // namespace hlslc::dxil
