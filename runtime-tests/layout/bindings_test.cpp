// The expected bindings are those that DXC gives.
#include "runtime-tests/layout/support.h"

#include <fmt/core.h>
#include <llvm/Support/JSON.h>

using namespace hlslc;
using namespace hlslc::runtime;

namespace {

/// `name=slot` or `name=slot:space` for each resource that has a binding, with `+slot` for its counter.
std::string bindings(llvm::StringRef declarations, llvm::StringRef uses, const std::string &flags = "") {
  std::string source =
      fmt::format("{}\nfloat4 main() : SV_Target {{ return {}; }}", declarations.str(), uses.str());
  auto json = llvm::json::parse(compile(source, "test.hlsl -T ps_6_6 -reflect-json out.json " + flags,
                                        driver::OutputKind::ReflectionJson));
  if (!json)
    return llvm::toString(json.takeError());
  auto describe = [](const llvm::json::Object *binding) {
    int64_t space = *binding->getInteger("space");
    return std::to_string(*binding->getInteger("slot")) + (space ? ":" + std::to_string(space) : "");
  };
  std::vector<std::string> found;
  for (const llvm::json::Value &value : *json->getAsObject()->getArray("resources")) {
    const llvm::json::Object &resource = *value.getAsObject();
    if (const llvm::json::Object *binding = resource.getObject("binding"))
      found.push_back(resource.getString("name")->str() + "=" + describe(binding));
    if (const llvm::json::Object *counter = resource.getObject("counterBinding"))
      found.back() += "+" + describe(counter);
  }
  if (const llvm::json::Object *heap = json->getAsObject()->getObject("resourceHeapBinding"))
    found.push_back("heap=" + describe(heap));
  return llvm::join(found, " ");
}

} // namespace

TEST_CASE("registers go to the resources in use, first fit") {
  llvm::StringRef declarations = "Buffer unused : register(t0); Buffer pair[2]; Buffer fixed : register(t1);"
                                 "Buffer one; Buffer rest[]; Buffer spaced : register(space3);";
  llvm::StringRef uses = "pair[1][0] + fixed[0] + one[0] + rest[0][0] + spaced[0]";
  CHECK(bindings(declarations, uses) == "pair=2 fixed=1 one=0 rest=4 spaced=0:3");
  CHECK(bindings(declarations, uses, "-flegacy-resource-reservation") ==
        "pair=2 fixed=1 one=4 rest=5 spaced=0:3");
  CHECK(bindings(declarations, uses, "-auto-binding-space 7") ==
        "pair=0:7 fixed=1 one=2:7 rest=3:7 spaced=0:3");
}

TEST_CASE("$Globals is the first constant buffer in Direct3D, and in its place in Vulkan") {
  llvm::StringRef declarations = "cbuffer first { float a; }; float b; tbuffer late { float c; }; Buffer t;";
  CHECK(bindings(declarations, "a + b + c + t[0]") == "first=1 $Globals=0 late=1 t=0");
  CHECK(bindings(declarations, "a + b", "-auto-binding-space 2") == "first=0:2 $Globals=0");
  CHECK(bindings(declarations, "a + b + c + t[0]", "-spirv") == "first=0 $Globals=1 late=2 t=3");
  CHECK(bindings(declarations, "a + b", "-spirv -fvk-bind-globals 5 1") == "first=0 $Globals=5:1 late=1 t=2");
}

TEST_CASE("Vulkan bindings come from attributes, then registers, then what is free") {
  llvm::StringRef declarations =
      "Buffer loose[4]; [[vk::binding(0)]] Buffer named : register(t9);"
      "Buffer t : register(t2); SamplerState s : register(s2, space1); RWBuffer<float> u;";
  CHECK(bindings(declarations, "0", "-spirv") == "loose=1 named=0 t=2 s=2:1 u=3");
  std::string shifts = "-spirv -fvk-t-shift 10 all -fvk-s-shift 20 1 -fvk-u-shift 30 0";
  CHECK(bindings(declarations, "0", shifts) == "loose=1 named=0 t=12 s=22:1 u=2");
  CHECK(bindings(declarations, "0", shifts + " -fvk-auto-shift-bindings") ==
        "loose=10 named=0 t=12 s=22:1 u=30");
  CHECK(bindings("Buffer t : register(t2, space1);", "0", "-spirv -fvk-bind-register t2 1 8 3") == "t=8:3");
}

TEST_CASE("Vulkan's flags know a register by the letter that is written") {
  std::string shifts = "-spirv -fvk-t-shift 10 all -fvk-s-shift 20 all";
  CHECK(bindings("Texture2D t : register(s1); SamplerState s : register(t4);", "0", shifts) == "t=21 s=14");
  CHECK(bindings("struct M { Texture2D t; SamplerState s; }; M m : register(t3);", "0", shifts) ==
        "m.t=13 m.s=14");
  CHECK(bindings("Texture2D t : register(s1);", "0", "-spirv -fvk-bind-register s1 0 8 3") == "t=8:3");
}

TEST_CASE("counters and heaps take Vulkan bindings of their own") {
  llvm::StringRef declarations =
      "RWStructuredBuffer<uint> counted; ConsumeStructuredBuffer<uint> queue;"
      "RWStructuredBuffer<uint> plain; [[vk::counter_binding(9)]] RWStructuredBuffer<uint> named;";
  CHECK(bindings(
            declarations,
            "counted.IncrementCounter() + named.IncrementCounter() + ((Buffer)ResourceDescriptorHeap[0])[0]",
            "-spirv") == "counted=0+5 queue=1+2 plain=3 named=4+9 heap=6");
}

TEST_CASE("counters are numbered as the code first uses them") {
  CHECK(bindings("RWStructuredBuffer<uint> a, b;", "b.IncrementCounter() + a.DecrementCounter()", "-spirv") ==
        "a=0+3 b=1+2");
}

TEST_CASE("an array within a struct is split for Direct3D alone") {
  llvm::StringRef declarations = "struct Maps { Buffer list[2]; Buffer last; }; Maps maps;";
  CHECK(bindings(declarations, "maps.list[1][0] + maps.last[0]") == "maps.list.1=0 maps.last=1");
  CHECK(bindings(declarations, "maps.list[1][0] + maps.last[0]", "-spirv") == "maps.list=0 maps.last=2");
}

TEST_CASE("an automatic shift leaves counters where they are") {
  CHECK(bindings("ConsumeStructuredBuffer<uint> queue;", "0",
                 "-spirv -fvk-u-shift 8 0 -fvk-auto-shift-bindings") == "queue=8+0");
}

TEST_CASE("a resource that a cbuffer declares comes after the others") {
  CHECK(bindings("cbuffer C { Buffer inner; }; Buffer outer;", "inner[0] + outer[0]") == "outer=0 inner=1");
}

TEST_CASE("resources within a struct follow its register") {
  llvm::StringRef declarations =
      "struct Pair { Buffer a; Buffer b; }; Pair pairs[2] : register(t3); Buffer next;";
  CHECK(bindings(declarations, "pairs[1].a[0] + next[0]") == "pairs.1.a=5 next=0");
}
