// The built-in object types, and the one mapping from HLSL's resource types to the IR's attributes.
#include "frontend/intrinsics/ray_tracing.h"
#include "frontend/intrinsics/table.h"
#include "frontend/intrinsics/work_graphs.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallPtrSet.h>

#include <bit>

namespace hlslc::intrinsics {
namespace {

using ast::TemplateArg;
using ast::Type;
using enum ir::ResourceClass;
using Dim = ir::Dimension;
using Kind = ObjectKind;

enum Trait : uint8_t { Arrayed = 1, Multisampled = 2, Ordered = 4, Combined = 8 };

constexpr ObjectInfo resource(llvm::StringLiteral name, Kind kind, ir::ResourceClass resourceClass,
                              Dim dimension, unsigned traits = 0) {
  ir::ResourceAttributes attributes;
  attributes.resourceClass = resourceClass;
  attributes.dimension = dimension;
  attributes.arrayed = traits & Arrayed;
  attributes.multisampled = traits & Multisampled;
  attributes.rasterizerOrdered = traits & Ordered;
  attributes.combinedSampler = traits & Combined;
  attributes.appendConsume = kind == Kind::AppendStructured || kind == Kind::ConsumeStructured;
  attributes.comparison = kind == Kind::ComparisonSampler;
  return {name, kind, attributes};
}

constexpr ObjectInfo Objects[] = {
    resource("ConstantBuffer", Kind::ConstantBuffer, CBV, Dim::Block),
    resource("TextureBuffer", Kind::TextureBuffer, SRV, Dim::Block),
    resource("StructuredBuffer", Kind::Structured, SRV, Dim::Structured),
    resource("RWStructuredBuffer", Kind::Structured, UAV, Dim::Structured),
    resource("RasterizerOrderedStructuredBuffer", Kind::Structured, UAV, Dim::Structured, Ordered),
    resource("AppendStructuredBuffer", Kind::AppendStructured, UAV, Dim::Structured),
    resource("ConsumeStructuredBuffer", Kind::ConsumeStructured, UAV, Dim::Structured),
    resource("ByteAddressBuffer", Kind::ByteAddress, SRV, Dim::Raw),
    resource("RWByteAddressBuffer", Kind::ByteAddress, UAV, Dim::Raw),
    resource("RasterizerOrderedByteAddressBuffer", Kind::ByteAddress, UAV, Dim::Raw, Ordered),
    resource("Buffer", Kind::Typed, SRV, Dim::Buffer),
    resource("RWBuffer", Kind::Typed, UAV, Dim::Buffer),
    resource("RasterizerOrderedBuffer", Kind::Typed, UAV, Dim::Buffer, Ordered),
    resource("Texture1D", Kind::Typed, SRV, Dim::Texture1D),
    resource("Texture1DArray", Kind::Typed, SRV, Dim::Texture1D, Arrayed),
    resource("Texture2D", Kind::Typed, SRV, Dim::Texture2D),
    resource("Texture2DArray", Kind::Typed, SRV, Dim::Texture2D, Arrayed),
    resource("Texture2DMS", Kind::Typed, SRV, Dim::Texture2D, Multisampled),
    resource("Texture2DMSArray", Kind::Typed, SRV, Dim::Texture2D, Multisampled | Arrayed),
    resource("Texture3D", Kind::Typed, SRV, Dim::Texture3D),
    resource("TextureCube", Kind::Typed, SRV, Dim::TextureCube),
    resource("TextureCubeArray", Kind::Typed, SRV, Dim::TextureCube, Arrayed),
    resource("RWTexture1D", Kind::Typed, UAV, Dim::Texture1D),
    resource("RWTexture1DArray", Kind::Typed, UAV, Dim::Texture1D, Arrayed),
    resource("RWTexture2D", Kind::Typed, UAV, Dim::Texture2D),
    resource("RWTexture2DArray", Kind::Typed, UAV, Dim::Texture2D, Arrayed),
    resource("RWTexture2DMS", Kind::Typed, UAV, Dim::Texture2D, Multisampled),
    resource("RWTexture2DMSArray", Kind::Typed, UAV, Dim::Texture2D, Multisampled | Arrayed),
    resource("RWTexture3D", Kind::Typed, UAV, Dim::Texture3D),
    resource("RasterizerOrderedTexture1D", Kind::Typed, UAV, Dim::Texture1D, Ordered),
    resource("RasterizerOrderedTexture1DArray", Kind::Typed, UAV, Dim::Texture1D, Ordered | Arrayed),
    resource("RasterizerOrderedTexture2D", Kind::Typed, UAV, Dim::Texture2D, Ordered),
    resource("RasterizerOrderedTexture2DArray", Kind::Typed, UAV, Dim::Texture2D, Ordered | Arrayed),
    resource("RasterizerOrderedTexture3D", Kind::Typed, UAV, Dim::Texture3D, Ordered),
    resource("FeedbackTexture2D", Kind::Feedback, UAV, Dim::Texture2D),
    resource("FeedbackTexture2DArray", Kind::Feedback, UAV, Dim::Texture2D, Arrayed),
    resource("SamplerState", Kind::Sampler, Sampler, Dim::None),
    resource("SamplerComparisonState", Kind::ComparisonSampler, Sampler, Dim::None),
    resource("RaytracingAccelerationStructure", Kind::AccelerationStructure, SRV, Dim::AccelerationStructure),
    resource("SubpassInput", Kind::SubpassInput, SRV, Dim::Subpass),
    resource("SubpassInputMS", Kind::SubpassInput, SRV, Dim::Subpass, Multisampled),
    resource("vk::SampledTexture1D", Kind::Typed, SRV, Dim::Texture1D, Combined),
    resource("vk::SampledTexture1DArray", Kind::Typed, SRV, Dim::Texture1D, Combined | Arrayed),
    resource("vk::SampledTexture2D", Kind::Typed, SRV, Dim::Texture2D, Combined),
    resource("vk::SampledTexture2DArray", Kind::Typed, SRV, Dim::Texture2D, Combined | Arrayed),
    resource("vk::SampledTexture2DMS", Kind::Typed, SRV, Dim::Texture2D, Combined | Multisampled),
    resource("vk::SampledTexture2DMSArray", Kind::Typed, SRV, Dim::Texture2D,
             Combined | Multisampled | Arrayed),
    resource("vk::SampledTexture3D", Kind::Typed, SRV, Dim::Texture3D, Combined),
    resource("vk::SampledTextureCUBE", Kind::Typed, SRV, Dim::TextureCube, Combined),
    resource("vk::SampledTextureCUBEArray", Kind::Typed, SRV, Dim::TextureCube, Combined | Arrayed),
    {"<resource heap element>", Kind::HeapResource},
    {"<sampler heap element>", Kind::HeapSampler},
    {"InputPatch", Kind::InputPatch},
    {"OutputPatch", Kind::OutputPatch},
    {"PointStream", Kind::PointStream},
    {"LineStream", Kind::LineStream},
    {"TriangleStream", Kind::TriangleStream},
    {"RayQuery", Kind::RayQuery},
    {"dx::HitObject", Kind::HitObject},
    {"DispatchNodeInputRecord", Kind::Node, {}, ir::NodeKind::DispatchInput},
    {"RWDispatchNodeInputRecord", Kind::Node, {}, ir::NodeKind::RWDispatchInput},
    {"GroupNodeInputRecords", Kind::Node, {}, ir::NodeKind::GroupInput},
    {"RWGroupNodeInputRecords", Kind::Node, {}, ir::NodeKind::RWGroupInput},
    {"ThreadNodeInputRecord", Kind::Node, {}, ir::NodeKind::ThreadInput},
    {"RWThreadNodeInputRecord", Kind::Node, {}, ir::NodeKind::RWThreadInput},
    {"EmptyNodeInput", Kind::Node, {}, ir::NodeKind::EmptyInput},
    {"NodeOutput", Kind::Node, {}, ir::NodeKind::Output},
    {"NodeOutputArray", Kind::Node, {}, ir::NodeKind::OutputArray},
    {"EmptyNodeOutput", Kind::Node, {}, ir::NodeKind::EmptyOutput},
    {"EmptyNodeOutputArray", Kind::Node, {}, ir::NodeKind::EmptyOutputArray},
    {"ThreadNodeOutputRecords", Kind::Node, {}, ir::NodeKind::ThreadRecords},
    {"GroupNodeOutputRecords", Kind::Node, {}, ir::NodeKind::GroupRecords},
    {"vk::BufferPointer", Kind::BufferPointer},
    {"vk::SpirvType", Kind::SpirvType},
    {"vk::SpirvOpaqueType", Kind::SpirvOpaqueType},
    {"vk::integral_constant", Kind::IntegralConstant},
    {"vk::Literal", Kind::Literal},
    {"vk::ext_result_id", Kind::ExtResultId},
    {"vk::ext_type", Kind::ExtType},
};

/// `t` for a type and `i` for an integer. A capital has a default, and `*` is any number of types.
llvm::StringRef templateParameters(const ObjectInfo &object) {
  switch (object.kind) {
  case Kind::Typed:
    if (object.attributes.isWritable())
      return object.attributes.multisampled ? "tI" : "t";
    return object.attributes.multisampled ? "TI" : "T";
  case Kind::SubpassInput: return "T";
  case Kind::Structured:
  case Kind::AppendStructured:
  case Kind::ConsumeStructured:
  case Kind::ConstantBuffer:
  case Kind::TextureBuffer:
  case Kind::PointStream:
  case Kind::LineStream:
  case Kind::TriangleStream:
  case Kind::Literal:
  case Kind::ExtResultId: return "t";
  case Kind::Feedback:
  case Kind::ExtType: return "i";
  case Kind::InputPatch:
  case Kind::OutputPatch:
  case Kind::IntegralConstant: return "ti";
  case Kind::RayQuery: return "iI";
  case Kind::Node: return ir::isEmpty(object.nodeKind) ? "" : "t";
  case Kind::BufferPointer: return "tI";
  case Kind::SpirvType: return "iii*";
  case Kind::SpirvOpaqueType: return "i*";
  case Kind::ByteAddress:
  case Kind::AccelerationStructure:
  case Kind::Sampler:
  case Kind::ComparisonSampler:
  case Kind::HeapResource:
  case Kind::HitObject:
  case Kind::HeapSampler: break;
  }
  return "";
}

bool holdsPlainData(const Type *type, llvm::SmallPtrSetImpl<const ast::StructDecl *> &seen) {
  type = type->innermost();
  if (!type->isStruct())
    return type->isNumeric() || isDataObject(type);
  const ast::StructDecl *decl = type->structDecl;
  if (!decl->isComplete)
    return false;
  if (!decl->containsObject || !seen.insert(decl).second)
    return true;
  return (!decl->base || holdsPlainData(decl->base->type, seen)) &&
         llvm::all_of(decl->fields,
                      [&](const ast::FieldDecl *field) { return holdsPlainData(field->type, seen); });
}

std::optional<Failure> checkElement(const ObjectInfo &object, const Type *element) {
  if (isPlainData(element) && !element->isUnsizedArray())
    return std::nullopt;
  const Type *innermost = element->innermost();
  bool incomplete =
      element->isUnsizedArray() || (innermost->isStruct() && !innermost->structDecl->isComplete);
  return Failure{fmt::format("'{}' cannot hold '{}', which {}", object.name.str(), toString(element),
                             incomplete ? "is incomplete" : "is not plain data"),
                 0};
}

std::optional<Failure> checkTexel(const Type *texel) {
  if (!texel->isScalar() && !texel->isVector())
    return Failure{
        fmt::format("a texel is one to four numbers, so it cannot be a '{}'; use a structured buffer",
                    toString(texel)),
        0};
  if (texel->components() * ast::bitWidth(texel->scalar) > 128)
    return Failure{
        fmt::format("a texel holds at most 16 bytes, and a '{}' is larger; use a structured buffer",
                    toString(texel)),
        0};
  return std::nullopt;
}

std::optional<Failure> checkRecord(const ObjectInfo &object, const Type *record) {
  if (!record->isStruct())
    return Failure{fmt::format("a node's record is a struct, so it cannot be a '{}'", toString(record)), 0};
  if (std::optional<Failure> failure = checkElement(object, record))
    return failure;
  if (ast::leafCount(record) == 0)
    return Failure{fmt::format("'{}' holds nothing; for such records, use EmptyNodeInput and EmptyNodeOutput",
                               toString(record)),
                   0};
  return checkDispatchGrid(*record->structDecl);
}

std::optional<Failure> checkQueryFlags(const lex::LanguageOptions &options,
                                       llvm::ArrayRef<TemplateArg> args) {
  if (args[1].value != 0 && !hasShaderModel(options, 9))
    return Failure{"ray query flags need shader model 6.9", 1};
  if (args[1].value > 1)
    return Failure{"expected RAYQUERY_FLAG_NONE or RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS", 1};
  if ((args[0].value & ForceTwoStateMicromaps) && args[1].value == 0)
    return Failure{NeedsMicromaps, 0};
  return std::nullopt;
}

std::optional<Failure> checkArguments(const lex::LanguageOptions &options, const ObjectInfo &object,
                                      llvm::ArrayRef<TemplateArg> args) {
  auto require = [](bool condition, const char *message, unsigned argument) {
    return condition ? std::nullopt : std::optional(Failure{message, argument});
  };
  if (object.attributes.dimension != ir::Dimension::Structured && object.kind != Kind::BufferPointer)
    for (unsigned i = 0; i < args.size(); ++i)
      if (containsLongVector(args[i].type))
        return Failure{longVectorFault(args[i].type, "'" + object.name.str() + "'"), i};
  switch (object.kind) {
  case Kind::Typed:
  case Kind::SubpassInput: return checkTexel(args[0].type);
  case Kind::ConstantBuffer:
  case Kind::TextureBuffer:
    if (!args[0].type->isStruct())
      return Failure{fmt::format("'{}' needs a struct, not '{}'", object.name.str(), toString(args[0].type)),
                     0};
    // A resource in the struct is bound by itself, as it is in a cbuffer.
    return args[0].type->structDecl->isComplete ? std::nullopt : checkElement(object, args[0].type);
  case Kind::Structured:
  case Kind::AppendStructured:
  case Kind::ConsumeStructured:
  case Kind::PointStream:
  case Kind::LineStream:
  case Kind::TriangleStream: return checkElement(object, args[0].type);
  case Kind::InputPatch:
  case Kind::OutputPatch:
    if (args[1].value < 1 || args[1].value > 32)
      return Failure{"a patch has 1 to 32 control points", 1};
    return checkElement(object, args[0].type);
  case Kind::Feedback:
    return require(args[0].value <= 1,
                   "expected SAMPLER_FEEDBACK_MIN_MIP or SAMPLER_FEEDBACK_MIP_REGION_USED", 0);
  case Kind::RayQuery: return checkQueryFlags(options, args);
  case Kind::Node: return args.empty() ? std::nullopt : checkRecord(object, args[0].type);
  case Kind::BufferPointer:
    if (args[1].value && !std::has_single_bit(uint64_t(args[1].value)))
      return Failure{"this alignment is no power of two, such as 4, 8 or 16", 1};
    // A node of a list points to its own type, which is not yet complete.
    if (args[0].type->isStruct() && !args[0].type->structDecl->isComplete)
      return std::nullopt;
    return checkElement(object, args[0].type);
  case Kind::IntegralConstant:
    return require(args[0].type->isScalar() && !ast::isFloat(args[0].type->scalar),
                   "'vk::integral_constant' needs an integer or bool type", 0);
  case Kind::Literal:
    return require(isObject(args[0].type, Kind::IntegralConstant),
                   "'vk::Literal' wraps a value, as in 'vk::Literal<vk::integral_constant<uint, 1> >'", 0);
  case Kind::ByteAddress:
  case Kind::AccelerationStructure:
  case Kind::Sampler:
  case Kind::ComparisonSampler:
  case Kind::HeapResource:
  case Kind::HeapSampler:
  case Kind::SpirvType:
  case Kind::SpirvOpaqueType:
  case Kind::ExtResultId:
  case Kind::HitObject:
  case Kind::ExtType: break;
  }
  return std::nullopt;
}

} // namespace

constexpr NamedRows<ObjectInfo> ObjectTypes = Objects;

bool isPlainData(const Type *type) {
  llvm::SmallPtrSet<const ast::StructDecl *, 8> seen;
  return holdsPlainData(type, seen);
}

ObjectKind objectKind(const Type *object) { return object->object->kind; }

std::vector<llvm::StringRef> resourceTypeNames() {
  std::vector<llvm::StringRef> names;
  for (const ObjectInfo &object : Objects)
    if (object.kind <= Kind::ComparisonSampler)
      names.push_back(object.name);
  return names;
}

bool isWritableResource(const Type *type) {
  return isResource(type) && type->object->attributes.isWritable();
}

bool isDataObject(const Type *type) {
  return isObject(type, Kind::BufferPointer) || isObject(type, Kind::SpirvType) ||
         isObject(type, Kind::SpirvOpaqueType);
}

const Type *bufferContents(const Type *type) {
  return isObject(type, Kind::ConstantBuffer) || isObject(type, Kind::TextureBuffer) ? type->args[0].type
                                                                                     : nullptr;
}

bool isTemplate(const ObjectInfo *object) { return !templateParameters(*object).empty(); }

const Type *makeObjectType(ast::Context &context, const ObjectInfo *object, llvm::ArrayRef<TemplateArg> args,
                           Failure &failure) {
  auto refuse = [&](const char *problem, std::optional<unsigned> argument) {
    failure = {fmt::format("'{}' {}", object->name.str(), problem), argument};
    return nullptr;
  };
  llvm::StringRef parameters = templateParameters(*object);
  if (!parameters.consume_back("*") && args.size() > parameters.size())
    return refuse("has no use for this template argument; remove it", parameters.size());

  const Type *uintType = context.scalarType(ast::ScalarKind::UInt);
  llvm::SmallVector<TemplateArg, 4> complete(args);
  for (char parameter : parameters.substr(args.size())) {
    if (parameter != 'T' && parameter != 'I')
      return refuse("needs more between its angle brackets", std::nullopt);
    complete.push_back(parameter == 'T' ? TemplateArg::ofType(context.vectorType(ast::ScalarKind::Float, 4))
                                        : TemplateArg::ofValue(uintType, 0));
  }
  for (unsigned i = 0; i < args.size(); ++i) {
    bool wantsValue = i < parameters.size() && (parameters[i] == 'i' || parameters[i] == 'I');
    if (args[i].isValue != wantsValue)
      return refuse(wantsValue ? "takes a number here, not a type" : "takes a type here, not a number", i);
    // `<4>` and `<4u>` must give one type.
    if (wantsValue && object->kind == Kind::IntegralConstant)
      complete[i].type = args[0].type;
    else if (wantsValue)
      complete[i] = TemplateArg::ofValue(uintType, uint32_t(args[i].value));
  }
  if (std::optional<Failure> problem = checkArguments(context.options, *object, complete)) {
    failure = std::move(*problem);
    return nullptr;
  }
  return context.objectType(object, object->name, complete);
}

std::optional<uint32_t> constantMember(const Type *object, llvm::StringRef name) {
  if (name == "Length" && isPatch(object))
    return uint32_t(object->args[1].value);
  return std::nullopt;
}

ObjectConversion objectConversion(const Type *from, const Type *to) {
  // As in DXC, either heap can give any kind of descriptor.
  if ((isObject(from, Kind::HeapResource) || isObject(from, Kind::HeapSampler)) && isResource(to))
    return ObjectConversion::Retype;
  if (isObject(to, Kind::BufferPointer) && from->isScalar() && ast::isInteger(from->scalar))
    return ObjectConversion::Explicit;
  if (isObject(from, Kind::BufferPointer) && to->isScalar() &&
      (to->scalar == ast::ScalarKind::UInt64 || to->scalar == ast::ScalarKind::Bool))
    return ObjectConversion::Explicit;
  return ObjectConversion::None;
}

const Type *containedType(const Type *resource) {
  return resource->args.empty() || resource->args[0].isValue ? nullptr : resource->args[0].type;
}

ir::ResourceAttributes resourceAttributes(const Type *resource) {
  ir::ResourceAttributes attributes = resource->object->attributes;
  if (objectKind(resource) == Kind::Feedback) {
    attributes.feedback = resource->args[0].value == 0 ? ir::Feedback::MinMip : ir::Feedback::MipRegionUsed;
  } else if (attributes.hasTexels()) {
    if (ast::Norm norm = resource->args[0].type->norm; norm != ast::Norm::None)
      attributes.normalization =
          norm == ast::Norm::UNorm ? ir::Normalization::UNorm : ir::Normalization::SNorm;
    if (resource->args.size() > 1)
      attributes.sampleCount = uint32_t(resource->args[1].value);
  }
  return attributes;
}

} // namespace hlslc::intrinsics
