#include "backends/dxil/binary/container/parts.h"
#include "backends/dxil/binary/facts/shader_flags.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include "driver/dxcompiler/descriptions.h"

namespace hlslc::dxc {

using dxil::ComponentType;
using dxil::ResourceKind;
using dxil::TypeShape;

namespace {

/// Newer than some copies of the header.
constexpr auto BitFieldClass = D3D_SHADER_VARIABLE_CLASS(D3D_SVC_INTERFACE_POINTER + 1);

struct ScalarType {
  D3D_SHADER_VARIABLE_TYPE type;
  const char *name;
};

ScalarType scalarTypeOf(ComponentType component, bool native16Bit) {
  auto narrow = [&](ScalarType native, ScalarType minimum) { return native16Bit ? native : minimum; };
  switch (component) {
  case ComponentType::I1: return {D3D_SVT_BOOL, "bool"};
  case ComponentType::I16: return narrow({D3D_SVT_INT16, "int16_t"}, {D3D_SVT_MIN16INT, "min16int"});
  case ComponentType::U16: return narrow({D3D_SVT_UINT16, "uint16_t"}, {D3D_SVT_MIN16UINT, "min16uint"});
  case ComponentType::I32: return {D3D_SVT_INT, "int"};
  case ComponentType::U32: return {D3D_SVT_UINT, "uint"};
  case ComponentType::I64: return {D3D_SVT_INT64, "int64_t"};
  case ComponentType::U64: return {D3D_SVT_UINT64, "uint64_t"};
  case ComponentType::F16:
  case ComponentType::SNormF16:
  case ComponentType::UNormF16:
    return narrow({D3D_SVT_FLOAT16, "float16_t"}, {D3D_SVT_MIN16FLOAT, "min16float"});
  case ComponentType::F32:
  case ComponentType::SNormF32:
  case ComponentType::UNormF32: return {D3D_SVT_FLOAT, "float"};
  case ComponentType::F64:
  case ComponentType::SNormF64:
  case ComponentType::UNormF64: return {D3D_SVT_DOUBLE, "double"};
  case ComponentType::Invalid:
  case ComponentType::PackedS8x32:
  case ComponentType::PackedU8x32: break;
  }
  return {D3D_SVT_VOID, ""};
}

/// Void for a name that is no resource's.
D3D_SHADER_VARIABLE_TYPE objectTypeOf(llvm::StringRef name) {
  static constexpr std::pair<llvm::StringLiteral, D3D_SHADER_VARIABLE_TYPE> Prefixes[] = {
      {"AppendStructuredBuffer", D3D_SVT_APPEND_STRUCTURED_BUFFER},
      {"ConsumeStructuredBuffer", D3D_SVT_CONSUME_STRUCTURED_BUFFER},
      {"ConstantBuffer", D3D_SVT_CBUFFER},
      {"Buffer", D3D_SVT_BUFFER},
      {"StructuredBuffer", D3D_SVT_STRUCTURED_BUFFER},
      {"Texture1D", D3D_SVT_TEXTURE1D},
      {"Texture2D", D3D_SVT_TEXTURE2D},
      {"Texture3D", D3D_SVT_TEXTURE3D},
      {"TextureCube", D3D_SVT_TEXTURECUBE}};
  for (auto [prefix, type] : Prefixes)
    if (name.starts_with(prefix))
      return type;
  return name == "SamplerState" || name == "SamplerComparisonState" ? D3D_SVT_SAMPLER
         : name == "ByteAddressBuffer"                              ? D3D_SVT_BYTEADDRESS_BUFFER
                                                                    : D3D_SVT_VOID;
}

bool holdsMatrix(const dxil::ReflectedField &field) {
  return field.shape == TypeShape::Matrix || llvm::any_of(field.members, holdsMatrix);
}

/// What Direct3D gives as a struct's columns.
uint32_t scalarCount(const dxil::ReflectedField &field) {
  if (field.shape != TypeShape::Struct)
    return field.rows * field.columns;
  uint32_t count = 0;
  for (const dxil::ReflectedField &member : field.members)
    count += scalarCount(member) * std::max(member.elementCount(), 1U);
  return count;
}

D3D_SHADER_VARIABLE_CLASS classOf(const dxil::ReflectedField &field) {
  switch (field.shape) {
  case TypeShape::Scalar: return D3D_SVC_SCALAR;
  case TypeShape::Vector: return D3D_SVC_VECTOR;
  case TypeShape::Matrix:
    return field.orientation == dxil::MatrixOrientation::RowMajor ? D3D_SVC_MATRIX_ROWS
                                                                  : D3D_SVC_MATRIX_COLUMNS;
  case TypeShape::Struct: return D3D_SVC_STRUCT;
  case TypeShape::Object: return D3D_SVC_OBJECT;
  case TypeShape::BitField: break;
  }
  return BitFieldClass;
}

D3D_SHADER_INPUT_TYPE inputTypeOf(const dxil::ReflectedResource &resource) {
  bool isUav = resource.resourceClass == dxil::ResourceClass::Uav;
  switch (resource.kind) {
  case ResourceKind::CBuffer: return D3D_SIT_CBUFFER;
  case ResourceKind::TBuffer: return D3D_SIT_TBUFFER;
  case ResourceKind::Sampler: return D3D_SIT_SAMPLER;
  case ResourceKind::RawBuffer: return isUav ? D3D_SIT_UAV_RWBYTEADDRESS : D3D_SIT_BYTEADDRESS;
  case ResourceKind::StructuredBuffer:
    return !isUav                ? D3D_SIT_STRUCTURED
           : resource.hasCounter ? D3D_SIT_UAV_RWSTRUCTURED_WITH_COUNTER
                                 : D3D_SIT_UAV_RWSTRUCTURED;
  case ResourceKind::AccelerationStructure: return D3D_SIT_RTACCELERATIONSTRUCTURE;
  case ResourceKind::FeedbackTexture2D:
  case ResourceKind::FeedbackTexture2DArray: return D3D_SIT_UAV_FEEDBACKTEXTURE;
  default: return isUav ? D3D_SIT_UAV_RWTYPED : D3D_SIT_TEXTURE;
  }
}

/// By ResourceKind.
constexpr D3D_SRV_DIMENSION Dimensions[] = {
    D3D_SRV_DIMENSION_UNKNOWN,          D3D_SRV_DIMENSION_TEXTURE1D,      D3D_SRV_DIMENSION_TEXTURE2D,
    D3D_SRV_DIMENSION_TEXTURE2DMS,      D3D_SRV_DIMENSION_TEXTURE3D,      D3D_SRV_DIMENSION_TEXTURECUBE,
    D3D_SRV_DIMENSION_TEXTURE1DARRAY,   D3D_SRV_DIMENSION_TEXTURE2DARRAY, D3D_SRV_DIMENSION_TEXTURE2DMSARRAY,
    D3D_SRV_DIMENSION_TEXTURECUBEARRAY, D3D_SRV_DIMENSION_BUFFER,         D3D_SRV_DIMENSION_BUFFER,
    D3D_SRV_DIMENSION_BUFFER,           D3D_SRV_DIMENSION_UNKNOWN,        D3D_SRV_DIMENSION_UNKNOWN,
    D3D_SRV_DIMENSION_UNKNOWN,          D3D_SRV_DIMENSION_UNKNOWN,        D3D_SRV_DIMENSION_TEXTURE2D,
    D3D_SRV_DIMENSION_TEXTURE2DARRAY};
static_assert(std::size(Dimensions) == size_t(ResourceKind::FeedbackTexture2DArray) + 1);

D3D_RESOURCE_RETURN_TYPE returnTypeOf(ComponentType type) {
  using enum ComponentType;
  switch (type) {
  case F16:
  case F32: return D3D_RETURN_TYPE_FLOAT;
  case F64: return D3D_RETURN_TYPE_DOUBLE;
  case I16:
  case I32:
  case I64: return D3D_RETURN_TYPE_SINT;
  case U16:
  case U32:
  case U64:
  case PackedS8x32:
  case PackedU8x32: return D3D_RETURN_TYPE_UINT;
  case SNormF16:
  case SNormF32:
  case SNormF64: return D3D_RETURN_TYPE_SNORM;
  case UNormF16:
  case UNormF32:
  case UNormF64: return D3D_RETURN_TYPE_UNORM;
  case Invalid:
  case I1: break;
  }
  return D3D_RETURN_TYPE_MIXED;
}

uint32_t samplesOrStride(const dxil::ReflectedResource &resource) {
  if (resource.kind == ResourceKind::StructuredBuffer)
    return resource.stride;
  bool hasCount = llvm::is_contained(
      {ResourceKind::Texture2DMS, ResourceKind::Texture2DMSArray, ResourceKind::RawBuffer}, resource.kind);
  return hasCount ? resource.sampleCount : ~0U;
}

} // namespace

void hideResourceLookalikes(dxil::ReflectedField &variable) {
  if (variable.shape != TypeShape::Struct)
    return;
  // DXC renames a struct that holds a matrix, which so escapes.
  if (objectTypeOf(variable.structName) != D3D_SVT_VOID && !holdsMatrix(variable)) {
    variable.shape = TypeShape::Object;
    variable.members.clear();
  }
  llvm::for_each(variable.members, hideResourceLookalikes);
  llvm::erase_if(variable.members,
                 [](const dxil::ReflectedField &member) { return member.shape == TypeShape::Object; });
  variable.elementSize =
      variable.members.empty() ? 0 : variable.members.back().offset + variable.members.back().size();
  variable.elementStride = llvm::alignTo(variable.elementSize, 16);
}

D3D12_SHADER_TYPE_DESC describeType(const dxil::ReflectedField &field, bool native16Bit) {
  bool isObject = field.shape == TypeShape::Object;
  return {.Class = classOf(field),
          .Type = isObject ? objectTypeOf(field.structName) : scalarTypeOf(field.component, native16Bit).type,
          .Rows = isObject ? 0 : field.rows,
          .Columns = isObject                           ? 0
                     : field.shape == TypeShape::Struct ? scalarCount(field)
                                                        : field.columns,
          .Elements = field.elementCount(),
          .Members = UINT(field.members.size()),
          .Offset = field.offset};
}

std::string typeName(const dxil::ReflectedField &field, bool native16Bit) {
  std::string scalar = scalarTypeOf(field.component, native16Bit).name;
  switch (field.shape) {
  case TypeShape::Vector: return scalar + std::to_string(field.columns);
  case TypeShape::Matrix: return scalar + std::to_string(field.rows) + "x" + std::to_string(field.columns);
  case TypeShape::Struct: return field.structName;
  case TypeShape::Object:
  case TypeShape::Scalar:
  case TypeShape::BitField: break;
  }
  return field.component == ComponentType::U32 ? "dword" : scalar;
}

D3D12_SHADER_INPUT_BIND_DESC describeBinding(const dxil::ReflectedResource &resource) {
  D3D12_SHADER_INPUT_BIND_DESC binding{.Type = inputTypeOf(resource),
                                       .BindPoint = resource.lowerBound,
                                       .BindCount = resource.rangeSize,
                                       .Dimension = Dimensions[size_t(resource.kind)],
                                       .Space = resource.space,
                                       .uID = resource.id};
  if (resource.rangeSize == dxil::Resource::Unbounded &&
      resource.resourceClass != dxil::ResourceClass::CBuffer)
    binding.BindCount = 0;
  if (resource.kind == ResourceKind::CBuffer || resource.kind == ResourceKind::TBuffer) {
    binding.uFlags = D3D_SIF_USERPACKED;
  } else if (resource.kind == ResourceKind::Sampler) {
    binding.uFlags = resource.samplerKind == dxil::SamplerKind::Comparison ? D3D_SIF_COMPARISON_SAMPLER : 0;
  } else {
    binding.uFlags = (std::clamp(resource.texelComponents, 1U, 4U) - 1) * D3D_SIF_TEXTURE_COMPONENT_0;
    binding.ReturnType = returnTypeOf(resource.elementType);
    binding.NumSamples = samplesOrStride(resource);
  }
  return binding;
}

D3D12_SIGNATURE_PARAMETER_DESC describeParameter(const dxil::SignatureElement &element, bool isInput,
                                                 dxil::TessellatorDomain domain) {
  using enum ComponentType;
  auto isOneOf = [&](std::initializer_list<ComponentType> types) {
    return llvm::is_contained(types, element.type);
  };
  uint32_t shift = element.isAllocated() ? element.startColumn : 0, used = element.usageMask << shift;
  // DXC gives both of an isoline's factors as the second.
  return {.Register = UINT(element.startRow),
          .SystemValueType = D3D_NAME(dxil::systemValueNumber(element.semantic, domain, /*row=*/1)),
          .ComponentType = isOneOf({F16, F32})       ? D3D_REGISTER_COMPONENT_FLOAT32
                           : isOneOf({I16, I32})     ? D3D_REGISTER_COMPONENT_SINT32
                           : isOneOf({I1, U16, U32}) ? D3D_REGISTER_COMPONENT_UINT32
                                                     : D3D_REGISTER_COMPONENT_UNKNOWN,
          .Mask = BYTE(((1U << element.columns) - 1) << shift),
          .ReadWriteMask = BYTE(isInput ? used : ~used & 0xF),
          .Stream = element.stream,
          .MinPrecision = D3D_MIN_PRECISION(dxil::minPrecision(element.type))};
}

std::string parameterName(const dxil::SignatureElement &element) {
  return element.semantic == dxil::SemanticKind::Arbitrary ? element.name.str()
                                                           : dxil::semanticName(element).upper();
}

D3D12_SHADER_DESC describeShader(const dxil::Reflection &reflection) {
  const dxil::ShaderInfo &info = reflection.program.info;
  const dxil::EntryPoint &entry = info.entryPoints[0];
  auto count = [&](llvm::StringRef name) { return reflection.counters.lookup(name); };
  D3D12_SHADER_DESC shader{
      .Version = dxil::encodeTarget(info.kind, info.shaderModel),
      .InstructionCount = count("insts"),
      .TempArrayCount = count("array_local_bytes") + count("array_static_bytes") + count("array_tgsm_bytes"),
      .TextureNormalInstructions = count("tex_norm"),
      .TextureLoadInstructions = count("tex_load"),
      .TextureCompInstructions = count("tex_cmp"),
      .TextureBiasInstructions = count("tex_bias"),
      .TextureGradientInstructions = count("tex_grad"),
      .FloatInstructionCount = count("floats"),
      .IntInstructionCount = count("ints"),
      .UintInstructionCount = count("uints"),
      .DynamicFlowControlCount = count("branches"),
      .ArrayInstructionCount =
          count("array_local_ldst") + count("array_static_ldst") + count("array_tgsm_ldst"),
      .CutInstructionCount = count("gs_cut"),
      .EmitInstructionCount = count("gs_emit"),
      .HSOutputPrimitive = D3D_TESSELLATOR_OUTPUT_PRIMITIVE(entry.tessellatorOutput),
      .HSPartitioning = D3D_TESSELLATOR_PARTITIONING(entry.partitioning),
      .TessellatorDomain = D3D_TESSELLATOR_DOMAIN(entry.domain),
      .cBarrierInstructions = count("barrier"),
      .cInterlockedInstructions = count("atomic"),
      .cTextureStoreInstructions = count("tex_store")};
  if (info.kind == dxil::ShaderKind::Geometry) {
    shader.GSOutputTopology = D3D_PRIMITIVE_TOPOLOGY(entry.streamTopology);
    shader.GSMaxOutputVertexCount = entry.maxVertexCount;
    shader.InputPrimitive = D3D_PRIMITIVE(entry.inputPrimitive);
    shader.cGSInstanceCount = entry.instanceCount;
  } else if (info.kind == dxil::ShaderKind::Hull) {
    shader.InputPrimitive =
        D3D_PRIMITIVE(D3D_PRIMITIVE_1_CONTROL_POINT_PATCH - 1 + std::min(entry.inputControlPoints, 32U));
    shader.cControlPoints = entry.outputControlPoints;
  } else if (info.kind == dxil::ShaderKind::Domain) {
    shader.cControlPoints = entry.inputControlPoints;
  }
  return shader;
}

uint64_t requiredFlags(uint64_t features, bool forcesEarlyDepthStencil) {
  // A container gives the bit of early depth another meaning.
  features &=
      ~(D3D_SHADER_REQUIRES_EARLY_DEPTH_STENCIL | dxil::featureBits(dxil::ShaderFlags::UsesDerivatives));
  return features | (forcesEarlyDepthStencil ? D3D_SHADER_REQUIRES_EARLY_DEPTH_STENCIL : 0);
}

} // namespace hlslc::dxc
