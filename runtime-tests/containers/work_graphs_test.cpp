// What the host learns of a work graph: its metadata, its reflection and its records.

#include "runtime-tests/containers/helpers.h"

#include <llvm/Support/JSON.h>

namespace hlslc::test {

namespace {

constexpr const char *Graph = R"hlsl(
struct Launch { bool isFirst; uint2 groups : SV_DispatchGrid; double weight; float3 position; };
struct [NodeTrackRWInputSharing] Shared { uint count; };
[Shader("node")] [NodeID("first", 2)] [NodeIsProgramEntry] [NodeMaxDispatchGrid(4, 5, 1)] [NumThreads(8, 1, 1)]
[NodeMaxRecursionDepth(3)] [NodeLocalRootArgumentsTableIndex(7)] [WaveSize(16, 64)]
void start(DispatchNodeInputRecord<Launch> input, [MaxRecordsSharedWith(parts)] EmptyNodeOutput done,
           [MaxRecords(6)] [NodeID("part", 1)] [UnboundedSparseNodes] NodeOutputArray<Shared> parts) {
  done.GroupIncrementOutputCount(input.Get().isFirst);
}
[Shader("node")] [NodeShareInputOf("part", 1)] [NodeDispatchGrid(2, 1, 1)] [NumThreads(1, 1, 1)]
void watch(globallycoherent RWDispatchNodeInputRecord<Shared> input) { input.Get().count = 1; }
)hlsl";

std::string outputOf(llvm::StringRef input, std::vector<std::string> arguments, driver::OutputKind kind) {
  driver::Result result = driver::compile({.arguments = std::move(arguments), .source = input});
  REQUIRE_MESSAGE(result.succeeded, result.messages);
  return result.find(kind)->bytes;
}

/// The `node` of each entry point, without what only a module has.
std::string nodesIn(llvm::StringRef reflection) {
  llvm::json::Value document = llvm::cantFail(llvm::json::parse(reflection));
  std::string text;
  for (llvm::json::Value &entry : *document.getAsObject()->getArray("entryPoints")) {
    llvm::json::Object &node = *entry.getAsObject()->getObject("node");
    std::vector<llvm::json::Object *> ports = {node.getObject("input")};
    for (llvm::json::Value &output : *node.getArray("outputs"))
      ports.push_back(output.getAsObject());
    for (llvm::json::Object *port : ports) {
      port->erase("name");
      port->erase("type");
    }
    llvm::raw_string_ostream(text) << *entry.getAsObject()->get("node") << "\n";
  }
  return text;
}

} // namespace

TEST_CASE("a work graph is restored and assembled") {
  std::string container = run(Graph, {"-T", "lib_6_8"});
  std::string again = run(run(container, {"-restore"}), {"-assemble"});
  CHECK(partOf(again, "RDAT") == partOf(container, "RDAT"));
  CHECK(partOf(again, "DXIL") == partOf(container, "DXIL"));
}

TEST_CASE("a module and its container describe the same nodes") {
  constexpr auto Reflection = driver::OutputKind::ReflectionJson;
  std::string nodes = nodesIn(outputOf(Graph, {"-T", "lib_6_8", "-reflect-json", "-"}, Reflection));
  checkContains(
      nodes,
      {R"("id":{"index":2,"name":"first"})", R"("localRootIndex":7)", R"("maxDispatchGrid":[4,5,1])",
       R"("dispatchGrid":{"count":2,"offset":4,"scalar":"U32"})", R"("recordAlignment":8,"recordSize":40)",
       R"("allowsSparseNodes":true,"arraySize":4294967295,"maxRecords":6,"object":"NodeOutputArray")",
       R"("sharesMaxRecordsWith":1)", R"("coherent":true)", R"("tracksSharing":true)",
       R"("sharesInputOf":{"index":1,"name":"part"})"});
  CHECK(nodesIn(outputOf(run(Graph, {"-T", "lib_6_8"}), {"-dumpbin", "-reflect-json", "-"}, Reflection)) ==
        nodes);
}

TEST_CASE("the layout tools show records, whatever the rules and with no profile") {
  checkContains(outputOf(Graph, {"-layout-report", "-layout=std", "-spirv"}, driver::OutputKind::Report),
                {"node record Launch: 40 bytes, dx rules", "4     8  uint2", "24    12  float3",
                 "node record Shared: 4 bytes"});
  checkContains(outputOf(Graph, {"-T", "lib_6_8", "-layout-header", "-"}, driver::OutputKind::LayoutHeader),
                {"offsetof(Launch, weight) == 16", "sizeof(Launch) == 40", "// node record"});
}

} // namespace hlslc::test
