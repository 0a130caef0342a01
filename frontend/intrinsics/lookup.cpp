#include "frontend/intrinsics/table.h"

#include <llvm/ADT/SmallString.h>

namespace hlslc::intrinsics {
namespace {

using Kind = Name::Kind;

struct Predeclared {
  llvm::StringLiteral name;
  Name meaning;
};

constexpr Name constant(uint32_t value) { return {Kind::Constant, value}; }
constexpr Name declaration(llvm::StringLiteral text) { return {Kind::Declaration, 0, nullptr, text}; }
constexpr Name unsupported(llvm::StringLiteral why) { return {Kind::Unsupported, 0, nullptr, why}; }

constexpr Name Model69 = unsupported("needs shader model 6.9");
constexpr Name Model610 = unsupported("needs shader model 6.10, which is not supported");

constexpr Predeclared Rows[] = {
    {"RAY_FLAG_NONE", constant(0)},
    {"RAY_FLAG_FORCE_OPAQUE", constant(0x1)},
    {"RAY_FLAG_FORCE_NON_OPAQUE", constant(0x2)},
    {"RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH", constant(0x4)},
    {"RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", constant(0x8)},
    {"RAY_FLAG_CULL_BACK_FACING_TRIANGLES", constant(0x10)},
    {"RAY_FLAG_CULL_FRONT_FACING_TRIANGLES", constant(0x20)},
    {"RAY_FLAG_CULL_OPAQUE", constant(0x40)},
    {"RAY_FLAG_CULL_NON_OPAQUE", constant(0x80)},
    {"RAY_FLAG_SKIP_TRIANGLES", constant(0x100)},
    {"RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES", constant(0x200)},
    {"RAYQUERY_FLAG_NONE", constant(0)},
    {"COMMITTED_NOTHING", constant(0)},
    {"COMMITTED_TRIANGLE_HIT", constant(1)},
    {"COMMITTED_PROCEDURAL_PRIMITIVE_HIT", constant(2)},
    {"CANDIDATE_NON_OPAQUE_TRIANGLE", constant(0)},
    {"CANDIDATE_PROCEDURAL_PRIMITIVE", constant(1)},
    {"HIT_KIND_NONE", constant(0)},
    {"HIT_KIND_TRIANGLE_FRONT_FACE", constant(0xFE)},
    {"HIT_KIND_TRIANGLE_BACK_FACE", constant(0xFF)},
    // HLSL has both prefixes, and misspells DEFINITONS.
    {"STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", constant(0x1)},
    {"STATE_OBJECT_FLAGS_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS", constant(0x2)},
    {"STATE_OBJECT_FLAG_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", constant(0x1)},
    {"STATE_OBJECT_FLAG_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS", constant(0x2)},
    {"STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS", constant(0x4)},
    {"RAYTRACING_PIPELINE_FLAG_NONE", constant(0)},
    {"RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES", constant(0x100)},
    {"RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES", constant(0x200)},
    {"SAMPLER_FEEDBACK_MIN_MIP", constant(0)},
    {"SAMPLER_FEEDBACK_MIP_REGION_USED", constant(1)},
    {"UAV_MEMORY", constant(0x1)},
    {"GROUP_SHARED_MEMORY", constant(0x2)},
    {"NODE_INPUT_MEMORY", constant(0x4)},
    {"NODE_OUTPUT_MEMORY", constant(0x8)},
    {"ALL_MEMORY", constant(0xF)},
    {"GROUP_SYNC", constant(0x1)},
    {"GROUP_SCOPE", constant(0x2)},
    {"DEVICE_SCOPE", constant(0x4)},
    {"vk::CrossDeviceScope", constant(0)},
    {"vk::DeviceScope", constant(1)},
    {"vk::WorkgroupScope", constant(2)},
    {"vk::SubgroupScope", constant(3)},
    {"vk::InvocationScope", constant(4)},
    {"vk::QueueFamilyScope", constant(5)},

    {"RayDesc", declaration("struct RayDesc { float3 Origin; float TMin; float3 Direction; float TMax; };")},
    {"BuiltInTriangleIntersectionAttributes",
     declaration("struct BuiltInTriangleIntersectionAttributes { float2 barycentrics; };")},
    {"RAY_FLAG", declaration("typedef uint RAY_FLAG;")},
    {"RAYQUERY_FLAG", declaration("typedef uint RAYQUERY_FLAG;")},
    {"COMMITTED_STATUS", declaration("typedef uint COMMITTED_STATUS;")},
    {"CANDIDATE_TYPE", declaration("typedef uint CANDIDATE_TYPE;")},
    {"MEMORY_TYPE_FLAG", declaration("typedef uint MEMORY_TYPE_FLAG;")},
    {"BARRIER_SEMANTIC_FLAG", declaration("typedef uint BARRIER_SEMANTIC_FLAG;")},

    {"REORDER_SCOPE", constant(0x8)},
    {"RAY_FLAG_FORCE_OMM_2_STATE", constant(0x400)},
    {"RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS", constant(0x1)},
    {"RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS", constant(0x400)},
    {"DebugBreak", Model610},
    {"dx::IsDebuggingEnabled", Model610},
    {"GetGroupWaveIndex", Model610},
    {"GetGroupWaveCount", Model610},
    {"ClusterID", Model610},
    {"CLUSTER_ID_INVALID", Model610},
    {"TriangleObjectPositions", Model610},
    {"BuiltInTrianglePositions", Model610},
};
constexpr NamedRows<Predeclared> OtherNames = Rows;

} // namespace

std::optional<uint32_t> findIntrinsic(HashedName name, const ObjectInfo *object) {
  auto belongs = [&](const Intrinsic &row) {
    return object ? row.isMethodOf && row.isMethodOf(*object) : !row.isMethodOf;
  };
  for (unsigned number = 0; number < std::size(Tables); ++number)
    if (const Intrinsic *row = Tables[number]->find(name, belongs))
      return number << RowBits | unsigned(row - Tables[number]->rows.data());
  return std::nullopt;
}

Name lookup(Namespace scope, llvm::StringRef name, const lex::LanguageOptions &options) {
  if (scope == Namespace::Vk && !options.target->vulkanFeatures)
    return {};
  constexpr llvm::StringLiteral Prefixes[] = {"", "vk::", "dx::", "dx::HitObject::"};
  llvm::SmallString<64> qualified(Prefixes[unsigned(scope)]);
  qualified += name == "sampler" ? "SamplerState" : name;
  HashedName key(qualified.str());

  if (scope == Namespace::Dx && !hasShaderModel(options, 9) &&
      (name == "HitObject" || name == "MaybeReorderThread"))
    return Model69;
  if (const ObjectInfo *object = ObjectTypes.find(key))
    return object->kind == ObjectKind::SubpassInput && !options.target->vulkanFeatures
               ? Name{}
               : Name{Kind::Object, 0, object};
  if (std::optional<uint32_t> function = findIntrinsic(key, nullptr))
    return {intrinsic(*function).lowering.op == ir::Op::HeapHandle ? Kind::Heap : Kind::Function, *function};
  const Predeclared *other = OtherNames.find(key);
  return other ? other->meaning : Name{};
}

bool hasShaderModel(const lex::LanguageOptions &options, unsigned minor) {
  return options.modelMinor >= minor || options.target->has(Feature::NoShaderModel);
}

std::vector<llvm::StringRef> predeclaredNames() {
  std::vector<llvm::StringRef> names;
  auto addAll = [&](const auto &table) {
    for (const auto &row : table.rows)
      names.push_back(row.name);
  };
  for (const Table *table : Tables)
    addAll(*table);
  addAll(ObjectTypes);
  addAll(OtherNames);
  return names;
}

} // namespace hlslc::intrinsics
