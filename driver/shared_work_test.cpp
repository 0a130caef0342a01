#include "driver/shared_work.h"

#include "frontend/lex/files.h"
#include "frontend/parse/parse.h"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <random>

using namespace hlslc;

namespace {

/// Headers whose macros, functions and pragmas depend on each other, and shaders that use a few of them.
class Engine {
public:
  explicit Engine(unsigned seed) : random(seed) {
    for (unsigned header = 0; header < Headers; ++header)
      writeHeader(header);
    for (unsigned shader = 0; shader < 4; ++shader)
      writeShader(shader);
  }

  void edit() { writeHeader(below(Headers)); }

  std::vector<std::string> command() {
    std::vector<std::string> words{"-T", oneOf({"ps_6_0", "ps_6_0", "vs_6_0", "ps_6_6"}),
                                   fmt::format("s{}.hlsl", below(4)), "-Fo", fmt::format("out{}", below(9))};
    for (const char *flag : {"-DQUALITY=1", "-DUNUSED", "-DFAST"})
      if (below(2))
        words.emplace_back(flag);
    for (const char *flag : {"-spirv", "-Wno-conversion", "-Zpr", "-Weverything", "-WX",
                             "-flegacy-macro-expansion", "-Eother", "-flegacy-resource-reservation", "-Od"})
      if (below(12) == 0)
        words.emplace_back(flag);
    if (below(6) == 0)
      words.insert(words.end(), {"-reflect-json", fmt::format("json{}", below(9))});
    return words;
  }

  lex::MemoryFiles files;

private:
  static constexpr unsigned Headers = 5, Functions = 6;

  unsigned below(unsigned limit) { return random() % limit; }
  template <size_t Count>
  const char *oneOf(const char *const (&choices)[Count]) {
    return choices[below(Count)];
  }

  /// It may call what header `header` has before its function `function`.
  std::string value(unsigned header, unsigned function) {
    if (function != 0 && below(2))
      return fmt::format("f{}_{}(x)", header, below(function));
    return oneOf({"x * SCALE",
                  "twice<float>(x)",
                  "twice<int>(x)",
                  "twice(float2(x, 1)).y",
                  "cut(float3(x, 1, 2))",
                  "cut(half2(x, 1))",
                  "unset<float>(x)",
                  "unset<int>(x)",
                  "scaled(x)",
                  "scaled<uint, 3>(x)",
                  "twice(Mode::Slow == Mode::Fast)",
                  "((Probe)0).first(x)",
                  "((Probe)0).second(x)",
                  "stored(x)",
                  "NOTHING.level",
                  "Light::unit().dim(x)",
                  "image.Load(0).x",
                  "inner.image.Load(0).x",
                  "float2(x, 1)",
                  "JOIN(x, )",
                  "__LINE__ + x",
                  "__COUNTER__",
                  "table[1]._12",
                  "x + KNOWN[1]",
                  "x + counted",
                  "x - 2",
                  "x * Second",
                  "(int)Mode::Slow",
                  "frame.time",
                  "loose",
                  "free.Load(0)",
                  "staged.Load(0)",
                  "within.Load(0)",
                  "nodes[0].weigh()",
                  "((Part)x).size",
                  "Outer::LIMIT",
                  "late(x)",
                  "(min16float)x",
                  "space::Light::unit()"});
  }

  void writeHeader(unsigned header) {
    std::string text =
        below(2) ? "#pragma once\n#if 1\n" : fmt::format("#ifndef H{0}\n#define H{0}\n", header);
    text += header != 0 ? fmt::format("#include \"h{}.h\"\n", below(header)) : R"(#define SCALE 2
#define JOIN(a, b) a##b
Texture2D<float> image : register(t5);
struct Inner { Texture2D<float> image; };
Inner inner;
static const float HALF = 0.5, KNOWN[] = {1, HALF};
static const float SPARE = 4;
static float counted;
float count();
static const float FIRST = count();
static const float SECOND = counted += 2;
float count() { return ++counted; }
cbuffer Tables : register(b9) { float2x2 table[2]; };
template <typename T> T twice(T x) { return x + x; }
template <typename T> float cut(T x) { return x; }
template <typename T> T unset(T x) { T y; return x + y; }
template <typename T, int N = 2> T scaled(T x) { return twice(x) * N; }
struct Probe {
  float first(float x) { return unset<uint>(x); }
  float second(float x) { float y; return y + unset<double>(x) + cut(int2(x, 1)); }
  float third(float x) { return unset<uint>(x) + scaled<double>(x); }
};
float stored(float x) { struct Local { float y; } local = {x}; return local.y; }
struct Light {
  float dim(float x) { return x * level + helper(); }
  float helper() { return 3; }
  float unused() { return level; }
  static Light unit() { return (Light)1; }
  float level;
};
static const Light NOTHING;
enum { First, Second = First + 3 };
enum class Mode { Fast, Slow };
struct Frame { float time; min16float2 jitter; double wide; };
ConstantBuffer<Frame> frame;
float loose;
Buffer<float> reserved : register(t0), free;
Buffer<float> staged : register(vs, t7) : register(ps, t8);
cbuffer Holder { Buffer<float> within; float beside; };
struct Node;
struct Node { float weight; float weigh(); };
float Node::weigh() { return weight * HALF; }
StructuredBuffer<Node> nodes;
struct Outer { struct Piece { float size; } piece; static const int LIMIT = 4; };
typedef Outer::Piece Part;
float late(float x, float by = SPARE);
float late(float x, float by) { return x * by; }
namespace space { struct Light { static float unit() { return 7; } }; }
)";
    for (unsigned function = 0; function < Functions; ++function) {
      if (below(3) == 0)
        text += oneOf(
            {"#if QUALITY\n#undef SCALE\n#define SCALE 3\n#endif\n", "#ifdef FAST\n#define SCALE 4\n#endif\n",
             "#pragma dxc diagnostic ignored \"-Wconversion\"\n", "#pragma pack_matrix(row_major)\n",
             "#ifdef EARLY\n#line 500\n#endif\n", "#if FAST + EARLY == 2\n#warning slow\n#endif\n",
             "#if __SHADER_TARGET_STAGE == __SHADER_STAGE_VERTEX\n#undef SCALE\n#define SCALE 5\n#endif\n"});
      if (below(40) == 0)
        text += fmt::format("cbuffer Mixed{0}{1} {{ float a{0}{1} : packoffset(c1); float b{0}{1}; }}\n",
                            header, function);
      text +=
          fmt::format("float f{}_{}(float x) {{ return {}; }}\n", header, function, value(header, function));
    }
    files.add(fmt::format("h{}.h", header), text + "#endif\n");
  }

  void writeShader(unsigned shader) {
    const unsigned first = below(Headers), second = below(Headers);
    files.add(fmt::format("s{}.hlsl", shader),
              fmt::format("{}#include \"h{}.h\"\n{}#include \"h{}.h\"\n"
                          "#if __SHADER_TARGET_STAGE == __SHADER_STAGE_VERTEX\n#define SV_Target Y\n#endif\n"
                          "float main(float x : X) : SV_Target {{ return {} + {}; }}\n"
                          "float other(float x : X) : SV_Target {{ return {}; }}\n",
                          oneOf({"", "", "#define EARLY 1\n"}), first,
                          oneOf({"", "", "static float between;\n"}), second, value(first, Functions),
                          value(second, Functions), below(4) ? value(second, Functions) : "f0_(x)"));
  }

  std::mt19937 random;
};

bool areSame(const driver::Output &a, const driver::Output &b) {
  return a.kind == b.kind && a.path == b.path && a.bytes == b.bytes;
}

} // namespace

TEST_CASE("compiles that share work give the bytes and messages of separate ones") {
  unsigned successes = 0, copies = 0, warned = 0;
  for (unsigned seed = 0; seed < 12; ++seed) {
    Engine engine(seed);
    driver::SharedWork shared;
    for (unsigned job = 0; job < 40; ++job) {
      if (job % 16 == 15)
        engine.edit();
      driver::Request request{.arguments = engine.command(), .files = &engine.files};
      const driver::Result alone = driver::compile(request);
      request.shared = &shared;
      const driver::Result together = driver::compile(request);
      INFO("seed ", seed, ", job ", job);
      CHECK(together.messages == alone.messages);
      CHECK(together.sources == alone.sources);
      CHECK(std::ranges::equal(together.outputs, alone.outputs, areSame));
      successes += together.succeeded;
      copies += together.isCopy;
      warned += together.succeeded && !together.messages.empty();
    }
  }
  CHECK(successes > 240);
  CHECK(copies > 20);
  CHECK(warned > 20);
}

TEST_CASE(
    "a declaration that was checked before is left out, unless something names it or it has a message") {
  lex::MemoryFiles files;
  files.add("a.h", R"(float unused() { return 1; }
float inner() { return 2; }
float outer() { return inner(); }
float warns() { return float2(1, 2); }
float quoted() { return 3; }
struct S { float method() { return 4; } float operator+(S s) { return 5; } };
Texture2D image;
cbuffer Block { S first; float second; }
float loose;
template <typename T> T twice(T x) { return x + x; }
float asks() { struct Local { int x; } local = {1}; return twice(local.x); }
)");
  driver::FrontEndCache cache;
  auto namesIn = [&](const std::string &text, llvm::StringRef flags = "") {
    lex::Source source({.language = {.profile = ir::Stage::Pixel, .entryPoint = "main"},
                        .files = &files,
                        .cache = &cache.includes},
                       "main.hlsl", "#include \"a.h\"\n" + text);
    ast::Context context(source.language());
    parse::Omission omission(cache.declarations, source, lex::Digest().then(flags));
    parse::parseTranslationUnit(source, context, nullptr, &omission);
    omission.remember(flags.empty());
    std::string names;
    for (const ast::FunctionDecl *function : context.unit.functions)
      names += function->name.str() + " ";
    for (const ast::Decl *global : context.unit.globals)
      names += global->name.str() + " ";
    return names;
  };
  const std::string all =
      "unused inner outer warns quoted method operator+ asks twice image Block first second loose ";
  CHECK(namesIn("") == all);
  CHECK(namesIn("") == "warns twice loose ");
  CHECK(namesIn("float main() { return outer(); } string name = \"quo\" \"ted\";") ==
        "inner outer warns quoted twice main loose name ");
  CHECK(namesIn("float main() { return second; }") == "warns operator+ twice main Block first second loose ");
  CHECK(namesIn("", "-spirv") == all);
  CHECK(namesIn("", "-spirv") == "warns operator+ twice image Block first second loose ");
}
