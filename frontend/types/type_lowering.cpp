#include "frontend/types/type_lowering.h"

#include "frontend/intrinsics/emit.h"
#include "frontend/intrinsics/work_graphs.h"

#include <fmt/core.h>

namespace hlslc::types {
namespace {

using intrinsics::ObjectKind;

ir::Normalization normalizationOf(const ast::Type *type) {
  switch (type->innermost()->norm) {
  case ast::Norm::None: break;
  case ast::Norm::SNorm: return ir::Normalization::SNorm;
  case ast::Norm::UNorm: return ir::Normalization::UNorm;
  }
  return ir::Normalization::None;
}

std::string describeFault(const layout::Fault &fault, llvm::ArrayRef<Declared> members) {
  const Declared &member = members[fault.member];
  std::string name = member.decl->name.str();
  switch (fault.kind) {
  case layout::Fault::TooLarge: break;
  case layout::Fault::Misaligned:
    return fmt::format("the offset of '{}' is {}, which is not a multiple of its alignment, {}", name,
                       *member.offset, fault.alignment);
  case layout::Fault::Overlap:
    return fmt::format("the offset of '{}' makes it overlap '{}'", name,
                       members[fault.other].decl->name.str());
  }
  return fmt::format("'{}' ends past the limit on a buffer's size, {} bytes", name, layout::MaxSize);
}

} // namespace

ir::ScalarKind scalarKind(ast::ScalarKind kind) {
  using enum ast::ScalarKind;
  switch (kind) {
  case Bool: return ir::ScalarKind::Bool;
  case Min12Int:
  case Min16Int: return ir::ScalarKind::MinI16;
  case Min16UInt: return ir::ScalarKind::MinU16;
  case Int16: return ir::ScalarKind::I16;
  case UInt16: return ir::ScalarKind::U16;
  case LiteralInt:
  case Int: return ir::ScalarKind::I32;
  case Int8Packed:
  case UInt8Packed:
  case UInt: return ir::ScalarKind::U32;
  case Int64: return ir::ScalarKind::I64;
  case UInt64: return ir::ScalarKind::U64;
  case Min10Float:
  case Min16Float: return ir::ScalarKind::MinF16;
  case Float16: return ir::ScalarKind::F16;
  case LiteralFloat:
  case Half:
  case Float: break;
  case Double: return ir::ScalarKind::F64;
  }
  return ir::ScalarKind::F32;
}

std::optional<uint32_t> Sizer::sizeOf(const ast::Type *type) {
  const ir::Type *lowered = types.lower(type);
  if (lowered->hasHandles || lowered->isVoid())
    return std::nullopt;
  uint32_t size = types.layoutOf(type, Memory::Raw)->size;
  return failed ? std::nullopt : std::optional(size);
}

const ir::Type *TypeLowering::lower(const ast::Type *type) {
  switch (type->kind) {
  case ast::TypeKind::Void:
  case ast::TypeKind::String:
  case ast::TypeKind::Dependent: return module.voidType();
  case ast::TypeKind::Scalar:
  case ast::TypeKind::Vector: return module.vectorType(scalarKind(type->scalar), type->columns);
  case ast::TypeKind::Matrix: return module.matrixType(scalarKind(type->scalar), type->rows, type->columns);
  case ast::TypeKind::Struct: return shapeOf(type->structDecl).type;
  case ast::TypeKind::Array:
  case ast::TypeKind::Object: break;
  }
  if (const ir::Type *known = lowered.lookup(type))
    return known;
  const ir::Type *result =
      type->isArray() ? module.arrayType(lower(type->element), type->count) : lowerObject(type);
  lowered[type] = result;
  return result;
}

const ir::Type *TypeLowering::lowerObject(const ast::Type *type) {
  loweredObjects.insert(type->canonical);
  if (intrinsics::isResource(type))
    return lowerResource(type);
  switch (intrinsics::objectKind(type)) {
  case ObjectKind::InputPatch:
  case ObjectKind::OutputPatch: return module.arrayType(lower(type->args[0].type), type->args[1].value);
  case ObjectKind::PointStream:
  case ObjectKind::LineStream:
  case ObjectKind::TriangleStream:
  case ObjectKind::ExtResultId: return lower(type->args[0].type);
  case ObjectKind::RayQuery: return module.rayQueryType(type->args[0].value, type->args[1].value != 0);
  case ObjectKind::HitObject: return module.hitObjectType();
  case ObjectKind::Node: {
    const ast::Type *record = type->args.empty() ? nullptr : type->args[0].type;
    return module.nodeType(*intrinsics::nodeKindOf(type), record ? lower(record) : nullptr,
                           record ? layoutOf(record, Memory::Record) : nullptr);
  }
  case ObjectKind::BufferPointer: return module.scalarType(ir::ScalarKind::U64);
  case ObjectKind::SpirvType: return lowerSpirvType(type, 3);
  case ObjectKind::SpirvOpaqueType: return lowerSpirvType(type, 1);
  case ObjectKind::ExtType:
    if (const ir::Type *defined = spirvTypes.lookup(type->args[0].value))
      return defined;
    client.error(loc, fmt::format("no call of a vk::ext_type_def function has defined '{}'", toString(type)));
    break;
  case ObjectKind::HeapResource:
  case ObjectKind::HeapSampler:
    client.error(loc, "an element of a descriptor heap must be converted to a resource type");
    break;
  default: client.error(loc, fmt::format("'{}' is not the type of a value", toString(type)));
  }
  return module.uintType();
}

const ir::Type *TypeLowering::lowerResource(const ast::Type *type) {
  ir::ResourceAttributes attributes = intrinsics::resourceAttributes(type);
  const ast::Type *contained = intrinsics::containedType(type);
  if (!contained)
    return module.resourceType(attributes);
  attributes.contained = lowerData(contained);
  if (!attributes.contained) {
    // A block of nothing but resources.
    attributes.contained = module.structType({.name = toString(contained)});
    attributes.layout = layoutOf(attributes.contained, {}, Memory::Constants, layout::Placement::Struct);
  } else if (attributes.dimension == ir::Dimension::Block) {
    bool isConstantBuffer = attributes.resourceClass == ir::ResourceClass::CBV;
    attributes.layout = layoutOf(contained, isConstantBuffer ? Memory::Constants : textureBufferMemory());
  } else if (attributes.dimension == ir::Dimension::Structured) {
    attributes.layout = layoutOf(contained, Memory::Storage);
  }
  if (attributes.dimension == ir::Dimension::Structured) {
    attributes.layout = arrayLayout(attributes.layout, 0, Memory::Storage);
    if (lower(contained)->hasHandles)
      client.error(loc,
                   fmt::format("a structured buffer cannot hold the objects in '{}'", toString(contained)));
  }
  return module.resourceType(attributes);
}

const ir::Type *TypeLowering::lowerSpirvType(const ast::Type *type, unsigned firstOperand) {
  llvm::SmallVector<ir::SpirvTypeOperand, 8> operands;
  for (const ast::TemplateArg &argument : type->args.drop_front(firstOperand)) {
    const ast::Type *operand = argument.type;
    bool isLiteral = intrinsics::isObject(operand, ObjectKind::Literal);
    if (isLiteral)
      operand = operand->args[0].type;
    if (intrinsics::isObject(operand, ObjectKind::IntegralConstant))
      operands.push_back(
          {nullptr, module.constant(lower(operand->args[0].type), operand->args[1].value), isLiteral});
    else
      operands.push_back({lower(operand)});
  }
  return module.spirvType(type->args[0].value, operands);
}

ir::ParameterForm TypeLowering::formOf(const ast::Type *type) const {
  using enum ast::ScalarKind;
  type = type->innermost();
  ir::ParameterForm form;
  form.spelling.isVectorOfOne = type->isVector() && type->columns == 1;
  if (!type->isMatrix())
    return form;
  if (context.isRowMajor(type))
    form.orientation = ir::Orientation::RowMajor;
  if (type->promotedFrom || llvm::is_contained({Half, Int8Packed, UInt8Packed}, type->scalar))
    form.spelling.matrixScalar = ast::spelling(type->promotedFrom.value_or(type->scalar));
  return form;
}

ir::StructMember TypeLowering::memberFor(const ast::Decl &decl, const ast::Type *type) {
  ir::ParameterForm form = formOf(type);
  return {.name = decl.name.str(),
          .type = lower(type),
          .semantic = decl.annotations->semantic.str(),
          .normalization = normalizationOf(type),
          .orientation = form.orientation,
          .spelling = std::move(form.spelling),
          .payloadReads = decl.annotations->payloadReads,
          .payloadWrites = decl.annotations->payloadWrites,
          .decorations = client.decorations(decl)};
}

void TypeLowering::addFields(const ast::StructDecl *decl, Shape &shape, ir::StructInfo &info) {
  for (const ast::FieldDecl *field : decl->fields) {
    shape.partOfField.push_back(shape.parts.size());
    if (!field->annotations->registers.empty())
      client.error(field->annotations->registers[0].loc, "a member of a struct cannot have a register");
    if (!field->bitWidth) {
      shape.parts.push_back({field->type, field, static_cast<uint32_t>(info.members.size())});
      info.members.push_back(memberFor(*field, field->type));
    }
    uint32_t width = field->bitWidth.value_or(0);
    if (width == 0)
      continue;
    ir::ScalarKind kind = scalarKind(field->type->scalar);
    ir::ScalarKind unitKind = isInteger(kind) && !isMinPrecision(kind) ? kind : ir::ScalarKind::U32;
    if (field->bitOffset == 0) {
      info.members.push_back(memberFor(*field, field->type));
      info.members.back().type = module.scalarType(unitKind);
    }
    width = std::min(width, bitWidth(unitKind));
    info.members.back().bitFields.push_back({field->name.str(), kind, field->bitOffset, width});
    if (!field->name.empty())
      shape.parts.push_back(
          {field->type, field, static_cast<uint32_t>(info.members.size() - 1), field->bitOffset, width});
  }
}

TypeLowering::Shape &TypeLowering::shapeOf(const ast::StructDecl *decl) {
  if (Shape *known = shapeByDecl.lookup(decl))
    return *known;
  Shape &shape = shapes.emplace_back();
  ir::StructInfo info{.name = toString(decl->type),
                      .isRayPayload = decl->attr(ast::AttrKind::RayPayload) != nullptr,
                      .isClass = decl->isClass,
                      .tracksSharing = decl->attr(ast::AttrKind::NodeTrackRWInputSharing) != nullptr};
  info.members.reserve(decl->fields.size() + 1);
  shape.parts.reserve(decl->fields.size() + 1);
  shape.partOfField.reserve(decl->fields.size());
  if (decl->base) {
    shape.parts.push_back({decl->base->type});
    info.members.push_back({.name = decl->base->name.str(), .type = lower(decl->base->type), .isBase = true});
  }
  addFields(decl, shape, info);
  shape.hasPreciseMembers = llvm::any_of(
      shape.parts, [&](const Part &part) { return part.isPrecise() || hasPreciseMembers(part.type); });
  shape.type = module.structType(std::move(info));
  shape.data = shape.type->hasHandles ? withoutHandles(shape) : shape.type;
  shapeByDecl[decl] = &shape;
  return shape;
}

const ir::Type *TypeLowering::withoutHandles(const Shape &shape) {
  std::vector<ir::StructMember> members = shape.type->structure->members;
  for (const Part &part : shape.parts)
    if (part.bitWidth == 0)
      members[part.member].type = lowerData(part.type);
  std::erase_if(members, [](const ir::StructMember &member) { return !member.type; });
  return members.empty() ? nullptr : module.structType({shape.type->structure->name, std::move(members)});
}

const Part &TypeLowering::partOf(const ast::StructDecl *decl, const ast::FieldDecl *field) {
  const Shape &shape = shapeOf(decl);
  return shape.parts[shape.partOfField[field->index]];
}

const ir::Type *TypeLowering::lowerData(const ast::Type *type) {
  const ir::Type *whole = lower(type);
  if (whole->withoutArrays()->isVoid())
    return nullptr;
  if (!whole->hasHandles)
    return whole;
  if (type->isStruct())
    return shapeOf(type->structDecl).data;
  const ir::Type *element = type->isArray() ? lowerData(type->element) : nullptr;
  return element ? module.arrayType(element, type->count) : nullptr;
}

ir::Orientation TypeLowering::signatureOrientation(const ast::Type *matrix, bool isVertexInput) {
  ir::Orientation declared =
      context.isRowMajor(matrix) ? ir::Orientation::RowMajor : ir::Orientation::ColumnMajor;
  return isVertexInput ? layout::attributeOrientation(ruleSet, lower(matrix), declared) : declared;
}

const ast::Attr *TypeLowering::vulkanOffset(const ast::Decl &decl) const {
  return ruleSet != layout::RuleSet::Dx ? decl.attr(ast::AttrKind::VkOffset) : nullptr;
}

layout::Rules TypeLowering::rules(Memory memory) const {
  bool isAsInDirect3D =
      memory == Memory::Record || (memory == Memory::Raw && ruleSet != layout::RuleSet::Scalar);
  return {module, isAsInDirect3D ? layout::RuleSet::Dx : ruleSet,
          memory == Memory::Constants ? layout::Usage::Constants : layout::Usage::Storage};
}

const ir::Layout *TypeLowering::arrayLayout(const ir::Layout *element, uint32_t count, Memory memory) {
  if (const ir::Layout *array = rules(memory).array(element, count))
    return array;
  client.error(loc, fmt::format("an array of {} elements passes the limit on a buffer's size, {} bytes",
                                count, layout::MaxSize));
  return module.layout({.kind = ir::LayoutKind::Array, .element = element});
}

const ir::Layout *TypeLowering::layoutOf(const ast::Type *type, Memory memory) {
  if (type->isStruct())
    return structLayout(type->structDecl, memory);
  if (type->isArray())
    return arrayLayout(layoutOf(type->element, memory), type->count, memory);
  if (intrinsics::isObject(type, ObjectKind::SpirvType))
    return module.layout({.size = static_cast<uint32_t>(type->args[1].value),
                          .alignment = std::max<uint32_t>(type->args[2].value, 1)});
  const ir::Type *numeric = lower(type);
  if (!numeric->isNumeric()) {
    client.error(loc, fmt::format("a buffer cannot hold '{}', which has no size", toString(type)));
    numeric = module.uintType();
  }
  bool byRows =
      type->isMatrix() && (context.isRowMajor(type) || (memory == Memory::Raw && rowMajorRawMatrices));
  return rules(memory).numeric(numeric, byRows ? ir::Orientation::RowMajor : ir::Orientation::ColumnMajor);
}

const ir::Layout *TypeLowering::structLayout(const ast::StructDecl *decl, Memory memory) {
  Shape &shape = shapeOf(decl);
  const ir::Layout *&known = shape.layouts[static_cast<unsigned>(memory)];
  if (known)
    return known;
  // A storage unit of nothing but unnamed bitfields has no part, and so no declaration.
  llvm::SmallVector<Declared, 16> members(shape.type->count, Declared{decl});
  for (const Part &part : llvm::reverse(shape.parts)) {
    Declared &member = members[part.member];
    member = {part.field ? static_cast<const ast::Decl *>(part.field) : decl,
              part.bitWidth ? nullptr : part.type};
    if (const ast::Attr *offset =
            part.field && memory != Memory::Record ? vulkanOffset(*part.field) : nullptr)
      member.offset = std::min<uint64_t>(offset->args[0].integer, layout::MaxSize + 1);
  }
  for (size_t i = 1; i < members.size(); ++i)
    if (const Declared &before = members[i - 1]; before.type && !lowerData(before.type))
      members[i].followsEmptyStruct = before.followsEmptyStruct || before.type->innermost()->isStruct();
  llvm::erase_if(members, [&](const Declared &member) { return member.type && !lowerData(member.type); });
  known = layoutOf(shape.data, members, memory, layout::Placement::Struct);
  return known;
}

const ir::Layout *TypeLowering::layoutOf(const ir::Type *type, llvm::ArrayRef<Declared> members,
                                         Memory memory, layout::Placement placement) {
  llvm::SmallVector<layout::Member, 16> placed;
  ast::Loc outer = loc;
  for (const Declared &member : members) {
    loc = member.decl->loc;
    placed.push_back({member.type ? layoutOf(member.type, member.memory.value_or(memory))
                                  : rules(memory).numeric(type->part(placed.size()), {}),
                      member.offset, member.followsEmptyStruct});
  }
  loc = outer;
  layout::Fault fault;
  if (const ir::Layout *result = rules(memory).structure(type, placed, placement, fault))
    return result;
  client.error(members[fault.member].decl->loc, describeFault(fault, members));
  llvm::SmallVector<ir::MemberLayout, 16> unplaced;
  for (const layout::Member &member : placed)
    unplaced.push_back({0, member.layout});
  return module.layout({.kind = ir::LayoutKind::Struct, .structType = type, .members = unplaced});
}

} // namespace hlslc::types
