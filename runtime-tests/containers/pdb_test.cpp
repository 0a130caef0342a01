// Where the flags put debug information, and what the tools make of it.
#include "backends/dxil/binary/pdb/debug_summary.h"
#include "backends/dxil/binary/pdb/pdb_file.h"
#include "backends/dxil/binary/program.h"
#include "frontend/lex/files.h"
#include "runtime-tests/containers/helpers.h"

#include <llvm/ADT/StringExtras.h>

using namespace hlslc;
using namespace hlslc::test;

namespace {

using Words = std::vector<std::string>;

constexpr llvm::StringLiteral Shader = R"hlsl(#include "../shared/light.h"
#include <unused.h>
[RootSignature("CBV(b0)")] float4 shade(float2 uv : UV) : SV_Target {
  lighting::Light<float> light = {uv.x, SCALE, lighting::Spot};
  return light.dim(tint).xyzz;
})hlsl";

constexpr llvm::StringLiteral Header = R"hlsl(cbuffer Scene { float3 tint; }
namespace lighting {
enum Kind { Sun = -1, Spot };
template <typename T> struct Light {
  T power; uint level : 4; Kind kind;
  float3 dim(float3 color) { float3 result = color * power; return result * level; }
};
})hlsl";

struct Outputs {
  std::string container, pdb, pdbPath, messages;
  size_t fileCount = 0;
};

Outputs outputsOf(const driver::Request &request) {
  driver::Result result = driver::compile(request);
  Outputs outputs{.messages = result.messages};
  for (const driver::Output &output : result.outputs) {
    outputs.fileCount += !output.path.empty();
    if (output.kind == driver::OutputKind::Object)
      outputs.container = output.bytes;
    if (output.kind == driver::OutputKind::DebugFile)
      std::tie(outputs.pdb, outputs.pdbPath) = std::tie(output.bytes, output.path);
  }
  return outputs;
}

Outputs compile(const Words &flags, llvm::StringRef unused = "// Nothing.") {
  lex::MemoryFiles files;
  files.add("passes/lit.hlsl", Shader);
  files.add("shared/light.h", Header);
  files.add("include/unused.h", unused);
  Words words{"passes/lit.hlsl", "/Tps_6_0", "-E", "shade", "-DSCALE=2", "-Iinclude", "-Fo", "lit.dxil"};
  llvm::append_range(words, flags);
  return outputsOf({.arguments = words, .files = &files});
}

/// No file exists but the input.
Outputs withInput(llvm::StringRef input, Words flags) {
  lex::MemoryFiles files;
  flags.insert(flags.end(), {"input.bin", "-Fo", "again.dxil"});
  return outputsOf({.arguments = flags, .source = input, .files = &files});
}

std::string debugPartsOf(llvm::StringRef bytes) {
  std::string storage, names;
  llvm::cantFail(dxil::unwrapPdb(bytes, storage));
  const dxil::Container container = llvm::cantFail(dxil::parseContainer(bytes));
  for (const dxil::Part &part : container.parts)
    if (!llvm::is_contained({"SFI0", "ISG1", "OSG1", "PSV0", "RTS0", "HASH", "DXIL"}, part.name))
      names += (names.empty() ? "" : " ") + part.name.str();
  return names;
}

} // namespace

TEST_CASE("each flag puts the debug information where DXC does, and changes no code") {
  struct Row {
    Words flags;
    std::string container, pdb;
  };
  const std::string code = partOf(compile({}).container, "DXIL");
  for (const Row &row :
       std::vector<Row>{{{"-Zi"}, "ILDB STAT ILDN"},
                        {{"-Zi", "-Qstrip_debug"}, "STAT ILDN"},
                        {{"-Zsb"}, "STAT ILDN"},
                        {{"-Zs"}, "STAT ILDN"},
                        {{"-Zi", "-Fd", "a.pdb"}, "STAT ILDN", "ILDN SRCI VERS ILDB"},
                        {{"-Zi", "-Fda.pdb", "-Qembed_debug"}, "ILDB STAT ILDN", "ILDN SRCI VERS ILDB"},
                        {{"-Zi", "-Fda.pdb", "-Qsource_in_debug_module"}, "STAT ILDN", "ILDN VERS ILDB"},
                        {{"-Zs", "-Fda.pdb", "-Qstrip_reflect"}, "ILDN", "ILDN SRCI STAT VERS"},
                        {{"-Zs", "-Qpdb_in_private"}, "STAT ILDN PRIV"}}) {
    INFO(llvm::join(row.flags, " "));
    Outputs outputs = compile(row.flags);
    CHECK(debugPartsOf(outputs.container) == row.container);
    CHECK((outputs.pdb.empty() ? "" : debugPartsOf(outputs.pdb)) == row.pdb);
    CHECK((partOf(outputs.container, "DXIL") == code));
    CHECK(dxil::isSigned(outputs.container));
    CHECK(outputs.messages.empty() == (row.flags != Words{"-Zi"}));
  }
  Outputs both = compile({"-Zi", "-Fda.pdb", "-Qpdb_in_private"});
  CHECK((partOf(both.container, "PRIV") == both.pdb));
}

TEST_CASE("flags that contradict each other are refused") {
  for (const auto &[flags, message] :
       std::vector<std::pair<Words, std::string>>{{{"-Fd", "a.pdb"}, "-Fd needs -Zi or -Zs"},
                                                  {{"-Qembed_debug"}, "-Qembed_debug needs -Zi"},
                                                  {{"-Zss"}, "-Zss needs -Zi or -Zs"},
                                                  {{"-Zi", "-Zs"}, "-Zi and -Zs cannot"},
                                                  {{"-Zi", "-Zss", "-Zsb"}, "-Zss and -Zsb cannot"},
                                                  {{"-Zi", "-Qpdb_in_private", "-Qstrip_priv"}, "cannot"}}) {
    Outputs outputs = compile(flags);
    checkContains(outputs.messages, {message});
    CHECK(outputs.fileCount == 0);
  }
  checkContains(compile({"-spirv", "-Zi", "-Fd", "a.pdb"}).messages, {"-Fd writes none"});
  checkContains(compile({"-Trootsig_1_1", "-EONE", "-DONE=\"CBV(b0)\"", "-Zi", "-Fda.pdb"}).messages,
                {"-Fd writes none"});
}

TEST_CASE("the hash names a PDB in a folder, and follows the sources only under -Zss") {
  Outputs outputs = compile({"-Zi", "-Fd", "symbols\\"});
  std::string digest = partOf(outputs.container, "HASH").substr(4), name = llvm::toHex(digest, true) + ".pdb";
  CHECK(outputs.pdbPath == "symbols/" + name);
  CHECK(dxil::readDebugName(partOf(outputs.container, "ILDN")).str() == name);
  CHECK(llvm::cantFail(dxil::readPdb(outputs.pdb)).digest == digest);
  CHECK(compile({"-Zi", "-Fd", "symbols/"}, "// Edited.").pdbPath == outputs.pdbPath);

  const Words bySource{"-Zi", "-Zss", "-Fd", "symbols/"};
  CHECK(compile(bySource).pdbPath != compile(bySource, "// Edited.").pdbPath);
  CHECK(partOf(compile(bySource).container, "HASH")[0] == 1);
}

TEST_CASE("a PDB holds every file that was read, and the flags") {
  dxil::DebugSummary summary =
      llvm::cantFail(dxil::readDebugSummary(compile({"-Zi", "-Fd", "a.pdb", "-HV=2021", "-Wall"}).pdb));
  CHECK(llvm::join(summary.sources.words(), " ") ==
        "-T ps_6_0 -E shade -D SCALE=2 -I include -Zi -Fd a.pdb -HV 2021 -Wall");
  std::string files;
  for (const dxil::SourceText &file : summary.sources.files)
    files += file.name + " ";
  CHECK(files == "passes/lit.hlsl ./passes/../shared/light.h ./include/unused.h ");
  CHECK(summary.sources.files[0].text == Shader.str() + "\n");
}

TEST_CASE("a file is in the PDB under each path that DXC would ask for") {
  const Outputs outputs = compile({"-I.", "-Zs", "-Fda.pdb"}, R"(#pragma once
#include <include/unused.h>
#include "./unused.h"
#if __has_include("../passes/lit.hlsl")
#endif)");
  std::string files;
  const dxil::DebugSummary summary = llvm::cantFail(dxil::readDebugSummary(outputs.pdb));
  for (const dxil::SourceText &file : llvm::drop_begin(summary.sources.files, 2))
    files += file.name + " ";
  CHECK(files ==
        "./include/unused.h ././include/unused.h ./include/./unused.h ./include/../passes/lit.hlsl ");
  CHECK((withInput(outputs.pdb, {"-recompile", "-Fda.pdb"}).pdb == outputs.pdb));
}

TEST_CASE("-recompile gives the same bytes from a PDB or a container alone") {
  for (const Words &flags : {Words{"-Zi", "-Fda.pdb"}, Words{"-Zs", "-Zss", "-Fda.pdb", "-Od"},
                             Words{"-Zi", "-Fda.pdb", "-Qsource_in_debug_module"}, Words{"-Zi", "-Od"}}) {
    Outputs first = compile(flags),
            again = withInput(first.pdb.empty() ? first.container : first.pdb, {"-recompile"});
    CHECK(again.messages == "");
    CHECK((again.container == first.container));
    CHECK(again.fileCount == 1);
  }
  checkContains(withInput(compile({}).container, {"-recompile"}).messages, {"holds no sources"});
  checkContains(withInput(Shader, {"-recompile"}).messages, {"neither a PDB"});
}

TEST_CASE("-recompile -Zi makes the full PDB that fits the shader of a slim one") {
  Outputs slim = compile({"-Od", "-Zs", "-Fd", "symbols/"}),
          full = withInput(slim.pdb, {"-recompile", "-Zi", "-Fd", "full/"});
  CHECK(debugPartsOf(full.pdb) == "ILDN SRCI VERS ILDB");
  CHECK("full/" + slim.pdbPath.substr(8) == full.pdbPath);
  CHECK((full.container == slim.container));
}

TEST_CASE("the flags in a PDB name no output and no plugin for -recompile") {
  dxil::Sources sources{
      {{"C:\\game\\lit.hlsl", "#include \"Sub/ONE.h\"\nfloat4 main() : SV_Target { return ONE; }"},
       {"C:\\game\\sub\\one.h", "#define ONE 1"}},
      dxil::pairFlags({"-T", "ps_6_0", "-Fo", "a", "-Fe", "b", "-Fre", "c", "-Zi", "-Fd", "d", "-load-plugin",
                       "e.so", "-MD", "-setprivate", "f"})};
  Outputs outputs =
      withInput(dxil::writeContainer({{{"SRCI", dxil::sourceInfoPart(sources, true)}}}), {"-recompile"});
  CHECK_MESSAGE(outputs.fileCount == 1, outputs.messages);
  CHECK(debugPartsOf(outputs.container) == "STAT ILDN");
}

TEST_CASE("the listing has the source's functions and types in DXC's forms") {
  checkContains(succeed(dxil::dumpContainer(compile({"-Od", "-Zi", "-Fda.pdb"}).pdb)),
                {"; Compiled with: -T ps_6_0", "distinct !DICompileUnit(language: DW_LANG_C_plus_plus",
                 "name: \"shade\"", "function: void ()* @shade", "name: \"dim\"", "name: \"lighting\"",
                 "inlinedAt: !", "!DIFile(filename: \"./passes/../shared/light.h\", directory: \"\")",
                 "tag: DW_TAG_structure_type, name: \"Light<float>\"", "size: 4, align: 32, offset: 32",
                 "!DIEnumerator(value: -1, name: \"Sun\")", "tag: DW_TAG_typedef, name: \"float3\"",
                 "tag: DW_TAG_class_type, name: \"vector<float, 3>\"", "name: \"element_count\"",
                 "name: \"this\"", "!DIExpression(DW_OP_bit_piece, 64, 32)",
                 "!{i32 2, !\"Debug Info Version\", i32 3}"});
}

TEST_CASE("debug information survives -restore, -assemble and the listing") {
  for (const char *level : {"-Od", "-O3"}) {
    Outputs outputs = compile({level, "-Zi", "-Fda.pdb", "-Qembed_debug"});
    auto listingOf = [](const std::string &bytes) { return succeed(dxil::disassemble(bytes)); };
    std::string module = run(outputs.container, {"-restore"}), again = run(module, {"-assemble"});
    CHECK(listingOf(again) == listingOf(outputs.container));
    CHECK(listingOf(run(listingOf(module), {"-assemble"})) == listingOf(again));

    std::string fromPdb = run(outputs.pdb, {"-assemble"});
    CHECK(partOf(fromPdb, "RTS0") == partOf(outputs.container, "RTS0"));
    CHECK(llvm::cantFail(dxil::readDebugSummary(fromPdb)).sources.files.size() == 3);
  }
  checkContains(withInput(compile({"-Zs", "-Fda.pdb"}).pdb, {"-restore"}).messages, {"-recompile"});
}

TEST_CASE("a library with no function still keeps its sources") {
  std::string library = run("RaytracingPipelineConfig depth = {2};", {"-Tlib_6_3", "-Zi"});
  CHECK(llvm::cantFail(dxil::readDebugSummary(library)).sources.files.size() == 1);
}

TEST_CASE("a container's debug information can be moved to a PDB") {
  Outputs split = withInput(compile({"-Zi"}).container, {"-dumpbin", "-Qstrip_debug", "-Fd", "a.pdb"});
  CHECK(debugPartsOf(split.container) == "STAT ILDN");
  CHECK(llvm::cantFail(dxil::readDebugSummary(split.pdb)).sources.files.size() == 3);
  checkContains(withInput(split.container, {"-dumpbin", "-Fd", "a.pdb"}).messages,
                {"embeds no debug information"});
}

TEST_CASE("a .hir file gives the PDB that its source does") {
  Outputs direct = compile({"-Od", "-Zi", "-Fda.pdb"});
  std::string text = compile({"-Od", "-Zi", "-Fda.pdb", "-emit-ir"}).container;
  Outputs throughText = withInput(text, {"-Fda.pdb"});
  CHECK((throughText.pdb == direct.pdb));
  CHECK((throughText.container == direct.container));
  CHECK(withInput(text, {}).fileCount == 1);
  CHECK(!withInput(text, {"-spirv", "-layout=dx"}).container.empty());
}
