// Hover, jumps, references, renames, outlines and colours.
#include "driver/lsp/test_editor.h"

namespace hlslc::lsp {
namespace {

constexpr const char *Shader = R"(#define SCALE(x) (x * factor)
static const float factor = 1.5 * 2;
namespace math {
/// Adds one.
int next(int n);
float next(float n) { return n + 1; }
int next(int n) { return n + 1; }
}
template <typename T> struct Pair {
  T first; // The left one.
  T get() { return first; }
};
template <typename T> T twice(T value) { return value + value; }
enum Side { Left, Right = 4 };
float use(Pair<float> pair, float3 v) {
  int n = math::next(1) + twice(2) + Right;
  return SCALE(pair.get()) + math::next(v.zy.x) + twice(dot(v, v)) + pair.first + n;
}
)";

TEST_CASE("hover") {
  Editor editor;
  editor.open("a.hlsl", Shader);
  CHECK(editor.problems() == "");
  CHECK(editor.hover("* ^factor") == "static const float factor = 3");
  CHECK(editor.hover("math::^next(1)") == "int math::next(int n)");
  CHECK(editor.hover("math::next^(v") == "float math::next(float n)");
  CHECK(editor.hover("^twice(2)") == "int twice(int value)");
  CHECK(editor.hover("T ^twice") == "template <typename T> T twice(T value)");
  CHECK(editor.hover("return ^value") == "int value\nfloat value");
  CHECK(editor.hover("pair.^first").starts_with("float Pair::first\n\nThe left one."));
  CHECK(editor.hover("+ ^Right") == "Side Right = 4");
  CHECK(editor.hover("^SCALE(pair") == "#define SCALE(x) (x * factor)");
  CHECK(editor.hover("v.^zy") == "float2 zy");
  CHECK(editor.hover("^dot").starts_with("float dot(float3, float3)\nfloat dot(floatN, floatN)"));
  CHECK(editor.hover("Adds ^one") == "");

  Editor rich({}, {}, R"({"textDocument": {"hover": {"contentFormat": ["markdown"]}}})");
  rich.open("a.hlsl", "/**\n * Gives a*b <fast>.\n */\n[noinline]\nint product();");
  CHECK(rich.hover("^product") == "```hlsl\nint product()\n```\n\nGives a\\*b \\<fast>.");
}

constexpr const char *Buffers = R"(
struct Item { float weight; float3 place; uint low : 4; uint high : 8; };
struct Loose { float a; float b[2]; };
cbuffer Frame : register(b2, space1) { float2 size; float weights[2]; float last; };
RWStructuredBuffer<Item> Items;
[[vk::binding(7, 3)]] Texture2D Unused : register(t5);
[numthreads(1, 1, 1)] void main() { Items[0].place = last; }
)";

/// What the line of a hover that names the target says.
std::string onTarget(StringRef hover, StringRef target) {
  for (StringRef line : llvm::split(hover, '\n'))
    if (auto [targets, rest] = line.split(": "); targets.starts_with("- ") && targets.contains(target))
      return rest.str();
  return "";
}

TEST_CASE("offsets and bindings on each target") {
  Editor editor(
      {{"a.hlsl", Buffers},
       {"x.batch", "-T cs_6_0 a.hlsl\n-T cs_6_0 a.hlsl -spirv -fvk-use-gl-layout -fvk-b-shift 10 1"}});
  editor.open("a.hlsl");
  CHECK(onTarget(editor.hover("= ^last"), "dxil") == "offset 36, size 4 in constant buffer Frame");
  CHECK(onTarget(editor.hover("= ^last"), "spirv") == "offset 48, size 4 in constant buffer Frame");
  CHECK(onTarget(editor.hover(".^place"), "dxil") == "offset 4, size 12 in structured buffer Items");
  CHECK(onTarget(editor.hover(".^place"), "spirv") == "offset 16, size 12 in structured buffer Items");
  CHECK(onTarget(editor.hover("^high"), "dxil") ==
        "offset 16, size 4, bits 4 to 11 in structured buffer Items");
  CHECK(onTarget(editor.hover("^b[2]"), "dxil") ==
        "offset 16, size 20, elements every 16 in a constant buffer");
  CHECK(onTarget(editor.hover("^Frame"), "dxil") == "register b2, space 1; size 40");
  CHECK(onTarget(editor.hover("^Frame"), "spirv").starts_with("set 1, binding 12"));
  CHECK(onTarget(editor.hover("^Items["), "dxil") == "register u0, space 0; stride 20");
  CHECK(onTarget(editor.hover("^Unused"), "dxil") == "register t5, space 0 (unused)");
  CHECK(onTarget(editor.hover("^Unused"), "spirv") == "set 3, binding 7 (unused)");

  editor.replaceText(std::string(Buffers) + "cbuffer Broken { wrong w; }\nvoid f() { last + ");
  CHECK(onTarget(editor.hover("= ^last"), "dxil") == "offset 36, size 4 in constant buffer Frame");
  CHECK(onTarget(editor.hover("^Unused"), "dxil") == "register t5, space 0");
}

TEST_CASE("definitions and references tell overloads, scopes and instances apart") {
  Editor editor;
  editor.open("a.hlsl", Shader);
  CHECK(editor.places("definition", "math::^next(1)") == "a.hlsl:7");
  CHECK(editor.places("declaration", "math::^next(1)") == "a.hlsl:5");
  CHECK(editor.places("definition", "math::^next(v") == "a.hlsl:6");
  CHECK(editor.places("definition", "^math::next(v") == "a.hlsl:3");
  CHECK(editor.places("definition", "pair.^get") == "a.hlsl:11");
  CHECK(editor.places("definition", "^twice(dot") == "a.hlsl:13");
  CHECK(editor.places("definition", "^Pair<float>") == "a.hlsl:9");
  CHECK(editor.places("definition", "^SCALE(pair") == "a.hlsl:1");
  CHECK(editor.places("definition", "^dot") == "");
  CHECK(editor.places("references", "int ^next(int n);") == "a.hlsl:5 a.hlsl:7 a.hlsl:16");
  CHECK(editor.places("references", "T ^first") == "a.hlsl:10 a.hlsl:11 a.hlsl:17");
  CHECK(editor.places("references", "T ^twice") == "a.hlsl:13 a.hlsl:16 a.hlsl:17");
  CHECK(editor.places("references", "float ^factor") == "a.hlsl:1 a.hlsl:2");
  CHECK(editor.places("references", "first + ^n") == "a.hlsl:16 a.hlsl:17");
  CHECK(itemsOf(editor.ask("documentHighlight", "float3 ^v")).size() == 4);
}

TEST_CASE("a rename reaches every shader and variant of the project") {
  Editor editor(
      {{"h.hlsli", "#define LIMIT 2\nfloat shade(float x) { return x; }\n"},
       {"a.hlsl", "#include \"h.hlsli\"\nfloat a(float x) { return shade(x) * LIMIT; } // shade\n"},
       {"b.hlsl", "#include \"h.hlsli\"\n#if B\nfloat b() { return shade(1); }\n#elif 0\nLIMIT\n#endif\nvoid "
                  "c(int shade) {}\n"},
       {"c.hlsl", "float shade(float x) { return 0; }\n"},
       {"x.batch", "-T lib_6_3 a.hlsl\n-T lib_6_3 b.hlsl\n-T lib_6_3 -DB b.hlsl\n-T lib_6_3 c.hlsl"}});
  editor.open("a.hlsl");
  CHECK(editor.places("definition", "h.^hlsli") == "h.hlsli:1");
  CHECK(editor.places("references", "^shade(x)") == "a.hlsl:2 b.hlsl:3 h.hlsli:2");
  CHECK(editor.places("references", "^LIMIT") == "a.hlsl:2 b.hlsl:5 h.hlsli:1");
  CHECK(itemsOf(editor.request("workspace/symbol", json::Object{{"query", "SHAD"}})).size() == 2);
  editor.apply(editor.ask("rename", "^shade(x)", json::Object{{"newName", "lit2"}}));
  CHECK(editor.texts["h.hlsli"] == "#define LIMIT 2\nfloat lit2(float x) { return x; }\n");
  CHECK(has(editor.texts["a.hlsl"], "return lit2(x) * LIMIT; } // shade"));
  CHECK((has(editor.texts["b.hlsl"], "return lit2(1)") && has(editor.texts["b.hlsl"], "int shade")));
  CHECK(has(editor.texts["c.hlsl"], "shade"));
}

TEST_CASE("a rename reaches each shader that gives a shared header the name") {
  Editor editor({{"body.hlsli", "float run() { return shade() * TINT; }\n"},
                 {"a.hlsl", "#define TINT 1\nfloat shade() { return 1; }\n#include \"body.hlsli\"\n"},
                 {"b.hlsl", "#define TINT 2\nfloat shade() { return 2; }\n#include \"body.hlsli\"\n"},
                 {"x.batch", "-T lib_6_3 a.hlsl\n-T lib_6_3 b.hlsl"}});
  editor.open("a.hlsl");
  SUBCASE("a function") {
    editor.apply(editor.ask("rename", "^shade", json::Object{{"newName", "light"}}));
    CHECK(has(editor.texts["b.hlsl"], "float light()"));
  }
  SUBCASE("a macro") {
    editor.apply(editor.ask("rename", "^TINT", json::Object{{"newName", "HUE"}}));
    CHECK(has(editor.texts["b.hlsl"], "#define HUE 2"));
  }
}

TEST_CASE("a rename that another shader's local would capture is refused") {
  Editor editor({{"h.hlsli", "static float gain = 2;\n"},
                 {"a.hlsl", "#include \"h.hlsli\"\nfloat a() { return gain; }\n"},
                 {"b.hlsl", "#include \"h.hlsli\"\nfloat b(float level) { return level * gain; }\n"},
                 {"c.hlsl", "#include \"h.hlsli\"\nfloat c(float boost) { return boost; }\n"},
                 {"x.batch", "-T lib_6_3 a.hlsl\n-T lib_6_3 b.hlsl\n-T lib_6_3 c.hlsl"}});
  editor.open("a.hlsl");
  CHECK(has(editor.ask("rename", "^gain", json::Object{{"newName", "level"}}).getAsString().value_or(""),
            "would clash with another use of that name in 'b.hlsl'"));
  editor.apply(editor.ask("rename", "^gain", json::Object{{"newName", "boost"}}));
  CHECK(has(editor.texts["b.hlsl"], "level * boost"));
}

TEST_CASE("a rename reaches the names in subobjects, and in a node's attributes") {
  Editor editor;
  editor.open("a.hlsl", R"(TriangleHitGroup group = {"", "hit"};
RaytracingShaderConfig sizes = {4, 8};
SubobjectToExportsAssociation use = {"sizes", "group;hit"};
struct Item { uint value; };
[shader("closesthit")] void hit(inout Item item, BuiltInTriangleIntersectionAttributes where) {}
[Shader("node")] [NodeLaunch("thread")]
void node([MaxRecordsSharedWith(main)] NodeOutput<Item> spare, [MaxRecords(1)] NodeOutput<Item> main) {}
)");
  editor.apply(editor.ask("rename", "void ^hit", json::Object{{"newName", "shade"}}));
  CHECK((has(editor.texts["a.hlsl"], R"({"", "shade"})") && has(editor.texts["a.hlsl"], "group;shade")));
  CHECK(editor.places("references", "Config ^sizes") == "a.hlsl:2 a.hlsl:3");
  CHECK(editor.places("references", "> ^main") == "a.hlsl:7 a.hlsl:7");
}

TEST_CASE("code that only another variant compiles") {
  Editor editor({{"x.batch", "-T lib_6_3 a.hlsl\n-T lib_6_3 -DFOG a.hlsl"}});
  editor.open("a.hlsl", "struct S { int depth; };\n#if FOG\nint f(S s) { return s.depth; }\n#endif\n");
  CHECK(editor.places("definition", "s.^depth") == "a.hlsl:1");
  CHECK(editor.completions("s.^depth") == " depth ");
}

TEST_CASE("a rename keeps the meaning, or is refused") {
  Editor editor;
  editor.open("a.hlsl", R"(#define GET(n) my_##n
static int total, my_count;
struct A { int id; }; struct B { int id; }; struct C { int id; };
template <typename T> int idOf(T t) { return t.id; }
int f(A a, B b, int step) { return idOf(a) + idOf(b) + total + abs(step) + GET(count); }
void edges() {} [patchconstantfunc("edges")] void hull() {}
)");
  auto rename = [&](StringRef place, StringRef name) {
    return editor.ask("rename", place, json::Object{{"newName", name}});
  };
  auto refusal = [&](StringRef place, StringRef name) {
    return rename(place, name).getAsString().value_or("").str();
  };
  CHECK(has(refusal("int ^step", "total"), "clash"));
  CHECK(has(refusal("int ^step", "while"), "clash"));
  CHECK(has(refusal("int ^step", "2x"), "not a name"));
  CHECK(has(refusal("^abs", "size"), "cannot be renamed"));
  CHECK(has(refusal("^my_count", "size"), "##"));
  editor.apply(rename("void ^edges", "sides"));
  CHECK(has(editor.texts["a.hlsl"], "void sides() {} [patchconstantfunc(\"sides\")]"));
  editor.apply(rename("A { int ^id", "key"));
  CHECK(has(editor.texts["a.hlsl"], "struct A { int key; }; struct B { int key; }; struct C { int id; };"));
  CHECK(has(editor.texts["a.hlsl"], "t.key"));
}

std::string outlineOf(const json::Value &nodes) {
  Strings parts;
  for (const json::Value &node : itemsOf(nodes)) {
    std::string children = outlineOf(get(node, "children"));
    parts.push_back(textAt(node, "name") + (children.empty() ? "" : "{" + children + "}"));
  }
  return llvm::join(parts, " ");
}

TEST_CASE("the outline") {
  Editor editor;
  editor.open("a.hlsl", std::string(Shader) +
                            "#define BLOCK(n) cbuffer n\nBLOCK(Frame) { int a, b; }\nstruct S { int m; } s;");
  json::Value symbols = editor.request("textDocument/documentSymbol", editor.about());
  CHECK(
      outlineOf(symbols) ==
      "SCALE factor math{next next next} Pair{first get} twice Side{Left Right} use BLOCK Frame{a b} s S{m}");
  CHECK(numberAt(itemsOf(symbols)[6], "range.start.line") == 14);
  CHECK(numberAt(itemsOf(symbols)[6], "range.end.line") == 17);
}

constexpr const char *Conditional =
    "#ifdef OFF\nint gone;\n#else\nenum E { A };\n#endif\n/*😀*/ E f(E p) { return abs(p) ? A : p; }\n";

TEST_CASE("colours, and inactive lines as comments") {
  Editor editor;
  editor.open("a.hlsl", Conditional);
  json::Array data = itemsOf(get(editor.request("textDocument/semanticTokens/full", editor.about()), "data"));
  json::Array names = itemsOf(get(semanticTokenLegend(), "tokenTypes"));
  Lines lines(Conditional);
  Position at;
  std::string painted;
  for (size_t i = 0; i < data.size(); i += 5) {
    auto number = [&](size_t field) { return *data[i + field].getAsInteger(); };
    at = {at.line + number(0), (number(0) ? 0 : at.character) + number(1)};
    painted += StringRef(Conditional).substr(lines.offsetOf(at), number(2)).str() + "=" +
               names[number(3)].getAsString()->str() + " ";
  }
  CHECK(painted ==
        "OFF=macro int gone;=comment E=enum A=enumMember E=enum f=function E=enum p=parameter abs=function "
        "p=parameter A=enumMember p=parameter ");
}

TEST_CASE("inactive regions, for an editor that shows them") {
  Editor editor({{"a.hlsl", "#include \"h.h\"\n#define TWO\n#include \"h.h\"\n"}}, {},
                R"({"textDocument": {"inactiveRegionsCapabilities": {"inactiveRegions": true}}})");
  editor.open("h.h", "#ifdef TWO\nint two;\n#endif\n#if 0\na\nbc\n#endif\n");
  json::Array regions = itemsOf(get(*editor.notices.get("textDocument/inactiveRegions"), "regions"));
  REQUIRE(regions.size() == 1);
  CHECK(numberAt(regions[0], "start.line") == 4);
  CHECK(numberAt(regions[0], "end.line") == 5);
  CHECK(numberAt(regions[0], "end.character") == 2);
}

} // namespace
} // namespace hlslc::lsp
