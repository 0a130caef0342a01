// Diagnostics, and the flags, includers and unsaved files that they depend on.
#include "driver/lsp/test_editor.h"

namespace hlslc::lsp {
namespace {

constexpr const char *NeedsFlag = "[numthreads(SIZE, 1, 1)] void start() {}\n";

TEST_CASE("diagnostics follow the text, at UTF-16 positions") {
  Editor editor;
  editor.open("a.hlsl", "float f(float width) {\r\n  /* é😀 */ return widht;\r\n}");
  REQUIRE(editor.diagnostics["a.hlsl"].size() == 1);
  json::Value problem = editor.diagnostics["a.hlsl"][0];
  CHECK(numberAt(problem, "severity") == 1);
  CHECK(numberAt(problem, "range.start.line") == 1);
  CHECK(numberAt(problem, "range.start.character") == 19);
  CHECK(numberAt(problem, "range.end.character") == 24);

  json::Array fixes = itemsOf(editor.request("textDocument/codeAction",
                                             editor.about(json::Object{{"range", get(problem, "range")}})));
  REQUIRE(fixes.size() == 1);
  json::Value change = json::Object{{"range", get(problem, "range")}, {"text", "width"}};
  editor.apply(get(fixes[0], "edit"));
  CHECK(has(editor.texts["a.hlsl"], "*/ return width;"));
  editor.notify("textDocument/didChange",
                editor.about(json::Object{{"contentChanges", json::Array{change}}}));
  CHECK(editor.problems() == "");
}

TEST_CASE("a forgotten semicolon, parenthesis or brace has a quick fix") {
  for (auto [broken, mended] :
       {std::pair{"void f() {\n  int a = 1\n}\n", "void f() {\n  int a = 1;\n}\n"},
        {"void f() {\n  int a = abs(1;\n}\n", "void f() {\n  int a = abs(1);\n}\n"},
        {"void f() {\n  int a;\nvoid g() {}\n", "void f() {\n  int a;\n}\nvoid g() {}\n"}}) {
    Editor editor;
    editor.open("a.hlsl", broken);
    REQUIRE(editor.diagnostics["a.hlsl"].size() == 1);
    json::Object params{{"range", get(editor.diagnostics["a.hlsl"][0], "range")}};
    json::Array fixes = itemsOf(editor.request("textDocument/codeAction", editor.about(params)));
    REQUIRE(fixes.size() == 1);
    editor.apply(get(fixes[0], "edit"));
    CHECK(editor.texts["a.hlsl"] == mended);
  }
}

TEST_CASE("the target's errors, for each command of the shader") {
  std::string shader =
      "RWBuffer<uint> b;\n[numthreads(1, 1, 1)] void main() {\n  b[0] = WaveMatch(b[1]).x;\n}\n";
  SUBCASE("at once for a small one") {}
  SUBCASE("after a pause for a large one") {
    shader += "static const int padding[] = {" + llvm::join(Strings(6000, "0"), ",") + "};";
  }
  Editor editor(
      {{"a.hlsl", shader}, {"all.batch", "-T cs_6_5 a.hlsl -Fo a.dxil\n-T cs_6_0 a.hlsl -Fo old.dxil\n"}});
  editor.open("a.hlsl");
  CHECK(StringRef(editor.problems()).starts_with("3: "));
  CHECK(has(editor.problems(), "(with -T cs_6_0)"));
  CHECK(!llvm::sys::fs::exists(editor.folder + "/a.dxil"));
}

TEST_CASE("each permutation of a batch line is checked") {
  Editor editor(
      {{"a.hlsl", "float main() : SV_Target {\n#if QUALITY == 2\n  return absent;\n#endif\n  return 1;\n}\n"},
       {"all.batch", "-T ps_6_0 a.hlsl -D QUALITY={1,2}\n"}});
  editor.open("a.hlsl");
  CHECK(StringRef(editor.problems()).starts_with("3: "));
}

TEST_CASE("flags come from the project") {
  std::map<std::string, std::string> files{{"src/a.hlsl", std::string("#include <size.h>\n") + NeedsFlag},
                                           {"inc/size.h", "#define SIZE WIDTH\n"}};
  Settings settings;
  SUBCASE("a batch file that is found") {
    files["x.batch"] = "-T cs_6_0 -E start -I inc -D WIDTH=4 -Wno-conversion src/a.hlsl";
  }
  SUBCASE("one that is named, with flags for every line, and a response file") {
    files["lists/jobs.txt"] = "@common.rsp src/a.hlsl";
    files["common.rsp"] = "-T cs_6_0 -E start -I inc";
    settings = {.projectFiles = {"lists/jobs.txt"}, .flags = {"-DWIDTH=4"}};
  }
  SUBCASE("a compilation database, with C++ in it") {
    files["build/compile_commands.json"] = R"([
      {"directory": ".", "file": "x.cpp", "command": "c++ -I dxc -c x.cpp -std=c++20"},
      {"directory": ".", "file": "../src/a.hlsl",
       "command": "cd .. && /bin/dxc -T cs_6_0 -E start -Iinc \"-DWIDTH=2 + 2\" src/a.hlsl -Fo a && touch done"}])";
  }
  SUBCASE("one with arguments, whose plugin is not loaded") {
    files["compile_commands.json"] = R"([{"directory": "src", "file": "a.hlsl", "arguments":
      ["hlslc", "-load-plugin", "no.so", "-T", "cs_6_0", "-E", "start", "-I", "../inc", "-DWIDTH=1", "a.hlsl"]}])";
  }
  Editor editor(files, settings);
  editor.open("src/a.hlsl");
  CHECK(editor.problems() == "");
  CHECK(!editor.notices.get("window/showMessage"));
  // A new shader borrows them.
  editor.open("src/new.hlsl", "#include <size.h>\nstatic int width = SIZE;");
  CHECK(editor.problems() == "");
}

TEST_CASE("a project file is read again when it changes, and its faults are shown") {
  Editor editor({{"a.hlsl", NeedsFlag}, {"x.batch", "-T cs_6_0 -E start a.hlsl\n-nonsense b.hlsl\n"}});
  CHECK(has(textAt(*editor.notices.get("window/showMessage"), "message"), "x.batch:2: unknown flag"));
  editor.open("a.hlsl");
  CHECK(has(editor.problems(), "SIZE"));
  editor.save("x.batch", "-T cs_6_0 -E start -DSIZE=1 a.hlsl");
  editor.notify("workspace/didChangeWatchedFiles", {});
  CHECK(editor.problems() == "");
}

TEST_CASE("a header is checked as its includer sees it") {
  std::map<std::string, std::string> files{
      {"lib/light.hlsli", "#ifdef FOG\nReal fog() { return density; }\n#else\n#error no fog\n#endif\n"},
      {"lib/all.hlsli", "#include \"Light.hlsli\"\n"},
      {"a.hlsl", "#if 0\n#include \"lib/light.hlsli\"\n#endif\n"},
      {"b.hlsl",
       "#define FOG\ntypedef float Real;\nReal density;\n#include \"lib/all.hlsli\"\nint own = wrong;\n"}};
  SUBCASE("by the project's commands") { files["x.batch"] = "-T lib_6_3 a.hlsl\n-T lib_6_3 b.hlsl"; }
  SUBCASE("with no project") {}
  SUBCASE("through a macro") { files["lib/all.hlsli"] = "#define LIGHT \"light.hlsli\"\n#include LIGHT\n"; }
  Editor editor(files);
  editor.open("lib/light.hlsli");
  CHECK(editor.problems() == "");
  CHECK(editor.places("definition", "^density") == "b.hlsl:3");
}

TEST_CASE("unsaved files count, until they are closed") {
  Editor editor({{"a.hlsl", "// first\n#include \"h.hlsli\"\nfloat f() { return g(); }\n"},
                 {"h.hlsli", "float g() { return 1; }\n"}});
  editor.open("a.hlsl");
  editor.open("h.hlsli");
  editor.replaceText("float renamed() { return 1; }\n");
  CHECK(StringRef(editor.problems("a.hlsl")).starts_with("3: undeclared"));
  editor.replaceText("\nfloat g() { return none; }\n");
  CHECK(StringRef(editor.problems()).starts_with("2: undeclared"));
  CHECK(StringRef(editor.problems("a.hlsl")).starts_with("2: in h.hlsli:2: undeclared"));
  editor.notify("textDocument/didClose", editor.about());
  CHECK(editor.problems("a.hlsl") == "");
  CHECK(editor.problems("h.hlsli") == "");
}

TEST_CASE("a missing include stops nothing, and is found once it exists") {
  Editor editor;
  editor.open("a.hlsl",
              "#include \"later.h\"\nstruct S { int größe; };\nint f(S s) { return s.größe + oops; }\n");
  CHECK(editor.diagnostics["a.hlsl"].size() == 2);
  CHECK(editor.hover("s.grö^ße").starts_with("int S::größe"));
  editor.open("later.h", "#define oops 1");
  CHECK(editor.problems("a.hlsl") == "");
}

TEST_CASE("text that is not UTF-8, or has a byte order mark") {
  Editor editor(
      {{"latin.h", "/* \xE9\xE9 */ int old(); // caf\xE9\n"}, {"marked.h", "\xEF\xBB\xBFint marked();"}});
  editor.open("a.hlsl", "\xEF\xBB\xBFint first();\n#include \"latin.h\"\n#include \"marked.h\"\nint f() { "
                        "return old() + marked() + first(); }");
  auto column = [&](StringRef place) {
    return numberAt(itemsOf(editor.ask("definition", place)).front(), "range.start.character");
  };
  CHECK(column("^old") == 13);
  CHECK(column("^marked()") == 4);
  CHECK(column("+ ^first") == 5);
  CHECK(has(editor.hover("^old"), "caf"));
}

TEST_CASE("frames and URIs") {
  FrameReader reader;
  Strings bodies;
  for (char byte : "junk\r\n\r\ncontent-length: 2\r\nContent-Type: x\r\n\r\n{}" + frame("é")) {
    reader.add({&byte, 1});
    if (std::optional<std::string> body = reader.next())
      bodies.push_back(*body);
  }
  CHECK(bodies == Strings{"{}", "\"é\""});
  CHECK(uriOfPath("/a b/é#.hlsl") == "file:///a%20b/%C3%A9%23.hlsl");
  CHECK(pathOfUri("file://localhost/a%20b/%c3%a9%23") == "/a b/é#");
  CHECK(!pathOfUri("untitled:1"));
}

} // namespace
} // namespace hlslc::lsp
