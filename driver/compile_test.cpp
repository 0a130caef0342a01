#include "driver/compile.h"

#include "driver/options/command_files.h"
#include "driver/pipeline/text_outputs.h"
#include "frontend/lex/files.h"

#include <llvm/Support/JSON.h>

#include <doctest/doctest.h>

using namespace hlslc;
using namespace hlslc::driver;

namespace {

constexpr llvm::StringLiteral Shader = R"(#include "gain.h"
Texture2D image : register(t1);
float4 main(int2 at : AT) : SV_Target { return image[at] * gain.y + offset.x; }
)";

struct Files : lex::MemoryFiles {
  Files() {
    add("a.hlsl", Shader);
    add("gain.h",
        "cbuffer C { float3 gain; float2 offset; };\n#define RS \"CBV(b0), DescriptorTable(SRV(t1))\"");
  }

  Result run(llvm::StringRef commandLine) {
    return compile(
        {.arguments = splitCommandLine(commandLine).value_or(std::vector<std::string>()), .files = this});
  }

  std::string output(llvm::StringRef commandLine, OutputKind kind = OutputKind::Object) {
    Result result = run(commandLine);
    const Output *found = result.find(kind);
    CHECK_MESSAGE(found, result.messages);
    return found ? found->bytes : "";
  }

  void checkRefused(llvm::StringRef commandLine, llvm::StringRef reason) {
    Result result = run(commandLine);
    CHECK_MESSAGE(!result.succeeded, commandLine.str());
    CHECK_MESSAGE(llvm::StringRef(result.messages).contains(reason), result.messages);
    CHECK(!result.find(OutputKind::Object));
  }
};

} // namespace

TEST_CASE_FIXTURE(Files, "each of DXC's spellings gives the same object") {
  std::string expected = output("-T ps_6_0 -E main -D A=1 -HV 2018 -all-resources-bound a.hlsl -Fo x");
  add("flags.rsp", "# a comment\r\n-T \"ps_6_0\"\r\n@more.rsp");
  add("more.rsp", "# old Mac line ends\r-HV 2018\r-all_resources_bound");
  CHECK(output("/Tps_6_0 /Emain /DA=1 /HV 2018 /all_resources_bound a.hlsl /Fox") == expected);
  CHECK(output("@flags.rsp --target=dxil a.hlsl -Fo x") == expected);
  CHECK(output("-T ps_6_0 a.hlsl -Fo x") != expected);
  CHECK(output("@flags.rsp -I /spirv -I /target a.hlsl -Fo x") == expected);

  auto fromWords = [&](std::vector<std::string> words) {
    Result result = compile({.arguments = std::move(words), .files = this, .alwaysWantObject = true});
    return result.succeeded ? result.find(OutputKind::Object)->bytes : result.messages;
  };
  CHECK(fromWords({"-T ps_6_0", "/E  main", "-HV 2018", "-all-resources-bound ", "-D ", "A=1", "a.hlsl"}) ==
        expected);
  CHECK(fromWords({"-Tps_6_0", "-E", "", "-D", "", "-Fd", "", "a.hlsl", "", "-HV=2018",
                   "-all-resources-bound"}) == expected);
  CHECK(fromWords({"-T ps_6_0", "-spirv", "-fvk-t-shift 7 0", "a.hlsl"}) ==
        output("-T ps_6_0 -spirv -fvk-t-shift 7 0 a.hlsl -Fo x"));
  add("my headers/only.h", "float main() : SV_Target { return VALUE; }");
  add("outer.hlsl", "#include <only.h>");
  CHECK(fromWords({"-T ps_6_0", "-I my headers", "-D VALUE=1 + 2", "outer.hlsl"}).starts_with("DXBC"));
  CHECK(output("@flags.rsp a.hlsl -opt-disable gvn -opt-enable sink -opt-select a b "
               "-Qstrip_reflect_from_dxil -Fo x") == expected);

  add("/Data/b.hlsl", "float main() : SV_Target { return 1; }");
  CHECK(run("/T ps_6_0 /Data/b.hlsl").succeeded);
}

TEST_CASE_FIXTURE(Files, "a wrong command line is refused with its cause") {
  checkRefused("-T ps_6_0 a.hlsl -enable-16bit-type", "did you mean '-enable-16bit-types'?");
  checkRefused("-T ps_6_0 a.hlsl -fspv-targetenv=vulkan1.1", "did you mean '-fspv-target-env=");
  checkRefused("-T ps_6_0 a.hlsl -ast-dump", "is not supported");
  checkRefused("-T ps_6_10 a.hlsl", "shader model 6.10 is not supported");
  checkRefused("-T ms_6_0 a.hlsl", "the oldest is ms_6_5");
  checkRefused("a.hlsl", "no profile");
  checkRefused("-T ps_6_0 a.hlsl b.hlsl", "more than one input");
  checkRefused("-T ps_6_0 a.hlsl -HV 2020", "not '2020'");
  checkRefused("-T ps_6_0 a.hlsl -fvk-t-shift 1", "needs SHIFT SPACE");
  checkRefused("-T ps_6_0 a.hlsl -Zpr -Zpc", "cannot be used together");
  checkRefused("-T ps_6_0 a.hlsl -enable-16bit-types", "shader model 6.2");
  checkRefused("-T ps_6_0 a.hlsl -spirv -target dxil", "two targets");
  checkRefused("-T ps_6_0 a.hlsl -target metal", "unknown target 'metal'");
  checkRefused("-T ps_6_0 a.hlsl -spirv -Frs x", "needs a container");
  checkRefused("-T ps_6_0 a.hlsl -Fh x -Vn \"a[1]; int b\"", "a C identifier");
  checkRefused("-T rootsig_1_1 a.hlsl -E NONE", "'NONE' is not defined");
  checkRefused("-T ps_6_0 a.hlsl -Wx", "expected X, all");
  checkRefused("-T ps_6_0 a.hlsl -Fo \"\"", "empty file name");
  add("loop.rsp", "@loop.rsp");
  checkRefused("@loop.rsp", "includes itself");
  add("open.rsp", "-T ps_6_0\r\n-I \"inc\\\" a.hlsl");
  checkRefused("@open.rsp", "open.rsp:2: a quote is not closed");
  checkRefused("-T ps_6_0 .\\a.hlsl", "write '/' between folders");
  checkRefused("-T ps_6_0 a.hlsl -load_plugin absent.so", "cannot load plugin");
}

TEST_CASE_FIXTURE(Files, "a .hir file remembers its target and that target's options") {
  const std::string flags = "-spirv -fspv-target-env=vulkan1.2 -fvk-t-shift 7 0 ";
  add("a.hir", output(flags + "-T ps_6_0 a.hlsl -emit-ir"));
  CHECK(output("a.hir -Fo x") == output(flags + "-T ps_6_0 a.hlsl -Fo x"));
  CHECK(output(flags + "a.hir -Fo x") == output("a.hir -Fo x"));
  CHECK(output("a.hir -fvk-t-shift 9 0 -Fo x") ==
        output("-spirv -fspv-target-env=vulkan1.2 -fvk-t-shift 9 0 -T ps_6_0 a.hlsl -Fo x"));

  Result other = run("a.hir -target dxil -Fo x");
  CHECK(other.succeeded);
  CHECK(llvm::StringRef(other.messages).contains("keeps its 'relaxed' layout"));
  checkRefused("a.hir -layout=std", "compile the source again");
  checkRefused("a.hir -T vs_6_0", "was not made for the profile");
}

TEST_CASE_FIXTURE(Files, "a .hir file cannot smuggle in other flags") {
  std::string text = output("-spirv -fvk-invert-y -T ps_6_0 a.hlsl -emit-ir");
  size_t flag = text.find("-fvk-invert-y");
  REQUIRE(flag != std::string::npos);
  add("a.hir", text.replace(flag, std::string_view("-fvk-invert-y").size(), "-Foelsewhere"));
  checkRefused("a.hir", "is not an option of a target");
}

TEST_CASE_FIXTURE(Files, "unoptimised IR compiles to the same object") {
  add("any-name", output("-T ps_6_0 a.hlsl -emit-unoptimized-ir"));
  CHECK(output("any-name -Fo x") == output("-T ps_6_0 a.hlsl -Fo x"));
}

TEST_CASE_FIXTURE(Files, "Vulkan's layout flags leave DXIL alone, and -layout does not") {
  std::string plain = output("-T ps_6_0 a.hlsl -Fo x");
  CHECK(output("-T ps_6_0 a.hlsl -Fo x -fvk-use-scalar-layout") == plain);
  CHECK(output("-T ps_6_0 a.hlsl -Fo x -layout=scalar") != plain);
}

TEST_CASE_FIXTURE(Files, "the layout tools need no entry point, and a difference fails the run") {
  CHECK(llvm::StringRef(output("gain.h -layout-report", OutputKind::Report)).contains("offset"));
  CHECK(run("gain.h -layout-diff dx,std").succeeded);
  Result moved = run("gain.h -layout-diff dx,scalar");
  CHECK(!moved.succeeded);
  CHECK(moved.find(OutputKind::Report));
}

TEST_CASE_FIXTURE(Files, "a layout tool's output is made or refused, never dropped") {
  CHECK(output("-T ps_6_0 a.hlsl -emit-unoptimized-ir -reflect-json y", OutputKind::ReflectionJson) ==
        output("-T ps_6_0 a.hlsl -reflect-json y", OutputKind::ReflectionJson));
  checkRefused("-T rootsig_1_1 -E RS a.hlsl -reflect-json y", "only a container");
  add("a.dxil", output("-T ps_6_0 a.hlsl -Fo x"));
  checkRefused("a.dxil -layout-header y", "need HLSL source or IR");
}

TEST_CASE_FIXTURE(Files, "a header starts with the listing, of which a C compiler sees nothing") {
  for (std::string target : {"dxil", "spirv"}) {
    std::string listing = output("-T ps_6_0 a.hlsl -target " + target, OutputKind::Listing);
    std::string header = output("-T ps_6_0 a.hlsl -Fh x -target " + target, OutputKind::Header);
    CHECK(header.starts_with("#if 0\n" + listing.substr(0, 40)));
    CHECK(llvm::StringRef(header).contains("\n#endif\n\nconst unsigned char g_main[] = {"));
  }
  CHECK(cHeader("g", "", "COLOR\"\" \n #endif\na /* b\nc\r#else\nR\"(\"\nit's\nd \\\n") ==
        "#if 0\nCOLOR\"\" \n//  #endif\n// a /* b\nc #else\n// R\"(\"\n// it's\n// d \\\n\n#endif\n\n"
        "const unsigned char g[] = {\n};\n");
}

TEST_CASE_FIXTURE(Files, "-Oconfig runs spirv-opt's passes") {
  CHECK(llvm::StringRef(output("-T ps_6_0 a.hlsl -spirv", OutputKind::Listing)).contains("OpName"));
  CHECK(!llvm::StringRef(output("-T ps_6_0 a.hlsl -spirv -Oconfig=-O,--strip-debug", OutputKind::Listing))
             .contains("OpName"));
  checkRefused("-T ps_6_0 a.hlsl -spirv -Oconfig=--no-such-pass -Fo x", "no-such-pass");
}

TEST_CASE_FIXTURE(Files, "a root signature is the same from each of its sources") {
  std::string alone = output("-T rootsig_1_1 -E RS a.hlsl -Fo x");
  CHECK(output("-T ps_6_0 -rootsig-define RS a.hlsl -Frs x", OutputKind::RootSignature) == alone);
  add("rs.bin", alone);
  add("bare.dxil", output("-T ps_6_0 a.hlsl -Fo x"));
  add("whole.dxil", output("-dumpbin bare.dxil -setrootsignature rs.bin -Fo x"));
  CHECK(output("-dumpbin whole.dxil -extractrootsignature -Fo x") == alone);

  CHECK(output("-T ps_6_0 -rootsig-define NONE a.hlsl -Fo x") == output("-T ps_6_0 a.hlsl -Fo x"));

  add("bad.hlsl", "#define RS \"CBV(b0),\" \\\n  \" UAV(t0)\"");
  checkRefused("-T rootsig_1_1 -E RS bad.hlsl", "bad.hlsl:2:9: error:");
}

TEST_CASE_FIXTURE(Files, "reflection can be stripped from the object and kept apart") {
  CHECK(output("-T ps_6_0 a.hlsl -Fo x -Qstrip_reflect -Fre y", OutputKind::Reflection) ==
        output("-T ps_6_0 a.hlsl -Fre y", OutputKind::Reflection));
  CHECK(output("-T ps_6_0 a.hlsl -Fo x -Qstrip_reflect -Fre y") ==
        output("-T ps_6_0 a.hlsl -Fo x -Qstrip_reflect"));
}

TEST_CASE_FIXTURE(Files, "private data goes into a container and comes out the same") {
  const std::string plain = output("-T ps_6_0 a.hlsl -Fo x");
  add("plain.bin", plain);
  for (const std::string &data : {std::string("\0\xff odd", 6), std::string("four"), std::string()}) {
    add("data", data);
    add("with.bin", output("plain.bin -setprivate data -Fo x"));
    CHECK(output("with.bin -getprivate y", OutputKind::PrivateData) == data);
    CHECK(output("-T ps_6_0 a.hlsl -setprivate data -Fo x") == output("with.bin -setprivate data -Fo x"));
    CHECK(output("with.bin -Qstrip_priv -Fo x") == plain);
  }
  checkRefused("plain.bin -getprivate y", "no private data");
  checkRefused("-T ps_6_0 a.hlsl -spirv -setprivate data", "needs a container");
}

TEST_CASE_FIXTURE(Files, "a .hir file meets the limits of the target that compiles it") {
  add("deep.hlsl", "\n[numthreads(1, 1, 128)]\nvoid main() {}");
  add("deep.hir", output("-spirv -T cs_6_0 deep.hlsl -emit-ir"));
  CHECK(run("deep.hir").succeeded);
  checkRefused("deep.hir -target dxil", "deep.hlsl:3:6: error: the target 'dxil' allows at most 64");
  checkRefused("-T rootsig_1_1 -E RS a.hlsl -spirv", "the target 'spirv' has no containers");
}

TEST_CASE_FIXTURE(Files, "-MD gives the rule and the object in one run") {
  add("flags.rsp", "-T ps_6_0");
  Result result = run("@flags.rsp a.hlsl -Fo out/a.dxil -MD");
  REQUIRE(result.find(OutputKind::Object));
  CHECK(result.find(OutputKind::Dependencies)->path == "out/a.d");
  CHECK(result.find(OutputKind::Dependencies)->bytes ==
        "out/a.dxil: \\\n  flags.rsp \\\n  a.hlsl \\\n  gain.h\n");
  CHECK(!run("a.hlsl -M").find(OutputKind::Object));
  CHECK(dependencyRule("a b", {"c#d$e"}) == "a\\ b: \\\n  c\\#d$$e\n");
  CHECK(dependencyRule("a", {"b;c|d\\"}) == "a: \\\n  b?c?d?\n");
  CHECK(output("-T ps_6_0 a.hlsl -Fsh h -MD", OutputKind::Dependencies).starts_with("h:"));
}

TEST_CASE_FIXTURE(Files, "the header and the time trace are well formed") {
  CHECK(cHeader("g_a::b", "\x01\xff") == "const unsigned char g_a__b[] = {\n  0x01, 0xff,\n};\n");
  auto trace = llvm::json::parse(output("-T ps_6_0 a.hlsl -Fo x -ftime-trace=t", OutputKind::TimeTrace));
  REQUIRE(static_cast<bool>(trace));
  CHECK(trace->getAsObject()->getArray("traceEvents")->size() > 4);
}

TEST_CASE("a line splits as a Windows or a Unix user would expect") {
  using Words = std::vector<std::string>;
  CHECK(splitCommandLine(R"(-I "My Shaders\inc" dir\a.hlsl -DS=\"x\" 'b c' it's "")") ==
        Words{"-I", R"(My Shaders\inc)", R"(dir\a.hlsl)", R"(-DS="x")", "b c", "it's", ""});
  CHECK(splitCommandLine("  # a comment") == Words{});
}
