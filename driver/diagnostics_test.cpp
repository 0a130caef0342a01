// Messages as tools and terminals get them.
#include "driver/compile.h"
#include "driver/options/command_files.h"
#include "frontend/lex/files.h"
#include "frontend/lex/warning_table.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>

#include <doctest/doctest.h>
#include <llvm/ADT/StringExtras.h>

using namespace hlslc;
using namespace hlslc::driver;
using llvm::StringRef;

namespace {

Result run(StringRef text, StringRef flags = "-fsyntax-only", lex::FileProvider *files = nullptr) {
  return compile({.arguments = splitCommandLine(flags).value_or(std::vector<std::string>()),
                  .source = text,
                  .files = files});
}

std::string inFunction(StringRef body) {
  return "struct Lamp { float power; };\nTexture2D image;\n#define TWICE(x) (x + x)\n"
         "void f(float4 v, uint n, Lamp lamp) {\n" +
         body.str() + "\n}\n";
}

/// The text that the one message is about.
std::string underlined(StringRef body) {
  std::string text = inFunction(body);
  Result result = run(text);
  REQUIRE_MESSAGE(result.diagnostics.size() == 1, result.messages);
  const lex::Span &span = result.diagnostics.front().span;
  return text.substr(span.begin, span.end - span.begin);
}

/// The text after a fix of its one message, which must then have none.
std::string mended(std::string text, StringRef flags = "-fsyntax-only", size_t choice = 0) {
  Result result = run(text, flags);
  REQUIRE_MESSAGE(result.diagnostics.size() == 1, result.messages);
  REQUIRE_MESSAGE(result.diagnostics.front().fixes.size() > choice, result.messages);
  for (const lex::Edit &edit : llvm::reverse(result.diagnostics.front().fixes[choice].edits))
    text.replace(edit.span.begin, edit.span.end - edit.span.begin, edit.text);
  CHECK(run(text, flags).messages == "");
  return text;
}

/// The part of a log at a path such as "runs/0/results".
std::string partOf(StringRef log, StringRef path) {
  llvm::json::Value root = llvm::cantFail(llvm::json::parse(log));
  const llvm::json::Value *part = &root;
  for (StringRef step : llvm::split(path, '/')) {
    size_t index = 0;
    const llvm::json::Array *array = part->getAsArray();
    part = step.getAsInteger(10, index) ? part->getAsObject()->get(step)
           : index < array->size()      ? &(*array)[index]
                                        : nullptr;
    REQUIRE_MESSAGE(part, log.str());
  }
  return llvm::formatv("{0}", *part);
}

} // namespace

TEST_CASE("a range covers its expression, with the brackets that belong to it") {
  CHECK(underlined("float3 a = (v + 1) * abs(v.wzyx);") == "(v + 1) * abs(v.wzyx)");
  CHECK(underlined("float3 a = image.Load(int3(n, /* ) */ n, 0));") == "image.Load(int3(n, /* ) */ n, 0))");
  CHECK(underlined("if (v * -v[n]) {}") == "v * -v[n]");
  CHECK(underlined("if (v +\n    v) {}") == "v +\n    v");
  CHECK(underlined("if (v * TWICE(v)) {}") == "v * TWICE(v)");
  CHECK(underlined("n = lamp.weight;") == "weight");
}

TEST_CASE("an underline keeps its place after tabs and text outside ASCII") {
  Result result = run("void f(float2 v) {\n\t/* \xC3\xA9\xF0\x9F\x99\x82 */ if (v + v) {}\n}");
  REQUIRE(result.diagnostics.size() == 1);
  const lex::Diagnostic &error = result.diagnostics.front();
  CHECK(error.underline == "                 ~~^~~");
  CHECK(error.column == 21);
  CHECK(error.span.column == 16);
  CHECK(error.span.endColumn == 21);
}

TEST_CASE("a fix makes its message go") {
  auto check = [](StringRef before, StringRef after, size_t choice = 0) {
    CHECK(mended(inFunction(before), "-fsyntax-only", choice) == inFunction(after));
  };
  check("n = lamp.pwoer;", "n = lamp.power;");
  check("n = lapm.power;", "n = lamp.power;");
  check("Lmap other;", "Lamp other;");
  check("flaot3 other;", "float3 other;");
  check("v = normalise(v);", "v = normalize(v);");
  check("v = image.Laod(0);", "v = image.Load(0);");
  check("[unrol] for (;;) {}", "[unroll] for (;;) {}");
  check("if (n = 1) {}", "if (n == 1) {}");
  check("n == 1;", "n = 1;");
  check("if (n);{}", "if (n){}");
  check("if (n & 3 == 1) {}", "if ((n & 3) == 1) {}");
  check("if (n & 3 == 1) {}", "if (n & (3 == 1)) {}", 1);
  check("n = n + 1 << 2;", "n = n + (1 << 2);");
  check("float a; v *= a;", "float a = 0; v *= a;");
  check("Lamp a; v *= a.power;", "Lamp a = (Lamp)0; v *= a.power;");
  CHECK(mended("float main() : SV_Tagret1 { return 0; }", "-fsyntax-only -T ps_6_0") ==
        "float main() : SV_Target1 { return 0; }");
  CHECK(mended("float main() : SVTarget { return 0; }", "-fsyntax-only -T ps_6_0") ==
        "float main() : SV_Target { return 0; }");
}

TEST_CASE("no fix edits a macro's use for a mistake in its body") {
  Result result = run("#define GAIN volumn\nfloat f(float volume) { return GAIN; }");
  REQUIRE(result.diagnostics.size() == 1);
  CHECK(result.diagnostics.front().name == "unknown-name");
  CHECK(result.diagnostics.front().fixes.empty());
}

TEST_CASE("a SARIF log has each message's rule, place, notes and fixes") {
  lex::MemoryFiles files;
  files.add("my dir/\xC3\xA9.h", "#line 90 \"elsewhere\"\nfloat f() { float a; return a; }\n");
  Result result = run("#include \"my dir/\xC3\xA9.h\"\nfloat main() : SV_Target { return f(); }",
                      "-T ps_6_0 -fdiagnostics-format=sarif -Fe log.sarif -Fo x", &files);
  CHECK(result.succeeded);
  CHECK(result.find(OutputKind::Messages)->bytes == result.messages);
  auto part = [&](const char *path) {
    return partOf(result.messages, std::string("runs/0/results/0/") + path);
  };
  CHECK(part("ruleId") == R"("uninitialized")");
  CHECK(part("level") == R"("warning")");
  CHECK(part("locations/0/physicalLocation") ==
        R"({"artifactLocation":{"uri":"my%20dir/%C3%A9.h"},)"
        R"("region":{"endColumn":30,"endLine":2,"startColumn":29,"startLine":2}})");
  CHECK(part("relatedLocations/0/message/text") == R"("'a' is declared here")");
  CHECK(part("fixes/0/artifactChanges/0/replacements/0/insertedContent/text") == R"(" = 0")");
}

TEST_CASE("every run gives a SARIF log") {
  CHECK(partOf(run("", "-fsyntax-only -fdiagnostics-format=sarif").messages, "runs/0/results") == "[]");
  CHECK(partOf(run("", "-no-such-flag\xFF -fdiagnostics-format=sarif").messages, "runs/0/results/0/ruleId") ==
        R"("command-line")");
}

TEST_CASE("colour goes to the terminal, and never to a file") {
  auto hasColor = [](StringRef text) { return text.contains("\x1b["); };
  auto onTerminal = [](const char *flag) {
    return compile({.arguments = {"-fsyntax-only", flag}, .source = "wrong", .prefersColor = true}).messages;
  };
  CHECK(!hasColor(run("wrong").messages));
  CHECK(hasColor(onTerminal("-nologo")));
  CHECK(!hasColor(onTerminal("-fno-diagnostics-color")));
  Result forced = run("wrong", "-fsyntax-only -fdiagnostics-color -Fe log");
  CHECK(hasColor(forced.messages));
  CHECK(!hasColor(forced.find(OutputKind::Messages)->bytes));
}

TEST_CASE("-fsyntax-only writes nothing, and needs an entry point only if one is named") {
  StringRef header = "float f() { return 1; }";
  for (StringRef flags :
       {"-fsyntax-only", "-fsyntax-only -T ps_6_0 -Fo x", "-Fo x -fsyntax-only -T lib_6_3"}) {
    Result result = run(header, flags);
    CHECK_MESSAGE(result.succeeded, result.messages);
    CHECK(result.outputs.empty());
  }
  CHECK(!run(header, "-fsyntax-only -T ps_6_0 -E absent").succeeded);
}

TEST_CASE("a -W name earns a warning unless hlslc or DXC has it") {
  CHECK(run("", "-fsyntax-only -Wno-unused-variable -Wvla -Werror=dxc-difference -Wextra -Werror").messages ==
        "");
  Result result = run("", "-fsyntax-only -WX -Wno-error=unintialized");
  CHECK(result.succeeded);
  CHECK(StringRef(result.messages).contains("did you mean 'uninitialized'? [-Wunknown-warning-option]"));
  CHECK(run("", "-fsyntax-only -Wnothing -Wno-unknown-warning-option").messages == "");
}

TEST_CASE("flow warnings skip the functions of an include that nothing reaches") {
  lex::MemoryFiles files;
  files.add("unused.h", "float f() { float a; return a; }");
  CHECK(run("#include \"unused.h\"", "-fsyntax-only", &files).diagnostics.empty());
  CHECK(run("#include \"unused.h\"", "-fsyntax-only -Wall", &files).diagnostics.size() == 1);
}

TEST_CASE("the manual lists the table of warnings") {
  std::string table;
  for (const lex::WarningInfo &warning : lex::warningTable())
    table += llvm::formatv("| `{0}` | {1} | {2} | {3} |\n", warning.name,
                           warning.group.empty() ? "" : "`" + warning.group.str() + "`",
                           warning.inDxc == lex::InDxc::Always  ? "yes"
                           : warning.inDxc == lex::InDxc::Never ? "no"
                                                                : "in part",
                           warning.summary);
  auto page = llvm::MemoryBuffer::getFile(HLSLC_DOCS "/diagnostics.md");
  REQUIRE(page);
  CHECK_MESSAGE((*page)->getBuffer().contains("|---|\n" + table + "\n"), "it should hold:\n", table);
}
