// Input past a stated limit is refused with its name, and input just within it is accepted.
#include "frontend/parse/parse.h"
#include "frontend/sema/limits.h"

#include <doctest/doctest.h>
#include <fmt/core.h>
#include <llvm/Support/thread.h>

namespace hlslc::parse {
namespace {

using namespace sema;

/// Only `allowance` bytes of the meter are left, so that a test need not take long to use them up.
std::string messagesFor(const std::string &text, uint64_t allowance = Meter::MaxBytes) {
  std::string messages;
  llvm::thread(std::optional<unsigned>(64 << 20), [&] {
    Meter meter;
    meter.spend(Meter::MaxBytes - allowance);
    lex::Source source({.meter = &meter}, "test.hlsl", text);
    ast::Context context(source.language(), &meter);
    parseTranslationUnit(source, context);
    messages = source.diagnostics().text();
  }).join();
  return messages;
}

std::string repeat(const std::string &text, unsigned count) {
  std::string result;
  while (count-- != 0)
    result += text;
  return result;
}

/// `pattern` for each number from 1 to `count`, with {0} as that number and {1} as the one before.
std::string series(const char *pattern, unsigned count) {
  std::string result;
  for (unsigned i = 1; i <= count; ++i)
    result += fmt::format(fmt::runtime(pattern), i, i - 1);
  return result;
}

std::string inFunction(const std::string &body) { return "void f(int x) {" + body + "}"; }

bool accepts(const std::string &text) { return messagesFor(text).empty(); }

bool stopsAt(uint64_t limit, const std::string &text, uint64_t allowance = Meter::MaxBytes) {
  std::string messages = messagesFor(text, allowance);
  return llvm::StringRef(messages).count("error:") == 1 &&
         llvm::StringRef(messages).contains(fmt::format("limit of {}", limit));
}

bool isTooDeep(const std::string &text) { return stopsAt(Meter::MaxDepth, text); }
bool isTooLarge(const std::string &text) { return stopsAt(Meter::MaxBytes >> 20, text, 64 << 20); }

TEST_CASE("overloads") {
  CHECK(accepts(series("void f(int a[{0}]) {{}}\n", 1024)));
  CHECK(isTooLarge(series("void f(int a[{0}]) {{}}\n", 20'000)));
  const char *used = "namespace n{0} {{ void f(int a[{0}]); }} using n{0}::f;\n";
  CHECK(accepts(series(used, 1024)));
  CHECK(isTooLarge(series(used, 5000)));
}

TEST_CASE("nesting") {
  auto nest = [](const char *open, const char *middle, const char *close, unsigned depth) {
    return repeat(open, depth) + middle + repeat(close, depth);
  };
  CHECK(accepts(inFunction("x = " + nest("(", "x", ")", 1000) + ";")));
  CHECK(accepts(inFunction(nest("{", "", "}", 1000))));
  constexpr unsigned Deep = 2 * Meter::MaxDepth;
  for (const std::string &body :
       {"x = " + nest("(", "x", ")", Deep), nest("{", "", "}", Deep), nest("if (x) ", ";", "", Deep),
        "x = " + nest("- ", "x", "", Deep), "x = " + nest("(int)", "x", "", Deep),
        nest("x = ", "x", "", Deep), "x = " + nest("x ? x : ", "x", "", Deep),
        "x = " + nest("abs(", "x", ")", Deep), "int y = " + nest("{", "x", "}", Deep),
        "int y" + repeat("[1]", Deep), "switch (x) " + nest("{", "", "}", Deep),
        nest("vector<", "int", ", 1> ", Deep)})
    CHECK(isTooDeep(inFunction(body + ";")));
  CHECK(isTooLarge(inFunction(nest("__decltype((", "int", ")0)", Deep) + ";")));
  CHECK(isTooDeep(nest("namespace n {", "", "}", Deep)));

  CHECK(isTooDeep(nest("struct {", "", "} s;", Deep)));
  CHECK(isTooDeep(nest("cbuffer b {", "", "}", Deep)));
}

TEST_CASE("chains of operators") {
  CHECK(accepts(inFunction("x = x" + repeat(" + x", 8000) + ";")));
  CHECK(isTooDeep(inFunction("x = x" + repeat(" + x", 300'000) + ";")));
  CHECK(isTooDeep(inFunction("x = 1" + repeat(", x = 1", 30'000) + ";")));
  CHECK(accepts("_Static_assert(0" + repeat(" + 1", 300'000) + " == 300000, \"\");"));
}

TEST_CASE("else if") {
  auto chain = [](unsigned arms) { return inFunction(series("if (x == {0}) x = {1}; else ", arms) + ";"); };
  CHECK(accepts(chain(40'000)));
  CHECK(accepts("int f(int x) {" + series("if (x == {0}) return {1}; else ", 40'000) + "return 0; }"));
  CHECK(isTooDeep(inFunction(repeat("if (int y = x) x = y; else ", 20'000) + ";")));
}

TEST_CASE("the size of types") {
  CHECK(accepts("static float4 table[4194304];"));
  CHECK(stopsAt(MaxTypeLeaves, "static float table[1000000000];"));
  CHECK(stopsAt(MaxTypeLeaves, "static float table[65536][65536];"));
  CHECK(stopsAt(MaxTypeLeaves, "struct S0 { int a; };" + series("struct S{0} {{ S{1} a, b; }};", 40)));
  CHECK(stopsAt(MaxEmptyMembers, "struct S0 {};" + series("struct S{0} {{ S{1} a, b; }};", 40)));
  CHECK(stopsAt(MaxTypeDepth, "struct S0 {};" + series("struct S{0} : S{1} {{}};", 1000)));
  CHECK(stopsAt(MaxTypeDepth, "typedef int T0;" + series("typedef T{1} T{0}[1];", 1000)));
}

TEST_CASE("templates") {
  std::string count = "template <int N> struct S { static const int value = S<N - 1>::value + 1; };"
                      "template <> struct S<0> { static const int value = 0; };";
  CHECK(accepts(count + "_Static_assert(S<250>::value == 250, \"\");"));
  CHECK(isTooDeep(count + "static int x = S<-1>::value;"));
  CHECK(isTooDeep("template <int N> int f() { return f<N + 1>(); } int g() { return f<0>(); }"));
  CHECK(isTooLarge("template <int64_t N> void f() { f<N * 2>(); f<N * 2 + 1>(); } void g() { f<1>(); }"));
}

TEST_CASE("much text in many instances") {
  CHECK(isTooLarge("template <int N> struct S { void f() {" + repeat("{}", 100'000) + "} };" +
                   series("static S<{0}> s{0};", 20)));
}

TEST_CASE("what each search looks through") {
  const char *partial = "template <class T> struct S<{0}, T> {{}};";
  std::string primary = "template <int N, class T> struct S;";
  CHECK(accepts(primary + series(partial, 1024)));
  CHECK(isTooLarge(primary + series(partial, 2000) + series("static S<{0}, int> s{0};", 2000)));
  const char *used = "namespace n{0} {{}} using namespace n{0};";
  CHECK(accepts(series(used, 1024)));
  CHECK(isTooLarge(series(used, 5000)));
  CHECK(accepts("namespace n { static int y; }" + inFunction(repeat("using namespace n; x = y;", 20'000))));
}

TEST_CASE("long names") {
  CHECK(isTooLarge(repeat("namespace " + repeat("n", 4000) + "{", 50) + series("static int v{0};", 1000) +
                   repeat("}", 50)));
}

TEST_CASE("default arguments that double") {
  auto doubling = [](unsigned levels) {
    return "int f0();" + series("int f{0}(int a = f{1}(), int b = f{1}());", levels);
  };
  CHECK(accepts(doubling(9)));
  CHECK(isTooLarge(doubling(40)));
}

TEST_CASE("constants that overflow or double") {
  CHECK(accepts("static const int least = -2147483647 - 1; _Static_assert(least / -1 == least, \"\");"));
  CHECK(accepts("_Static_assert((-9223372036854775807 - 1) % -1 == 0, \"\");"));
  CHECK(llvm::StringRef(messagesFor("static int table[1 / 0];")).contains("must be a constant"));
  CHECK(llvm::StringRef(messagesFor("static const int2 v = v + 1; static int table[v.x];"))
            .contains("must be a constant"));
  CHECK(accepts("static const int2 v0 = 1;" + series("static const int2 v{0} = v{1} + v{1};", 40) +
                "_Static_assert(v30.x == 1 << 30 && v40.y == 0, \"\");"));
}

} // namespace
} // namespace hlslc::parse
