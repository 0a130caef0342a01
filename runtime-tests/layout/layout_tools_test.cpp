// -layout-report, -layout-diff and the layouts in -reflect-json.
#include "runtime-tests/layout/support.h"

#include <llvm/Support/JSON.h>

using namespace hlslc;
using namespace hlslc::runtime;
using driver::OutputKind;

namespace {

constexpr llvm::StringLiteral Skin =
    "cbuffer Skin { float weight; float2x3 joints[2]; uint2 ids; float3 tint; };";

/// The report, behind whether the run succeeded.
std::string diff(llvm::StringRef source, const char *ruleSets) {
  driver::Result result =
      driver::compile({.arguments = {"test.hlsl", "-layout-diff", ruleSets}, .source = source});
  const driver::Output *report = result.find(OutputKind::Report);
  return (result.succeeded ? "same: " : "differs: ") + (report ? report->bytes : result.messages);
}

} // namespace

TEST_CASE("the report shows members and padding") {
  CHECK(compile(Skin, "test.hlsl -layout-report", OutputKind::Report) ==
        R"(constant buffer Skin: 124 bytes, dx rules
  offset  size  type         member
       0     4  float        weight
      16    88  float2x3[2]  joints  elements every 48, columns every 16
     104     8  uint2        ids
     112    12  float3       tint

       0 |weight         |...............................................|
      16 |joints[0]                      |...............................|
      32 |joints[0]                      |...............................|
      48 |joints[0]                      |...............................|
      64 |joints[1]                      |...............................|
      80 |joints[1]                      |...............................|
      96 |joints[1]                      |ids                            |
     112 |tint                                           |
)");
}

TEST_CASE("the diff fails only if some byte moves") {
  CHECK(diff(Skin, "dx,relaxed") == R"(differs: constant buffer Skin
  member  dx   relaxed
  ids     104  112
  tint    112  128
)");
  CHECK(diff("StructuredBuffer<float3> Points;", "dx,std") ==
        "differs: structured buffer Points\n  member         dx  std\n  (next record)  12  16\n");
  CHECK(diff("cbuffer C { float list[2]; };", "dx,scalar").starts_with("differs: "));
  CHECK(diff("cbuffer C { float4 a; float3x1 column; float list[1]; };", "dx,std").starts_with("same: "));
}

TEST_CASE("the diff follows push constants and explicit offsets from Direct3D to Vulkan") {
  llvm::StringRef pushed = "struct K { float a[2]; }; [[vk::push_constant]] ConstantBuffer<K> k;";
  CHECK(diff(pushed, "dx,relaxed") == R"(differs: constant buffer k
  member  dx                     relaxed
  a       0 (elements every 16)  0 (elements every 4)
)");
  CHECK(diff(pushed, "dx,vk-dx").starts_with("differs: "));
  CHECK(diff(pushed, "relaxed,vk-dx").starts_with("same: "));
  CHECK(diff("cbuffer C { float a; [[vk::offset(8)]] float b; };", "dx,scalar").starts_with("differs: "));
  CHECK(diff("cbuffer C { float a; [[vk::offset(16)]] float4 b; };", "dx,scalar").starts_with("same: "));
}

TEST_CASE("the diff covers vertex inputs and the heap") {
  driver::Result result = driver::compile(
      {.arguments = {"test.hlsl", "-T", "vs_6_6", "-layout-diff", "dx,std"},
       .source = "float4 main(float3x4 m : M, row_major float2x2 same : S) : SV_Position {"
                 "  StructuredBuffer<float3> a = ResourceDescriptorHeap[0], b = ResourceDescriptorHeap[1];"
                 "  return m[0] + a[0].x + b[0].x; }"});
  CHECK(!result.succeeded);
  REQUIRE(result.find(OutputKind::Report));
  CHECK(result.find(OutputKind::Report)->bytes == R"(structured buffer of float3 in the heap
  member         dx  std
  (next record)  12  16

vertex inputs
  matrix  dx         std
  m       4 columns  3 rows
)");
}

TEST_CASE("reflection lists a struct once for each of its layouts") {
  llvm::StringRef source = "struct Pair { float a; float b[2]; }; cbuffer C { Pair one; Pair many[100]; };"
                           "StructuredBuffer<Pair> Records;"
                           "[numthreads(2, 3, 4)] void main(uint2 id : SV_GroupID) {}";
  auto json = llvm::json::parse(
      compile(source, "test.hlsl -T cs_6_0 -reflect-json out.json", OutputKind::ReflectionJson));
  if (!json) {
    FAIL_CHECK(llvm::toString(json.takeError()));
    return;
  }
  std::string structs;
  for (const llvm::json::Value &value : *json->getAsObject()->getArray("structs")) {
    structs += value.getAsObject()->getString("name")->str();
    for (const llvm::json::Value &member : *value.getAsObject()->getArray("members"))
      structs += " " + std::to_string(*member.getAsObject()->getInteger("offset"));
    structs += "; ";
  }
  CHECK(structs == "C 0 48; Pair 0 4; Pair 0 16; ");
  const llvm::json::Object &entry = *json->getAsObject()->getArray("entryPoints")->front().getAsObject();
  CHECK((*entry.getArray("threadGroupSize") == llvm::json::Array{2, 3, 4}));
  CHECK(entry.getArray("inputs")->front().getAsObject()->getString("systemValue")->str() == "GroupID");
}
