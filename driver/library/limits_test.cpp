// Input that is far too large either compiles or is refused by a named limit, on both targets, when the
// library is called from a thread with a small stack. The limits of the lexer and the parser have tests
// beside them.
#include "driver/library/hlslc.h"

#include <doctest/doctest.h>
#include <fmt/core.h>
#include <llvm/Support/thread.h>

#include <string>

namespace {

/// Empty if the shader compiles.
std::string errorsOf(const std::string &source, const char *target, const char *profile = "cs_6_5") {
  std::string errors;
  llvm::thread(std::optional<unsigned>(1 << 20), [&] {
    const char *arguments[] = {"-T", profile, "-target", target, "-fspv-target-env=vulkan1.3", "large.hlsl"};
    hlslc_request request{arguments, std::size(arguments), {source.data(), source.size()}, nullptr, nullptr};
    hlslc_result *result = hlslc_compile(&request);
    if (!hlslc_result_succeeded(result))
      errors = std::string("refused: ") + hlslc_result_messages(result);
    hlslc_result_free(result);
  }).join();
  return errors;
}

void checkCompiles(const std::string &source) {
  for (const char *target : {"dxil", "spirv"})
    CHECK(errorsOf(source, target).substr(0, 300) == "");
}

/// These are refused before a target has a say, unless one is named.
void checkRefused(const std::string &source, const char *cause, const char *target = "dxil") {
  const std::string errors = errorsOf(source, target);
  const std::string first = errors.substr(0, errors.find('\n'));
  CAPTURE(first);
  CHECK(first.starts_with("refused: large.hlsl:"));
  CHECK(first.find(cause) != std::string::npos);
}

/// `pattern` for each number from 1 to `count`, with {0} as that number and {1} as the one before.
std::string series(const std::string &pattern, unsigned count) {
  std::string result;
  for (unsigned i = 1; i <= count; ++i)
    result += fmt::format(fmt::runtime(pattern), i, i - 1) + "\n";
  return result;
}

std::string shader(const std::string &declarations, const std::string &body) {
  return "RWStructuredBuffer<float> data;\n" + declarations +
         "\n[numthreads(1, 1, 1)] void main(uint id : SV_DispatchThreadID) {\nfloat x = data[id];\n" + body +
         "\ndata[id] = x;\n}";
}

/// Runs `statement` 2 to the power of `doublings` times.
std::string doublingCalls(const std::string &statement, unsigned doublings) {
  return shader("void f0(inout float x) {" + statement + "}\n" +
                    series("void f{0}(inout float x) {{ f{1}(x); f{1}(x); }}", doublings),
                fmt::format("f{}(x);", doublings));
}

} // namespace

TEST_CASE("deep and long source") {
  checkRefused(shader("", "x = " + std::string(100'000, '(') + "x" + std::string(100'000, ')') + ";"),
               "limit of 10000 levels");
  checkRefused(shader("", "x = x" + series("+ x", 300'000) + ";"), "limit of 10000 levels");
  checkCompiles(shader("", "x = 0" + series("+ 1", 300'000) + ";"));
  checkCompiles(shader("", series("if (id == {0}) x = data[{1}]; else", 30'000) + ";"));
}

TEST_CASE("the deepest input that is allowed fits the stack") {
  constexpr unsigned Deep = 9900;
  const std::string closing(Deep, ')');
  checkCompiles(shader("", "x = " + series("sin(", Deep) + "x" + closing + ";"));
  checkCompiles(
      shader("", std::string(Deep, '{') + "x = x" + series("* x", Deep) + ";" + std::string(Deep, '}')));
  checkCompiles(
      shader("#define A0 x\n" + series("#define M{0}(a) a\n#define A{0} M{0}(A{1})", Deep), "x = A9900;"));
  checkCompiles(
      shader("float f0(float x) { return x; }" + series("float f{0}(float x) {{ return f{1}(x); }}", Deep),
             "x = f9900(x);"));
  CHECK(errorsOf(shader("", series("if (x > {0})", Deep) + "data[1] = x;"), "dxil") == "");
}

TEST_CASE("a binary file") {
  std::string bytes;
  for (unsigned i = 0; i < 100'000; ++i)
    bytes += static_cast<char>(i * i / 7);
  CHECK(errorsOf(bytes, "dxil").find("error") != std::string::npos);
}

TEST_CASE("large types") {
  checkRefused(shader("", "float many[1000000000]; many[id] = x; x = many[0];"), "limit of 16777216");
  checkRefused(shader("struct S0 { float a; };" + series("struct S{0} {{ S{1} a, b; }};", 40), ""),
               "limit of 16777216");
  checkRefused(shader("", "float many[16000000]; many[id] = x; x = many[0];"), "limit of 1024 MiB");
  checkRefused(shader("struct S { float a[16000000]; };", "x = ((S)x).a[id];"), "limit of 1024 MiB");
  checkRefused(shader("", "RayQuery<0> queries[9000000];"), "limit of 1024 MiB");
  checkRefused(shader("struct S { Texture2D t; }; S all[9000000];", "x = all[0].t[id.xx].x;"),
               "limit of 1024 MiB");
  checkRefused(shader("cbuffer C { float far : packoffset(c200000000); };", "x = far;"), "2147483647 bytes");
}

TEST_CASE("structs that double, and are used many times") {
  auto doubling = [](const std::string &leaf, unsigned levels) {
    return "struct S0 {" + leaf + "};" + series("struct S{0} {{ S{1} a, b; }};", levels);
  };
  checkCompiles(shader(doubling("Texture2D t;", 22), series("{{ S22 s; }}", 1000)));
  checkRefused(shader(doubling("Texture2D t;", 10) + series("S10 s{0};", 1000), ""), "limit of 1024 MiB");
  checkRefused(shader(doubling("RayQuery<0> q;", 15), series("{{ S15 s; }}", 1000)), "limit of 1024 MiB");
  checkRefused(shader(doubling("precise float f;", 21), "S21 s;" + series("s = (S21)x;", 100)),
               "limit of 1024 MiB");
}

TEST_CASE("a long default argument that is used many times") {
  checkRefused(shader("float f(float a = 0" + series("+ data[{0}]", 4000) + ") { return a; }",
                      series("x += f();", 20'000)),
               "limit of 1024 MiB");
}

TEST_CASE("constants that name one another") {
  checkCompiles(shader("static const float2 c0 = 1;" + series("static const float2 c{0} = c{1} + 1;", 20'000),
                       "x = c20000.x;"));
  checkCompiles(shader("static const int table[] = {" + series("{0},", 20'000) + "};",
                       series("x = x * max(table[{1}], 3);", 20'000)));
}

TEST_CASE("long names") {
  checkRefused(shader("", "float " + std::string(5000, 'n') + ";"), "limit of 4096 bytes");
  checkRefused(shader("#define TEXT(a) #a\n#define QUOTE(a) TEXT(a)",
                      "printf(" + series("QUOTE(", 40) + "q" + std::string(40, ')') + ");"),
               "limit of 65535 bytes");
}

TEST_CASE("mangled names that double") {
  auto exported = [](const char *step) {
    return "template <class A, class B> struct P { float v; }; typedef float T0;" + series(step, 40) +
           "export float f(T40 t) { return t.v; }";
  };
  CHECK(errorsOf(exported("typedef P<T{1}, T{1}> T{0};"), "dxil", "lib_6_5") == "");
  CHECK(errorsOf(exported("typedef P<T{1}, P<T{1}, int> > T{0};"), "dxil", "lib_6_5")
            .find("limit of 1024 MiB") != std::string::npos);
}

TEST_CASE("aggregates that are cast or copied many times") {
  checkRefused(shader("", series("float a{0}[65000] = (float[65000])x; x = a{0}[id];", 200)),
               "limit of 1024 MiB");
  checkRefused(
      shader("", "float a[60000], b[60000];" + series("b = a; b[{0}] = x; a = b;", 200) + "x = a[5];"),
      "limit of 1024 MiB");
}

TEST_CASE("variables that are merged from many branches") {
  checkRefused(shader("", series("float a{0} = 0;", 4000) + "switch (id) {" +
                              series("case {0}: a{0} = x; break;", 4000) + "}" +
                              series("x = x * x + a{0};", 4000)),
               "limit of 1024 MiB");
}

TEST_CASE("calls") {
  checkRefused(doublingCalls("x = x * x + 1;", 40), "limit of 1024 MiB");
  checkRefused(doublingCalls("", 40), "limit of 1024 MiB");
  checkRefused(doublingCalls("switch ((int)x) {" + series("case {0}:", 10'000) + "x = data[0]; }", 12),
               "limit of 1024 MiB");
  checkRefused(doublingCalls("x = dot(atan2(float4(x, 1, 2, 3), x), 1);", 16), "limit of 1024 MiB");
  checkRefused(
      shader("float f0(float x) { return x; }" + series("float f{0}(float x) {{ return f{1}(x); }}", 31'000),
             "x = f31000(x);"),
      "limit of 10000 levels");
  checkRefused(shader("float f(float x) { return x > 1 ? f(x - 1) : x; }", "x = f(x);"), "recursive");
}

TEST_CASE("control flow that inlining nests") {
  auto nested = [](unsigned depth) {
    return shader("void f0(float x) {}" +
                      series("void f{0}(float x) {{ if (x > {0}) {{ f{1}(x); data[{0}] = x; }} }}", depth),
                  fmt::format("f{}(x);", depth));
  };
  checkCompiles(nested(1000));
  checkRefused(nested(1100), "limit of 1023", "spirv");
  checkRefused(nested(5100), "limit of 10000 levels");
}

TEST_CASE("nested [unroll] loops stay loops where they would pass the limit") {
  checkCompiles(
      shader("", series("[unroll] for (int i{0} = 0; i{0} < 100; ++i{0})", 6) + "x = x * x + i1 + i6;"));
}

TEST_CASE("the quotient that overflows") {
  checkCompiles(shader("static const int least = -2147483647 - 1;", "x = least / -1 + least % -1;"));
}

TEST_CASE("the limits of SPIR-V") {
  checkRefused(shader("static const float table[] = {" + series("{0},", 70'000) + "};", "x = table[id];"),
               "65535 words", "spirv");
  checkRefused(shader("", "switch (id) {" + series("case {0}:", 17'000) + "data[0] = 1; }"),
               "limit of 16383 cases", "spirv");
}
