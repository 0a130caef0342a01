#include "driver/lsp/test_editor.h"

namespace hlslc::lsp {
namespace {

constexpr const char *Declarations = R"(
struct Base { float inherited; };
struct Light : Base { float3 color; float power() { return 1; } };
template <typename T> struct Box { T held; };
namespace outer { namespace inner { int deep; } enum class Mode { Fast, Slow }; }
ConstantBuffer<Light> Sun; StructuredBuffer<Box<Light>> Boxes; Texture2D Image; SamplerState Smooth;
#define TWICE(a, b) (a + b)
)";

/// Completes at the `^` in `code`, which follows the declarations.
std::string completeIn(StringRef code, json::Object params = {}) {
  Editor editor;
  auto [before, after] = code.split('^');
  editor.open("a.hlsl", Declarations + before.str() + after.str(), false);
  return editor.completions(code, std::move(params));
}

TEST_CASE("members, however broken the code around them") {
  for (const char *code :
       {"void f() { Sun.^ }", "void f() { Sun.co^lor; }", "void f() {\n  Boxes[0].held.^\n  int next;\n}",
        "void f(Light l) { if (abs(l.^", "void f() { 1 2 @ Boxes[(0)].held.^ }",
        "void f() { TWICE(1, Sun.^); }", "void f() {\n  TWICE(Sun.^\n}", "void f(int a b) { Sun.^ }",
        "void f() { for (int i = ; ; ) { Sun.^ } }", "struct S { void m(Light l) { abs(l.^ } };",
        "template <typename T> void g(T t) { t.^ }\nvoid f(Light l) { g(l); }",
        "template <typename T> void unused(T t) { Sun.^ }",
        "template <typename T> struct W { T t; void uncalled() { t.^ } };\nstatic W<Light> w;"}) {
    CAPTURE(std::string(code));
    CHECK(completeIn(code) == " color inherited power ");
  }
  CHECK(completeIn("void f() { unknown.^ }") == " ");
}

TEST_CASE("swizzles and the methods of objects") {
  CHECK(completeIn("void f(float2 v) { v.^ }") == " g r rg x xy y ");
  CHECK(has(completeIn("void f() { Sun.color.zy^ }"), " zy zyx zyy zyz "));
  CHECK(completeIn("void f(float1x2 m) { m.^ }") == " _11 _12 _m00 _m01 ");
  std::string methods = completeIn("void f() { Image.^ }");
  CHECK((has(methods, " SampleLevel ") && has(methods, " mips ") && !has(methods, " Store ")));
  CHECK(has(completeIn("void f() { RayQuery<0> q; q.^ }"), " Proceed "));
}

TEST_CASE("names in scope") {
  std::string names =
      completeIn("void f(int given) { { int ended; } int local; in^ ; int later; }\n#define LATE");
  for (const char *name : {" given ", " local ", " Sun ", " Light ", " TWICE ", " lerp ", " WaveActiveSum ",
                           " float4 ", " RWTexture2D ", " outer ", " return "})
    CHECK_MESSAGE(has(names, name), std::string(name));
  for (const char *name : {" ended ", " later ", " LATE ", " deep ", " color ", " SampleLevel ", "cursor"})
    CHECK_MESSAGE(!has(names, name), std::string(name));
  CHECK(has(completeIn("using namespace outer::inner;\nstatic int x = ^"), " deep "));
  CHECK(has(completeIn("struct S { void m() { ^ } int after; };"), " after "));
  CHECK(has(completeIn("#if 0\nSu^\n#endif"), " Sun "));
  CHECK(completeIn("static int x = outer::^") == " Mode inner ");
  CHECK(completeIn("static int x = outer::Mode::^") == " Fast Slow ");
}

TEST_CASE("semantics, attributes and directives") {
  CHECK(has(completeIn("float4 main(float4 p : SV_^"), " SV_Position "));
  CHECK(has(completeIn("struct S {\n  float2 uv : ^\n};"), " TEXCOORD "));
  CHECK(has(completeIn("[^\nvoid main() {}"), " numthreads "));
  CHECK(has(completeIn("[[vk::^]] Texture2D t;"), " binding "));
  CHECK(has(completeIn("#inc^"), " include "));
  Editor editor({{"lib/noise.hlsli", ""}, {"lib/more/x.h", ""}});
  editor.open("a.hlsl", "#include \"lib/\"");
  CHECK(editor.completions("lib/^") == " more noise.hlsli ");
}

TEST_CASE("nothing is offered where it would be in the way") {
  for (const char *code :
       {"// Sun.^", "void f() { float ^ }", "static float x = 1.^", "string s = \"Sun.^\";"})
    CHECK_MESSAGE(completeIn(code) == " ", std::string(code));
  CHECK(completeIn("static int x = true ? 1 :^",
                   json::Object{{"context", json::Object{{"triggerCharacter", ":"}}}}) == " ");
}

/// The active signature, with its active parameter between stars, and then how many there are.
std::string signatureIn(StringRef code) {
  Editor editor;
  auto [before, after] = code.split('^');
  editor.open("a.hlsl", Declarations + before.str() + after.str(), false);
  json::Value help = editor.ask("signatureHelp", code);
  json::Array signatures = itemsOf(get(help, "signatures"));
  if (signatures.empty())
    return "";
  const json::Value &active = signatures[numberAt(help, "activeSignature")];
  std::string label = textAt(active, "label");
  json::Array span =
      itemsOf(get(itemsOf(get(active, "parameters"))[numberAt(help, "activeParameter")], "label"));
  return label.insert(*span[1].getAsInteger(), "*").insert(*span[0].getAsInteger(), "*") + " of " +
         std::to_string(signatures.size());
}

TEST_CASE("signatures") {
  std::string overloads = "void g(int a); void g(Light a, out float b); void g(float2 a, int b = 3);\n";
  CHECK(signatureIn(overloads + "void f() { g(Sun, ^") == "void g(Light a, *out float b*) of 3");
  CHECK(signatureIn(overloads + "void f(float2 v) { g(^v, 1); }") == "void g(*float2 a*, int b = 3) of 3");
  CHECK(signatureIn("void f() { lerp(max(1, 2), (3 + ^") == "floatN lerp(floatN, *floatN*, floatN) of 1");
  CHECK(signatureIn("void f() { Image.SampleLevel(Smooth, ^ }") ==
        "float4 SampleLevel(SamplerState sampler, *float2 coords*, float lod, [int2 offset], [out uint "
        "status]) of 1");
  CHECK(signatureIn("template <typename T> T pick(T a, vector<T, 2> b);\nvoid f() { pick<int>(1, ^") ==
        "template <typename T> T pick(T a, *vector<T, 2> b*) of 1");
  CHECK(signatureIn("void f() { TWICE(1, ^") == "TWICE(a, *b*) of 1");
  CHECK(signatureIn("void f() { float2(1, ^") == "float2(float x, *float y*) of 1");
  CHECK(signatureIn("[numthreads(1, 1, ^") == "numthreads(int, int, *int*) of 1");
  CHECK(signatureIn("void f() { if (^") == "");
}

} // namespace
} // namespace hlslc::lsp
