// One slip of syntax gives one message, and a mistake after it is still found.
#include "frontend/parse/parse.h"

#include <doctest/doctest.h>
#include <llvm/ADT/StringExtras.h>

namespace hlslc::parse {
namespace {

constexpr llvm::StringLiteral Program = R"(struct Light {
  float3 color;
  float range;
  float power(float scale) {
    return abs(range * scale);
  }
};
enum Mode { Fast, Slow };
static const int Steps[] = {1, 2, 3};
cbuffer Frame : register(b0) {
  Light sun;
};
template <typename T> T twice(T value) {
  return value + value;
}
float mix(float a, float b) {
  return a + b;
}
float shade(int count) {
  float3 sum = sun.color;
  for (int i = 0; i < count; ++i) {
    if (i == Slow) {
      sum += mix(sun.power(1), Steps[i]);
    }
    sum *= twice<float>(sun.range);
  }
  float3 result = sum;
  return result.x;
}
float last() {
  return shade(2) + planted;
}
)";

/// The line of each message.
std::string linesOfMessages(llvm::StringRef from, llvm::StringRef to) {
  REQUIRE(Program.contains(from));
  auto [before, after] = Program.split(from);
  lex::Source source({}, "test.hlsl", (before + to + after).str());
  ast::Context context(source.language());
  parseTranslationUnit(source, context);
  std::vector<std::string> lines;
  for (const lex::Diagnostic &diagnostic : source.diagnostics().all())
    lines.push_back(llvm::StringRef(diagnostic.text).contains("planted") ? "planted"
                                                                         : std::to_string(diagnostic.line));
  return llvm::join(lines, " ");
}

TEST_CASE("one slip, one message") {
  struct Slip {
    const char *from, *to;
    unsigned line;
  };
  for (const Slip &slip : {
           Slip{"float3 color;", "float3 color", 2},
           {"float3 color;", "float3 color : COLOR", 2},
           {"\n  Light sun;\n};", " Light sun;", 10},
           {"sun.power(1)", "sunpower 1)", 23},
           {"float range;", "float extra range;", 3},
           {"range * scale);", "range * scale;", 5},
           {"  }\n};", "};", 4},
           {"  }\n};", "  }\n}", 7},
           {"  }\n};", "  }\n", 1},
           {"struct Light {", "struct Light", 1},
           {"Fast, Slow", "Fast Slow", 8},
           {"2, 3};", "2, 3;", 9},
           {"2, 3};", "2 3};", 9},
           {"register(b0)", "register(b0", 10},
           {"(T value)", "(T value value)", 13},
           {"float a, float b", "float a float b", 16},
           {"float a, float b", "float a; float b", 16},
           {"float b) {", "float b {", 16},
           {"float b) {", "float b)", 16},
           {"a + b;\n}", "a + b;\n", 16},
           {"sun.color;", "sun.", 21},
           {"float3 sum =", "float3 total sum =", 20},
           {"i < count;", "i < ;", 21},
           {"i < count;", "i < count", 21},
           {"++i) {", "++i)", 21},
           {"Slow) {", "Slow {", 22},
           {"Steps[i]);", "Steps[i);", 23},
           {"(1), Steps", "(1); Steps", 23},
           {"[i]);\n    }", "[i]);\n", 22},
           {"[i]);\n    }", "[i]);\n      }\n    }", 24},
           {"  float3 result", "  float3\n  float3 result", 28},
       }) {
    CAPTURE(std::string(slip.to));
    CHECK(linesOfMessages(slip.from, slip.to) == std::to_string(slip.line) + " planted");
  }
}

TEST_CASE("a misspelt keyword gives one message, whose fix mends it") {
  constexpr llvm::StringLiteral Right = R"(
namespace fog { float depth() { return 1; } }
struct Light { nointerpolation float power : POWER; };
typedef float Amount;
static const Amount Limit = 4;
groupshared float Total;
cbuffer Frame : register(b0) { Light sun : packoffset(c0); };
template <typename T> T twice(T value) { return value + value; }
void raise(inout float value) { value += Limit; }
float shade(int count) {
  float sum = sun.power + fog::depth();
  for (int i = 0; i < count; ++i) { raise(sum); continue; }
  while (sum < 1) { sum = twice(sum); }
  switch (count) { case 1: Total = 2; break; default: discard; }
  if (count == true) { sum = 0; } else { sum += Total; }
  return sum;
})";
  for (llvm::StringRef keyword : {"namespace", "struct",     "nointerpolation", "typedef",
                                  "static",    "const",      "groupshared",     "cbuffer",
                                  "register",  "packoffset", "template",        "inout",
                                  "for",       "continue",   "while",           "switch",
                                  "case",      "break",      "default",         "discard",
                                  "true",      "else",       "return"}) {
    std::string text = Right.str();
    const size_t at = text.rfind(keyword);
    std::swap(text[at + 1], text[at + 2]);
    lex::Source source({}, "test.hlsl", text);
    ast::Context context(source.language());
    parseTranslationUnit(source, context);
    const std::vector<lex::Diagnostic> &given = source.diagnostics().all();
    INFO(lex::render(given, {}));
    CHECK_MESSAGE(given.size() == 1, keyword.str());
    const lex::Edit &edit = given.at(0).fixes.at(0).edits.at(0);
    CHECK(text.replace(edit.span.begin, edit.span.end - edit.span.begin, edit.text) == Right.str());
  }
}

TEST_CASE("the body after a broken header is checked") {
  CHECK(linesOfMessages("Slow) {\n      sum", "Slow +) {\n      wrong") == "22 23 planted");
  CHECK(linesOfMessages("float b) {\n  return a", "float b c) {\n  return wrong") == "16 17 planted");
}

} // namespace
} // namespace hlslc::parse
