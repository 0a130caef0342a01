#include "backends/spirv/write/type_table.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::spirv {

using namespace ir;

Id TypeTable::value(const Type *type) {
  if (type->id >= valueTypes.size())
    valueTypes.resize(compilation.module.typeCount());
  if (!valueTypes[type->id]) {
    Id id = declare(type);
    valueTypes[type->id] = id;
  }
  return valueTypes[type->id];
}

Id TypeTable::scalar(ScalarKind kind) {
  if (kind == ScalarKind::Bool)
    return writer.type(spv::OpTypeBool);
  uint32_t bits = bitWidth(kind);
  if (bits == 16)
    compilation.features.require(isFloat(kind) ? spv::CapabilityFloat16 : spv::CapabilityInt16, loc);
  if (bits == 64)
    compilation.features.require(isFloat(kind) ? spv::CapabilityFloat64 : spv::CapabilityInt64, loc);
  return isFloat(kind) ? writer.type(spv::OpTypeFloat, {bits})
                       : writer.type(spv::OpTypeInt, {bits, isSigned(kind)});
}

Id TypeTable::declare(const Type *type) {
  switch (type->kind) {
  case TypeKind::Void: return writer.type(spv::OpTypeVoid);
  case TypeKind::Scalar: return scalar(type->scalar);
  case TypeKind::Vector: return writer.type(spv::OpTypeVector, {value(type->element), type->count});
  case TypeKind::Matrix:
    if (type->rows() == 1)
      return value(type->element);
    if (type->columns() > 1 && !type->isFloat())
      return writer.arrayType(value(type->element), type->count);
    return writer.type(type->columns() == 1 ? spv::OpTypeVector : spv::OpTypeMatrix,
                       {value(type->element), type->count});
  case TypeKind::Array: return writer.arrayType(value(type->element), type->count);
  case TypeKind::Struct: return structure(type, nullptr, type->structure->name);
  case TypeKind::Resource:
    return descriptor(*type->resource, defaultImageFormat(compilation.options, *type->resource));
  case TypeKind::RayQuery:
    compilation.features.require(spv::CapabilityRayQueryKHR, loc);
    return writer.type(spv::OpTypeRayQueryKHR);
  case TypeKind::Ref:
    if (type->space != Space::Device)
      return writer.pointerType(spv::StorageClassFunction, value(type->element));
    requireStorage(type->element, spv::StorageClassPhysicalStorageBuffer);
    return writer.pointerType(spv::StorageClassPhysicalStorageBuffer, laidOut(type->element, type->layout));
  case TypeKind::HitObject:
  case TypeKind::Node:
    compilation.diagnostics.error(loc,
                                  "SPIR-V cannot keep a " + describe(type) + " in a variable, or pass it on");
    return writer.uintType();
  case TypeKind::Spirv: return inlineType(type);
  }
  return 0;
}

Id TypeTable::inlineType(const Type *type) {
  WordList operands;
  for (const SpirvTypeOperand &operand : type->spirvOperands) {
    if (operand.isLiteral)
      appendLiteral(operands, operand.constant);
    else
      operands.push_back(operand.type ? value(operand.type) : constant(operand.constant));
  }
  return writer.type(spv::Op(type->count), operands);
}

Id TypeTable::structure(const Type *type, const Layout *layout, llvm::StringRef name) {
  llvm::SmallVector<Id, 16> members;
  unsigned depth = 1;
  for (unsigned index = 0; index < type->count; ++index) {
    members.push_back(laidOut(type->part(index), layout ? layout->members[index].layout : nullptr));
    depth = std::max(depth, 1 + structDepths.lookup(type->part(index)->withoutArrays()));
  }
  structDepths[type] = depth;
  if (type->count > MaxStructMembers)
    compilation.diagnostics.error(
        loc, fmt::format("'{}' has more than SPIR-V's limit of {} members", name.str(), MaxStructMembers));
  if (depth == MaxStructDepth + 1)
    compilation.diagnostics.error(
        loc, fmt::format("structs are nested deeper than SPIR-V's limit of {}", MaxStructDepth));
  Id id = writer.structType(members);
  writer.name(id, name);
  for (uint32_t index = 0; index < type->count; ++index) {
    const StructMember &member = type->members()[index];
    writer.memberName(id, index, member.name);
    if (isRelaxed(member.type))
      writer.decorateMember(id, index, spv::DecorationRelaxedPrecision);
    for (const SpirvAnnotation &decoration : member.decorations)
      annotate(writer.annotations, {id, index}, decoration, spv::OpMemberDecorate, spv::OpMemberDecorate,
               spv::OpMemberDecorateString);
    if (!layout)
      continue;
    writer.decorateMember(id, index, spv::DecorationOffset, {layout->members[index].offset});
    const Layout *leaf = layout->members[index].layout;
    while (leaf->kind == LayoutKind::Array)
      leaf = leaf->element;
    if (leaf->kind != LayoutKind::Matrix)
      continue;
    writer.decorateMember(id, index, spv::DecorationMatrixStride, {leaf->stride});
    // An HLSL row is a SPIR-V column.
    writer.decorateMember(id, index,
                          leaf->orientation == Orientation::RowMajor ? spv::DecorationColMajor
                                                                     : spv::DecorationRowMajor);
  }
  return id;
}

Id TypeTable::laidOut(const Type *type, const Layout *layout) {
  if (!layout || !type->isAggregate())
    return value(type);
  if (type->isArray())
    return writer.arrayType(laidOut(type->element, layout->element), type->count, layout->stride);
  if (Id known = laidOutStructs.lookup(layout))
    return known;
  Id id = structure(type, layout, type->structure->name);
  return laidOutStructs[layout] = id;
}

Id TypeTable::block(const Type *view, spv::Decoration kind, bool isReadOnly, llvm::StringRef name) {
  Id &id = blocks[{view, kind * 2 + isReadOnly}];
  if (id)
    return id;
  id = structure(view->element, view->layout, name);
  writer.decorate(id, kind);
  for (uint32_t index = 0; isReadOnly && index < view->element->count; ++index)
    writer.decorateMember(id, index, spv::DecorationNonWritable);
  return id;
}

Id TypeTable::image(const ResourceAttributes &attributes, const ImageFormat &format) {
  auto require = [&](spv::Capability capability) { compilation.features.require(capability, loc); };
  bool isStorage = attributes.isWritable();
  spv::Dim dimension = spv::Dim2D;
  if (attributes.dimension == Dimension::Buffer) {
    dimension = spv::DimBuffer;
    require(isStorage ? spv::CapabilityImageBuffer : spv::CapabilitySampledBuffer);
  } else if (attributes.dimension == Dimension::Texture1D) {
    dimension = spv::Dim1D;
    require(isStorage ? spv::CapabilityImage1D : spv::CapabilitySampled1D);
  } else if (attributes.dimension == Dimension::Texture3D) {
    dimension = spv::Dim3D;
  } else if (attributes.dimension == Dimension::TextureCube) {
    dimension = spv::DimCube;
    if (attributes.arrayed)
      require(spv::CapabilitySampledCubeArray);
  } else if (attributes.dimension == Dimension::Subpass) {
    dimension = spv::DimSubpassData;
    require(spv::CapabilityInputAttachment);
  }
  if (isStorage && attributes.multisampled)
    require(spv::CapabilityStorageImageMultisample);
  if (isStorage && attributes.multisampled && attributes.arrayed)
    require(spv::CapabilityImageMSArray);
  if (format.isExtended)
    require(spv::CapabilityStorageImageExtendedFormats);
  ScalarKind kind = sampledKind(attributes);
  if (bitWidth(kind) == 64)
    require(spv::CapabilityInt64ImageEXT);
  constexpr uint32_t MaybeDepth = 2;
  uint32_t usage = isStorage || dimension == spv::DimSubpassData ? 2 : 1;
  return writer.type(spv::OpTypeImage, {scalar(kind), dimension, MaybeDepth, attributes.arrayed,
                                        attributes.multisampled, usage, format.value});
}

Id TypeTable::descriptor(const ResourceAttributes &attributes, const ImageFormat &format) {
  Features &features = compilation.features;
  if (attributes.feedback != Feedback::None) {
    compilation.diagnostics.error(loc, "Vulkan has no sampler feedback");
  } else if (attributes.hasTexels()) {
    Id id = image(attributes, format);
    return attributes.combinedSampler ? writer.type(spv::OpTypeSampledImage, {id}) : id;
  } else if (attributes.dimension == Dimension::AccelerationStructure) {
    if (!features.tracesRays())
      features.require(spv::CapabilityRayQueryKHR, loc);
    return writer.type(spv::OpTypeAccelerationStructureKHR);
  } else if (attributes.dimension != Dimension::None) {
    compilation.diagnostics.error(loc,
                                  "in SPIR-V, a buffer cannot be passed to an exported or external function");
  }
  return writer.type(spv::OpTypeSampler);
}

bool TypeTable::has16BitScalar(const Type *type) {
  type = type->withoutArrays();
  if (!type->isStruct())
    return type->isNumeric() && bitWidth(type->scalar) == 16;
  if (auto known = structsWith16Bits.find(type); known != structsWith16Bits.end())
    return known->second;
  bool found =
      llvm::any_of(type->members(), [&](const StructMember &member) { return has16BitScalar(member.type); });
  return structsWith16Bits[type] = found;
}

void TypeTable::requireStorage(const Type *type, spv::StorageClass storage, bool isUniformBlock) {
  if (!has16BitScalar(type))
    return;
  if (storage == spv::StorageClassInput || storage == spv::StorageClassOutput)
    compilation.features.require(spv::CapabilityStorageInputOutput16, loc);
  else if (storage == spv::StorageClassPushConstant)
    compilation.features.require(spv::CapabilityStoragePushConstant16, loc);
  else if (isUniformBlock)
    compilation.features.require(spv::CapabilityUniformAndStorageBuffer16BitAccess, loc);
  else if (storage == spv::StorageClassUniform || storage == spv::StorageClassStorageBuffer ||
           storage == spv::StorageClassPhysicalStorageBuffer)
    compilation.features.require(spv::CapabilityStorageBuffer16BitAccess, loc);
}

void TypeTable::appendLiteral(WordList &words, const Value *constant) {
  for (const Value *part : constant->operands)
    appendLiteral(words, part);
  if (!constant->is(Op::Constant))
    return;
  // A signed literal that is narrower than its word is sign-extended.
  uint64_t bits = constant->type->isSigned() ? constant->intValue() : constant->bits;
  words.push_back(static_cast<uint32_t>(bits));
  if (bitWidth(constant->type->scalar) == 64)
    words.push_back(static_cast<uint32_t>(bits >> 32));
}

Id TypeTable::declareSpecConstant(const Global &global) {
  const Type *type = global.valueType();
  const Value *initial = global.initializer ? global.initializer : compilation.module.zero(type);
  WordList operands{value(type), writer.newId()};
  if (!type->isBool())
    appendLiteral(operands, initial);
  writer.globals.add(!type->isBool() ? spv::OpSpecConstant
                     : initial->bits ? spv::OpSpecConstantTrue
                                     : spv::OpSpecConstantFalse,
                     operands);
  writer.decorate(operands[1], spv::DecorationSpecId, {global.specId});
  writer.name(operands[1], global.name);
  decorate(operands[1], global.decorations);
  return operands[1];
}

Id TypeTable::declareConstant(const Value *subject) {
  if (const Global *global = subject->asGlobal())
    return declareSpecConstant(*global);
  const Type *type = subject->type;
  if (subject->is(Op::Undef))
    return writer.constant(spv::OpUndef, value(type));
  if (type->isScalar() && type->isBool())
    return writer.constant(subject->bits ? spv::OpConstantTrue : spv::OpConstantFalse, value(type));
  WordList operands;
  if (type->isScalar()) {
    appendLiteral(operands, subject);
    return writer.constant(spv::OpConstant, value(type), operands);
  }
  if (type->isMatrix() && type->rows() == 1)
    return constant(subject->operand(0));
  if (type->isAggregate() && llvm::all_equal(subject->operands) && subject == compilation.module.zero(type))
    return writer.constant(spv::OpConstantNull, value(type));
  for (const Value *part : subject->operands)
    operands.push_back(constant(part));
  return writer.constant(spv::OpConstantComposite, value(type), operands);
}

Id TypeTable::constant(const Value *subject) {
  if (Id known = constants.lookup(subject))
    return known;
  Id id = declareConstant(subject);
  return constants[subject] = id;
}

void TypeTable::annotate(Section &section, Words head, const SpirvAnnotation &annotation,
                         spv::Op withLiterals, spv::Op withIds, spv::Op withStrings) {
  WordList operands{annotation.kind};
  llvm::append_range(operands, annotation.literals);
  for (const Value *id : annotation.ids)
    operands.push_back(constant(id));
  for (const std::string &text : annotation.strings)
    appendText(operands, text);
  if (!annotation.strings.empty())
    compilation.features.requireExtension("SPV_GOOGLE_hlsl_functionality1", "a string decoration", loc,
                                          Version::V1_4);
  section.add(!annotation.strings.empty() ? withStrings
              : !annotation.ids.empty()   ? withIds
                                          : withLiterals,
              head, operands);
}

void TypeTable::decorate(Id target, llvm::ArrayRef<SpirvAnnotation> decorations) {
  for (const SpirvAnnotation &decoration : decorations) {
    if (decoration.ids.empty() && decoration.strings.empty())
      writer.decorate(target, spv::Decoration(decoration.kind), decoration.literals);
    else
      annotate(writer.annotations, {target}, decoration, spv::OpDecorate, spv::OpDecorateId,
               spv::OpDecorateString);
  }
}

} // namespace hlslc::spirv
