#include "ir/verify/checks.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace hlslc::ir::verify {
namespace {

/// Passes and targets recurse through types.
constexpr Fault TooDeep = "a type is nested deeper than the limit of 10000 levels";
static_assert(Meter::MaxDepth == 10000);

bool needsLayout(Space space) {
  return space == Space::ReadOnlyBuffer || space == Space::Buffer || space == Space::Device ||
         isNodeRecord(space);
}

LayoutKind layoutKindOf(const Type *type) {
  if (type->isAggregate())
    return type->isArray() ? LayoutKind::Array : LayoutKind::Struct;
  if (type->isMatrix())
    return LayoutKind::Matrix;
  return type->isVector() ? LayoutKind::Vector : LayoutKind::Scalar;
}

Fault checkScalarLayout(ScalarKind kind, const Layout *layout) {
  if (!layout || layout->kind != LayoutKind::Scalar)
    return "a scalar needs a scalar layout";
  if (kind == ScalarKind::Bool || isMinPrecision(kind))
    return unless(layout->size == 4 || layout->size == 2,
                  "a bool or min-precision scalar takes 2 or 4 bytes");
  return unless(layout->size * uint64_t{8} == bitWidth(kind), "a scalar's layout does not have its size");
}

Fault checkResourceShape(const ResourceAttributes &attributes) {
  using enum Dimension;
  const Dimension dimension = attributes.dimension;
  const ResourceClass resourceClass = attributes.resourceClass;
  if ((dimension == None) != (resourceClass == ResourceClass::Sampler))
    return "a sampler, and only a sampler, has no dimension";
  if (resourceClass == ResourceClass::CBV && dimension != Block)
    return "a constant buffer's dimension is Block";
  if (attributes.isWritable() && (dimension == Block || dimension == TextureCube || dimension == Subpass ||
                                  dimension == AccelerationStructure))
    return "a resource of this dimension cannot be writable";
  if (attributes.arrayed && dimension != Texture1D && dimension != Texture2D && dimension != TextureCube)
    return "a resource of this dimension cannot be arrayed";
  if (attributes.multisampled && dimension != Texture2D && dimension != Subpass)
    return "a resource of this dimension cannot be multisampled";
  if (attributes.feedback != Feedback::None && (dimension != Texture2D || !attributes.isWritable()))
    return "a feedback texture is a writable Texture2D";
  if (attributes.combinedSampler &&
      (attributes.isWritable() || dimension < Texture1D || dimension > TextureCube))
    return "only a read-only texture can have a sampler of its own";
  if (attributes.appendConsume && (dimension != Structured || !attributes.isWritable()))
    return "an append or consume buffer is writable and structured";
  return unless(!attributes.rasterizerOrdered || attributes.isWritable(),
                "a rasterizer-ordered resource is writable");
}

} // namespace

Fault TypeChecker::checkType(const Type *type) {
  if (!type)
    return "a type is missing";
  if (type->isNumeric() || type->isVoid())
    return nullptr;
  heights.resize(module.typeCount());
  if (heights[type->id] == 0) {
    if (depth == Meter::MaxDepth)
      return TooDeep;
    const uint32_t outer = std::exchange(tallestPart, 0);
    ++depth;
    if (Fault fault = checkParts(type))
      return fault;
    --depth;
    heights[type->id] = std::exchange(tallestPart, outer) + 1;
  }
  tallestPart = std::max(tallestPart, heights[type->id]);
  return unless(heights[type->id] <= Meter::MaxDepth, TooDeep);
}

Fault TypeChecker::checkDataType(const Type *type) {
  if (Fault fault = checkType(type))
    return fault;
  return unless(!type->isVoid() && !type->isRef(),
                "void and refs cannot be held in memory or in a composite");
}

Fault TypeChecker::checkParts(const Type *type) {
  switch (type->kind) {
  case TypeKind::Void:
  case TypeKind::Scalar:
  case TypeKind::Vector:
  case TypeKind::Matrix:
  case TypeKind::HitObject:
  case TypeKind::RayQuery: break;
  case TypeKind::Node: return checkRecord(type);
  case TypeKind::Array:
    if (Fault fault = checkDataType(type->element))
      return fault;
    return unless(type->count != 0 || type->withoutArrays()->isResource() ||
                      allowed.contains(Form::UnboundedArrays),
                  "only an array of resources may be unbounded");
  case TypeKind::Struct:
    for (const StructMember &member : type->members())
      if (Fault fault = checkMember(member))
        return fault;
    break;
  case TypeKind::Resource: return checkResource(*type->resource);
  case TypeKind::Ref: {
    if (Fault fault = checkDataType(type->element))
      return fault;
    if (!needsLayout(type->space))
      return unless(!type->layout, "only a ref into a buffer or device memory has a layout");
    Span span;
    return checkLayout(type->element, type->layout, span);
  }
  case TypeKind::Spirv:
    for (const SpirvTypeOperand &operand : type->spirvOperands) {
      if (!operand.type == !operand.constant)
        return "an operand of an inline SPIR-V type is either a type or a constant";
      if (operand.isLiteral && !(operand.constant && operand.constant->is(Op::Constant)))
        return "a literal operand of an inline SPIR-V type is a scalar constant";
      if (operand.type && operand.type->hasLongVectors)
        return "an inline SPIR-V type holds no long vector";
      if (Fault fault = operand.type ? checkType(operand.type) : checkConstant(operand.constant))
        return fault;
    }
    break;
  }
  return nullptr;
}

Fault TypeChecker::checkRecord(const Type *node) {
  const Type *record = node->element;
  if (isEmpty(node->nodeKind()))
    return unless(!record, "an empty node object has no record");
  if (Fault fault = checkDataType(record))
    return fault;
  if (!record->isStruct() || record->hasHandles || record->hasOpaqueValues || record->hasLongVectors ||
      record->leafCount == 0)
    return "a node's record is a struct of numbers";
  Span span;
  return checkLayout(record, node->layout, span);
}

Fault TypeChecker::checkMember(const StructMember &member) {
  if (Fault fault = checkDataType(member.type))
    return fault;
  if (member.isBase && !member.type->isStruct())
    return "a base class is a struct";
  for (const BitField &field : member.bitFields)
    if (!member.type->isScalar() || uint64_t{field.offset} + field.width > bitWidth(member.type->scalar))
      return "a bit field lies outside the scalar that holds it";
  return checkAnnotations(member.decorations);
}

Fault TypeChecker::checkResource(const ResourceAttributes &attributes) {
  if (Fault fault = checkResourceShape(attributes))
    return fault;
  const Type *contained = attributes.contained;
  if (contained && contained->hasLongVectors && attributes.dimension != Dimension::Structured)
    return "of the resources, only a structured buffer contains long vectors";
  if (attributes.dimension != Dimension::Block && attributes.dimension != Dimension::Structured) {
    if (attributes.layout)
      return "only a block or a structured buffer has a layout";
    if (!attributes.hasTexels())
      return unless(!contained, "a resource of this dimension contains no type");
    return unless(contained ? isScalarOrVector(contained) : attributes.feedback != Feedback::None,
                  "a texel is a scalar or a vector");
  }
  if (Fault fault = checkDataType(contained))
    return fault;
  Span span;
  if (attributes.dimension == Dimension::Block)
    return contained->isStruct() ? checkLayout(contained, attributes.layout, span)
                                 : "a block contains a struct";
  if (!attributes.layout || attributes.layout->kind != LayoutKind::Array)
    return "a structured buffer needs an array layout";
  if (Fault fault = checkLayout(contained, attributes.layout->element, span))
    return fault;
  return unless(attributes.layout->stride >= span.end && attributes.layout->stride % span.alignment == 0,
                "a structured buffer's stride makes its records overlap, or misaligns them");
}

Fault TypeChecker::checkLayout(const Type *type, const Layout *layout, Span &span) {
  if (type->hasOpaqueValues)
    return "a hit object or a node's object has no layout";
  // Handles and inline SPIR-V types have no scalars for a layout to place.
  if (const Type *leaf = type->withoutArrays(); !leaf->isNumeric() && !leaf->isStruct())
    return unless(layout, "a layout is missing");
  if (!layout || layout->kind != layoutKindOf(type))
    return "a layout is missing, or does not have the shape of its type";
  if (auto known = spans.find({type, layout}); known != spans.end()) {
    span = known->second;
    return nullptr;
  }
  if (Fault fault = checkLayoutParts(type, layout, span))
    return fault;
  spans[{type, layout}] = span;
  if (!llvm::isPowerOf2_32(layout->alignment))
    return "a layout's alignment is not a power of two";
  return unless(span.end <= UINT32_MAX, "a layout's offsets overflow 32 bits");
}

Fault TypeChecker::checkLayoutParts(const Type *type, const Layout *layout, Span &span) {
  if (type->isStruct()) {
    if (layout->structType != type || layout->members.size() != type->count)
      return "a struct's layout is that of another struct";
    for (auto [member, place] : llvm::zip(type->members(), layout->members)) {
      Span part;
      if (Fault fault = checkLayout(member.type, place.layout, part))
        return fault;
      if (place.offset % part.alignment != 0)
        return "a member's offset is not a multiple of its scalars' size";
      span = {std::max(span.end, place.offset + part.end), std::max(span.alignment, part.alignment)};
    }
    return nullptr;
  }

  // Anything else is `count` parts, a stride apart.
  uint32_t count = type->isScalar() ? 1 : type->count;
  if (type->isArray()) {
    if (Fault fault = checkLayout(type->element, layout->element, span))
      return fault;
  } else {
    const Layout *scalar = type->isScalar() ? layout : layout->element;
    if (Fault fault = checkScalarLayout(type->scalar, scalar))
      return fault;
    span = {scalar->size, scalar->size};
    if (type->isMatrix())
      span.end *= layout->orientation == Orientation::RowMajor ? type->columns()
                                                               : std::exchange(count, type->columns());
  }
  if (count > 1 && (layout->stride < span.end || layout->stride % span.alignment != 0))
    return "a stride makes parts overlap, or misaligns them";
  span.end += uint64_t{std::max(count, 1U) - 1} * layout->stride;
  return nullptr;
}

Fault TypeChecker::checkConstant(const Value *constant) {
  if (constant->is(Op::Constant))
    return unless(constant->type->isScalar(), "a constant is a scalar");
  if (constant->is(Op::Undef))
    return checkDataType(constant->type);
  if (!constant->is(Op::ConstantComposite))
    return "a constant is needed";
  if (!checkedConstants.insert(constant).second)
    return nullptr;
  if (Fault fault = checkType(constant->type))
    return fault;
  if (!constant->type->isComposite() || constant->operands.size() != constant->type->count)
    return "a composite constant has one operand for each part";
  for (auto [index, part] : llvm::enumerate(constant->operands))
    if (Fault fault = part->type == constant->type->part(index) ? checkConstant(part)
                                                                : "a constant's part has the wrong type")
      return fault;
  return nullptr;
}

Fault TypeChecker::checkAnnotations(llvm::ArrayRef<SpirvAnnotation> annotations) {
  for (const SpirvAnnotation &annotation : annotations)
    for (const Value *id : annotation.ids)
      if (!id->is(Op::Global) || id->type->space != Space::SpecConstant)
        if (Fault fault = checkConstant(id))
          return fault;
  return nullptr;
}

} // namespace hlslc::ir::verify
