// The fields of -reflect-json that depend on the code, on the target, or on a container.
#include "driver/compile.h"

#include <doctest/doctest.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

using namespace hlslc::driver;

namespace {

constexpr llvm::StringLiteral Shader = R"hlsl(
struct Light { float3 direction; float2x3 frames[2]; };
cbuffer Frame : register(b2, space1) { float idle; Light lights[3]; double gain; };
struct Record { float weight; uint kind : 3; };
StructuredBuffer<Record> records : register(t5);
struct Pair { float2 first : A; float second : B; };
struct Nested { float2 first; float second; };
[RootSignature("CBV(b2, space = 1), SRV(t5)")]
float4 main(float4 position : SV_Position, Pair pair, Nested nested[2] : N) : SV_Target1 {
  return pair.second * nested[1].first.x * lights[1].direction.x * (float)gain * records[0].weight;
})hlsl";

std::string output(llvm::StringRef input, std::vector<std::string> arguments, OutputKind kind) {
  Result result = compile({.arguments = std::move(arguments), .source = input});
  REQUIRE_MESSAGE(result.find(kind), result.messages);
  return result.find(kind)->bytes;
}

llvm::json::Value reflected(llvm::StringRef input, std::vector<std::string> arguments) {
  arguments.insert(arguments.end(), {"-reflect-json", "-"});
  return llvm::cantFail(llvm::json::parse(output(input, arguments, OutputKind::ReflectionJson)));
}

/// The value at a path such as "resources.0.name", as compact text; empty if there is none.
std::string at(const llvm::json::Value &document, llvm::StringRef path) {
  const llvm::json::Value *value = &document;
  for (llvm::StringRef step : llvm::split(path, '.')) {
    const llvm::json::Array *array = value->getAsArray();
    value = array ? &(*array)[std::stoi(step.str())] : value->getAsObject()->get(step);
    if (!value)
      return "";
  }
  return llvm::formatv("{0}", *value);
}

} // namespace

TEST_CASE("a long vector is reflected as one, whether or not the target splits it") {
  constexpr llvm::StringLiteral Source = "RWStructuredBuffer<vector<uint, 300> > data;\n"
                                         "[numthreads(1, 1, 1)] void main() { data[0] += 1; }";
  for (const llvm::json::Value &json :
       {reflected(Source, {"-Tcs_6_9"}), reflected(Source, {"-Tcs_6_9", "-spirv"}),
        reflected(output(Source, {"-Tcs_6_9", "-Fo", "x"}, OutputKind::Object), {})}) {
    CHECK(at(json, "resources.0.type.kind") == R"("Vector")");
    CHECK(at(json, "resources.0.type.count") == "300");
    CHECK(at(json, "resources.0.stride") == "1200");
  }
}

TEST_CASE("DXIL gives registers and features, and says what is used") {
  llvm::json::Value json = reflected(Shader, {"-Tps_6_0"});
  CHECK(at(json, "requiredFeatures") == R"(["DOUBLES"])");
  CHECK(at(json, "resources.0.usedMembers") == R"(["lights","gain"])");
  CHECK(at(json, "entryPoints.0.inputs.1.used") == "false");
  CHECK(at(json, "entryPoints.0.inputs.2.used") == "true");
  CHECK(at(json, "entryPoints.0.inputs.2.register") == "1");
  CHECK(at(json, "entryPoints.0.inputs.2.component") == "2");
  CHECK(at(json, "entryPoints.0.outputs.0.register") == "1");
  CHECK(json == reflected(Shader, {"-Tps_6_0", "-Fo", "x", "-Qstrip_reflect"}));
}

TEST_CASE("SPIR-V gives locations and capabilities") {
  llvm::json::Value json = reflected(Shader, {"-Tps_6_0", "-spirv", "-fspv-reflect"});
  CHECK(at(json, "requiredFeatures") == R"(["Shader","Float64"])");
  CHECK(llvm::StringRef(at(json, "requiredExtensions")).contains("SPV_GOOGLE_hlsl_functionality1"));
  CHECK(at(json, "entryPoints.0.inputs.0.assignedLocations").empty());
  CHECK(at(json, "entryPoints.0.inputs.2.assignedLocations") == "[1]");
  CHECK(at(json, "entryPoints.0.inputs.3.assignedLocations") == "[2,4]");
  CHECK(at(json, "entryPoints.0.inputs.4.assignedLocations") == "[3,5]");
  CHECK(at(json, "entryPoints.0.outputs.0.assignedLocations") == "[1]");
}

TEST_CASE("asking for reflection changes no code, and needs no code that the target accepts") {
  for (std::string target : {"dxil", "spirv"})
    CHECK(output(Shader, {"-Tps_6_0", "-target", target, "-Fo", "x", "-reflect-json", "y"},
                 OutputKind::Object) ==
          output(Shader, {"-Tps_6_0", "-target", target, "-Fo", "x"}, OutputKind::Object));
  llvm::json::Value json = reflected(Shader, {"-Tps_6_0", "-validator-version", "9.9"});
  CHECK(at(json, "entryPoints.0.name") == R"("main")");
  CHECK(at(json, "requiredFeatures").empty());
}

TEST_CASE("a container says what its source does") {
  llvm::json::Value fromSource = reflected(Shader, {"-Tps_6_0"});
  llvm::json::Value fromContainer =
      reflected(output(Shader, {"-Tps_6_0", "-Fo", "x"}, OutputKind::Object), {});
  for (llvm::StringRef path :
       {"stage", "shaderModel", "requiredFeatures", "resources", "rootSignatures", "structs.0.members",
        "structs.1", "structs.2", "entryPoints.0.rootSignature", "entryPoints.0.inputs.2.component",
        "entryPoints.0.inputs.2.used", "entryPoints.0.outputs.0.type"}) {
    CHECK(!at(fromSource, path).empty());
    CHECK(at(fromContainer, path) == at(fromSource, path));
  }
}
