#include "frontend/intrinsics/table.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>

namespace hlslc::intrinsics {
namespace {

using llvm::StringLiteral;
using llvm::StringRef;

struct Constant {
  StringLiteral name;
  uint32_t value;
};

constexpr Constant Constants[] = {
    {"RAY_FLAG_NONE", 0},
    {"RAY_FLAG_FORCE_OPAQUE", 0x1},
    {"RAY_FLAG_FORCE_NON_OPAQUE", 0x2},
    {"RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH", 0x4},
    {"RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", 0x8},
    {"RAY_FLAG_CULL_BACK_FACING_TRIANGLES", 0x10},
    {"RAY_FLAG_CULL_FRONT_FACING_TRIANGLES", 0x20},
    {"RAY_FLAG_CULL_OPAQUE", 0x40},
    {"RAY_FLAG_CULL_NON_OPAQUE", 0x80},
    {"RAY_FLAG_SKIP_TRIANGLES", 0x100},
    {"RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200},
    {"RAYQUERY_FLAG_NONE", 0},
    {"COMMITTED_NOTHING", 0},
    {"COMMITTED_TRIANGLE_HIT", 1},
    {"COMMITTED_PROCEDURAL_PRIMITIVE_HIT", 2},
    {"CANDIDATE_NON_OPAQUE_TRIANGLE", 0},
    {"CANDIDATE_PROCEDURAL_PRIMITIVE", 1},
    {"HIT_KIND_NONE", 0},
    {"HIT_KIND_TRIANGLE_FRONT_FACE", 0xFE},
    {"HIT_KIND_TRIANGLE_BACK_FACE", 0xFF},
    // HLSL has both prefixes, and misspells DEFINITONS.
    {"STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", 0x1},
    {"STATE_OBJECT_FLAGS_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS", 0x2},
    {"STATE_OBJECT_FLAG_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", 0x1},
    {"STATE_OBJECT_FLAG_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS", 0x2},
    {"STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS", 0x4},
    {"RAYTRACING_PIPELINE_FLAG_NONE", 0},
    {"RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES", 0x100},
    {"RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200},
    {"SAMPLER_FEEDBACK_MIN_MIP", 0},
    {"SAMPLER_FEEDBACK_MIP_REGION_USED", 1},
    {"UAV_MEMORY", 0x1},
    {"GROUP_SHARED_MEMORY", 0x2},
    {"NODE_INPUT_MEMORY", 0x4},
    {"NODE_OUTPUT_MEMORY", 0x8},
    {"ALL_MEMORY", 0xF},
    {"GROUP_SYNC", 0x1},
    {"GROUP_SCOPE", 0x2},
    {"DEVICE_SCOPE", 0x4},
    {"vk::CrossDeviceScope", 0},
    {"vk::DeviceScope", 1},
    {"vk::WorkgroupScope", 2},
    {"vk::SubgroupScope", 3},
    {"vk::InvocationScope", 4},
    {"vk::QueueFamilyScope", 5},
};

struct NamedText {
  StringLiteral name;
  StringLiteral text;
};

constexpr NamedText Declarations[] = {
    {"RayDesc", "struct RayDesc { float3 Origin; float TMin; float3 Direction; float TMax; };"},
    {"BuiltInTriangleIntersectionAttributes",
     "struct BuiltInTriangleIntersectionAttributes { float2 barycentrics; };"},
    {"RAY_FLAG", "typedef uint RAY_FLAG;"},
    {"RAYQUERY_FLAG", "typedef uint RAYQUERY_FLAG;"},
    {"COMMITTED_STATUS", "typedef uint COMMITTED_STATUS;"},
    {"CANDIDATE_TYPE", "typedef uint CANDIDATE_TYPE;"},
    {"MEMORY_TYPE_FLAG", "typedef uint MEMORY_TYPE_FLAG;"},
    {"BARRIER_SEMANTIC_FLAG", "typedef uint BARRIER_SEMANTIC_FLAG;"},
};

/// Each `name` is a list, with a space on both sides of every item.
constexpr NamedText Unsupported[] = {
    {" DispatchNodeInputRecord RWDispatchNodeInputRecord GroupNodeInputRecords RWGroupNodeInputRecords"
     " ThreadNodeInputRecord RWThreadNodeInputRecord EmptyNodeInput NodeOutput NodeOutputArray "
     "EmptyNodeOutput"
     " EmptyNodeOutputArray ThreadNodeOutputRecords GroupNodeOutputRecords GetRemainingRecursionLevels ",
     "belongs to work graphs, which are not supported"},
    {" dx::HitObject dx::MaybeReorderThread REORDER_SCOPE RAY_FLAG_FORCE_OMM_2_STATE"
     " RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS ",
     "needs shader model 6.9, which is not supported"},
    {" DebugBreak dx::IsDebuggingEnabled GetGroupWaveIndex GetGroupWaveCount ClusterID CLUSTER_ID_INVALID"
     " TriangleObjectPositions BuiltInTrianglePositions ",
     "needs shader model 6.10, which is not supported"},
    {" tex1D tex1Dbias tex1Dgrad tex1Dlod tex1Dproj tex2D tex2Dbias tex2Dgrad tex2Dlod tex2Dproj"
     " tex3D tex3Dbias tex3Dgrad tex3Dlod tex3Dproj texCUBE texCUBEbias texCUBEgrad texCUBElod texCUBEproj ",
     "belongs to Direct3D 9, and is not supported: call a method of a texture object"},
};

bool isListed(StringRef list, StringRef name) {
  for (size_t at = list.find(name); at != StringRef::npos; at = list.find(name, at + 1))
    if (list[at - 1] == ' ' && list[at + name.size()] == ' ')
      return true;
  return false;
}

} // namespace

Table table(unsigned number) {
  constexpr Table (*Tables[TableCount])() = {mathFunctions,     textureMethods,       bufferIntrinsics,
                                             pipelineFunctions, rayTracingIntrinsics, tessellationFunctions,
                                             vulkanIntrinsics};
  return Tables[number]();
}

std::optional<uint32_t> findIntrinsic(StringRef name, const ObjectInfo *object) {
  for (unsigned number = 0; number < TableCount; ++number) {
    Table rows = table(number);
    for (const Intrinsic &row : rows)
      if (row.name == name && (object ? row.isMethodOf && row.isMethodOf(*object) : !row.isMethodOf))
        return number << RowBits | unsigned(&row - rows.data());
  }
  return std::nullopt;
}

Name lookup(Namespace scope, StringRef name, const lex::LanguageOptions &options) {
  using Kind = Name::Kind;
  if (scope == Namespace::Vk && !options.vulkan)
    return {};
  if (const ObjectInfo *object = findObject(scope, name, options))
    return {Kind::Object, 0, object};

  llvm::SmallString<64> qualified(scope == Namespace::Vk ? "vk::" : scope == Namespace::Dx ? "dx::" : "");
  qualified += name;
  if (std::optional<uint32_t> function = findIntrinsic(qualified, nullptr))
    return {intrinsic(*function).lowering.op == ir::Op::HeapHandle ? Kind::Heap : Kind::Function, *function};
  for (const Constant &constant : Constants)
    if (constant.name == qualified)
      return {Kind::Constant, constant.value};
  for (const NamedText &declaration : Declarations)
    if (declaration.name == qualified)
      return {Kind::Declaration, 0, nullptr, declaration.text};
  for (const NamedText &names : Unsupported)
    if (isListed(names.name, qualified))
      return {Kind::Unsupported, 0, nullptr, names.text};
  return {};
}

} // namespace hlslc::intrinsics
