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
    std::vector<std::string> words{"-T", "ps_6_0", fmt::format("s{}.hlsl", below(4)), "-Fo",
                                   fmt::format("out{}", below(9))};
    for (const char *flag : {"-DQUALITY=1", "-DUNUSED", "-DFAST"})
      if (below(2))
        words.emplace_back(flag);
    for (const char *flag :
         {"-spirv", "-Wno-conversion", "-Zpr", "-Weverything", "-WX", "-flegacy-macro-expansion", "-Eother"})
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
    return oneOf({"x * SCALE", "twice<float>(x)", "twice<int>(x)", "Light::unit().dim(x)", "image.Load(0).x",
                  "inner.image.Load(0).x", "float2(x, 1)", "JOIN(x, )", "__LINE__ + x", "__COUNTER__",
                  "table[1]._12", "x + KNOWN[1]", "x + counted", "x - 2"});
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
struct Light {
  float dim(float x) { return x * level + helper(); }
  float helper() { return 3; }
  float unused() { return level; }
  static Light unit() { return (Light)1; }
  float level;
};
)";
    for (unsigned function = 0; function < Functions; ++function) {
      if (below(3) == 0)
        text += oneOf(
            {"#if QUALITY\n#undef SCALE\n#define SCALE 3\n#endif\n", "#ifdef FAST\n#define SCALE 4\n#endif\n",
             "#pragma dxc diagnostic ignored \"-Wconversion\"\n", "#pragma pack_matrix(row_major)\n",
             "#ifdef EARLY\n#line 500\n#endif\n", "#if FAST + EARLY == 2\n#warning slow\n#endif\n"});
      text +=
          fmt::format("float f{}_{}(float x) {{ return {}; }}\n", header, function, value(header, function));
    }
    files.add(fmt::format("h{}.h", header), text + "#endif\n");
  }

  void writeShader(unsigned shader) {
    const unsigned first = below(Headers), second = below(Headers);
    files.add(fmt::format("s{}.hlsl", shader),
              fmt::format("{}#include \"h{}.h\"\n{}#include \"h{}.h\"\n"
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

TEST_CASE("a function that was checked before is left out, unless something names it or it has a message") {
  lex::MemoryFiles files;
  files.add("a.h",
            "float unused() { return 1; }\nfloat inner() { return 2; }\nfloat outer() { return inner(); }\n"
            "float warns() { return float2(1, 2); }\nfloat quoted() { return 3; }\n"
            "struct S { float method() { return 4; } float operator+(S s) { return 5; } };\n");
  driver::FrontEndCache cache;
  auto functionsOf = [&](const std::string &text) {
    lex::Source source({.language = {.profile = ir::Stage::Pixel, .entryPoint = "main"},
                        .files = &files,
                        .cache = &cache.includes},
                       "main.hlsl", "#include \"a.h\"\n" + text);
    ast::Context context(source.language());
    parse::Omission omission(cache.functions, source, {});
    parse::parseTranslationUnit(source, context, nullptr, &omission);
    std::string names;
    for (const ast::FunctionDecl *function : context.unit.functions)
      names += function->name.str() + " ";
    return names;
  };
  CHECK(functionsOf("") == "unused inner outer warns quoted method operator+ ");
  CHECK(functionsOf("") == "warns operator+ ");
  CHECK(functionsOf("float main() { return outer(); } string name = \"quo\" \"ted\";") ==
        "inner outer warns quoted operator+ main ");
}
