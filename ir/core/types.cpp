#include "ir/core/types.h"

#include <fmt/core.h>
#include <llvm/ADT/SetVector.h>

#include "ir/core/work_graphs.h"

namespace hlslc::ir {

unsigned ResourceAttributes::spatialDimensions() const {
  if (dimension == Dimension::Texture3D || dimension == Dimension::TextureCube)
    return 3;
  return dimension == Dimension::Texture2D || dimension == Dimension::Subpass ? 2 : 1;
}

bool holdsResource(const Type *type) {
  // Structs can double at each level.
  llvm::SmallSetVector<const Type *, 8> types;
  types.insert(type->isRef() ? type->element : type);
  for (size_t next = 0; next < types.size(); ++next) {
    const Type *leaf = types[next]->withoutArrays();
    if (leaf->isResource())
      return true;
    if (leaf->isStruct() && leaf->hasHandles)
      for (const StructMember &member : leaf->members())
        types.insert(member.type);
  }
  return false;
}

std::string describe(const Type *type) {
  constexpr llvm::StringLiteral ScalarNames =
      "bool, int16_t, uint16_t, int, uint, int64_t, uint64_t, min16int, min16uint, half, float, double, "
      "min16float";
  std::string scalar = listItem(ScalarNames, static_cast<unsigned>(type->scalar)).str();
  switch (type->kind) {
  case TypeKind::Void: return "void";
  case TypeKind::Scalar: return scalar;
  case TypeKind::Vector:
    return type->isLongVector() ? fmt::format("vector<{}, {}>", scalar, type->count)
                                : fmt::format("{}{}", scalar, type->count);
  case TypeKind::Matrix: return fmt::format("{}{}x{}", scalar, type->rows(), type->columns());
  case TypeKind::Array: {
    std::string text = describe(type->withoutArrays());
    for (; type->isArray(); type = type->element)
      text += type->count ? fmt::format("[{}]", type->count) : "[]";
    return text;
  }
  case TypeKind::Struct: return type->structure->name;
  case TypeKind::Resource:
    if (type->resource->resourceClass == ResourceClass::Sampler)
      return "sampler";
    return fmt::format("{} {}", enumName(type->resource->dimension).str(),
                       enumName(type->resource->resourceClass).str());
  case TypeKind::RayQuery: return "RayQuery";
  case TypeKind::HitObject: return "dx::HitObject";
  case TypeKind::Node:
    return nameOf(type->nodeKind()).str() + (type->element ? "<" + describe(type->element) + ">" : "");
  case TypeKind::Ref: return "ref to " + describe(type->element);
  case TypeKind::Spirv: return fmt::format("SPIR-V type {}", type->count);
  }
  return {};
}

} // namespace hlslc::ir
