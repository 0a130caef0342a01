#include "frontend/lex/source.h"

#include "frontend/lex/files.h"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <random>

using namespace hlslc::lex;

namespace {

std::string joined(llvm::ArrayRef<Token> tokens) {
  std::string text;
  for (const Token &token : tokens.drop_back())
    text += (text.empty() ? "" : " ") + token.text().str();
  return text;
}

/// The tokens with spaces between them, or the messages if there are any.
std::string lexed(llvm::StringRef text, SourceOptions options = {}) {
  Source source(std::move(options), "dir/main.hlsl", text);
  std::string tokens = joined(source.tokenize());
  return source.diagnostics().text().empty() ? tokens : source.diagnostics().text();
}

std::string repeated(llvm::StringRef text, unsigned count) {
  std::string result;
  while (count--)
    result += text;
  return result;
}

bool mentions(llvm::StringRef text, llvm::StringRef part) { return text.contains(part); }

} // namespace

TEST_CASE("numbers end where DXC ends them") {
  CHECK(lexed("1.0.xxx 2.rr 1.#INF 1e+3f 0x1F") == "1.0 . xxx 2 . rr 1.#INF 1e+3f 0x1F");
}

TEST_CASE("infinity is one token in a macro too, and stays as it is in a string") {
  CHECK(lexed("#define F(x) x * 1.#INFf\nF(\"1.#INF\")") == "\"1.#INF\" * 1.#INFf");
}

TEST_CASE("a large file, whose tokens are looked up by the piece, is read as a small one is") {
  llvm::SmallVector<llvm::StringRef> pieces;
  llvm::StringRef(
      "a`x`r`e`E`p`L`f`_`$`if`M`a_name_of_16_byt`0`1`0x`1e`.`.`..`+`-`*`/`%`^`&`|`<`>`=`!`:`?`~`;`,`"
      "(`)`[`]`{`}`@` ` ` `\t`\f`\n`\r\n`\\\n`\\ \n`\\u00e9`\xC3\xA9`\xC2\xA0`\x01`1.#INF`a#`// c\n`"
      "/* c */`\"s\"`'c'`\n#define a n\n`\n#undef a\n`\n#define a_name_of_16_byt\n")
      .split(pieces, '`');
  auto describe = [](const std::string &text) {
    Source source({}, "main.hlsl", text);
    std::string all;
    for (const Token &token : source.tokenize()) {
      const Position place = source.position(token.loc);
      all += fmt::format("{}:{} {} {} {} {}\n", place.line, place.column, int(token.kind),
                         bool(token.followsSpace), bool(token.startsLine), token.text().str());
    }
    return all + source.diagnostics().text();
  };
  std::mt19937 random(2);
  for (int round = 0; round < 400; ++round) {
    // Few kinds in each text, so that a piece comes again in other company.
    std::vector<llvm::StringRef> chosen{" "};
    while (chosen.size() < 9)
      chosen.push_back(pieces[random() % std::size(pieces)]);
    std::string text = "\n#define M m\n";
    for (int i = 0; i < 1200; ++i)
      text += chosen[random() % chosen.size()];
    INFO("round ", round);
    REQUIRE(describe(std::string(20'000, ' ') + text) == describe(text));
  }
}

TEST_CASE("a backslash that ends a line changes no token, wherever it stands") {
  const llvm::StringRef pieces[] = {
      "a",  "x",  "r",    "e",  "p",  "L",      "_",      "$",        "if",         "M",       "0",
      "1",  ".",  "+",    "-",  "*",  "/ ",     "%",      "^",        "&",          "|",       "<",
      ">",  "=",  "!",    ":",  "?",  "~",      ";",      ",",        "[",          "]",       " ",
      "\t", "\n", "\r\n", "0x", "..", "1.#INF", "// c\n", " /* c */", " \"s\\\"\"", "\xC3\xA9"};
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    std::string plain = "#define M m\nfirst ", spliced;
    for (int i = 0; i < 200; ++i)
      plain += pieces[random() % std::size(pieces)];
    for (char c : plain)
      spliced +=
          (llvm::isASCII(c) && c != '\n' && random() % 4 == 0 ? random() % 2 ? "\\\n" : "\\\r\n" : "") +
          std::string(1, c);
    const SourceOptions quiet{.warnings = {.silent = true}};
    CHECK_MESSAGE(lexed(plain, quiet) == lexed(spliced, quiet), spliced);
  }
}

TEST_CASE("a macro is not expanded within itself, even later") {
  CHECK(lexed("#define A B + A\n#define B A * B\nA; B") == "A * B + A ; B + A * B");
  CHECK(lexed("#define SAME(x) x\n#define LOOP 1 LOOP\nSAME(SAME(LOOP))") == "1 LOOP");
  CHECK(lexed("#define F(x) x G\n#define G(x) x F\nF(1)(2)(3)") == "1 2 3 G");
  CHECK(lexed("#define OPEN F(\n#define F(x) [x]\nOPEN 1) F + F\n\n(2)") == "[ 1 ] F + [ 2 ]");
  CHECK(lexed("#define SAME(x) x\n#define JOIN(a, b) a##b\n#define M SAME(M) JOIN(M,) SAME(M\nM)") ==
        "M M M");
  // An argument that is not used is not expanded.
  CHECK(lexed("#define SECOND(a, b) b\nSECOND(__COUNTER__, __COUNTER__) __COUNTER__") == "0 1");
}

TEST_CASE("# and ## take arguments as they are written") {
  const std::string macros = "#define N 2\n#define S(x) #x\n#define T(x) S(x)\n#define J(a, b, c) a##b##c\n";
  CHECK(lexed(macros + "S(N) T(N) S( a  +/**/\"\\n\"\n'\"' ) S()") == R"("N" "2" "a + \"\\n\" '\"'" "")");
  CHECK(lexed(macros + "J(u, N, 4) J(,,) J(,N,) J(<,,<=) J(a b, c d, e) J(1, e, +)") ==
        "uN4 2 <<= a bc de 1e+");
  CHECK(lexed(macros + "J(u, N, 4) S(N)", {.expandsPastedArguments = true}) == "u24 \"N\"");
  CHECK(mentions(lexed(macros + "J(a, +, )"), "'##' makes 'a+', which is not one token"));
}

TEST_CASE("macros with any number of arguments") {
  const std::string macros =
      "#define V(a, ...) f(a, ##__VA_ARGS__)\n#define O(...) 0 __VA_OPT__(, __VA_ARGS__)\n"
      "#define R(rest...) #rest\n#define NONE\n";
  CHECK(lexed(macros + "V(1) V(1, 2, (3, 4))") == "f ( 1 ) f ( 1 , 2 , ( 3 , 4 ) )");
  CHECK(lexed(macros + "V(1,) V(1, NONE) V()") == "f ( 1 , ) f ( 1 , ) f ( )");
  CHECK(lexed("#define ONLY(...) g(0, ##__VA_ARGS__)\nONLY() ONLY(,)") == "g ( 0 ) g ( 0 , , )");
  CHECK(lexed(macros + "#define CALLS V(1) V(1,) V((2,), 3, 4)\nCALLS") ==
        "f ( 1 ) f ( 1 , ) f ( ( 2 , ) , 3 , 4 )");
  CHECK(lexed(macros + "O() O(NONE) O(1) R(a, b)") == "0 0 0 , 1 \"a, b\"");
}

TEST_CASE("conditions compute as C's do, in 64 bits") {
  for (const std::string condition :
       {"-1 < 0 && -1 > 0u", "1 << 40 > 1 << 39", "-8 >> 1 == -4", "-7 / 2 == -3 && -7 % 2 == -1",
        "(1 ? -1 : 0u) > 0", "0 && 1 / 0 || 1", "1 ? 1 : 1 / 0", "010 + 0x10 + 0b10 + 1ull == 27",
        "'a' == 97", "true && !false && !absent", "1 + 2 * 3 == 7 & 1", "0 ? 0 : 1 ? 1 : 0",
        "defined D && !defined(E) && ASKS", "0xFFFFFFFFFFFFFFFF > 0", "(-9223372036854775807 - 1) / -1 < 0"})
    CHECK_MESSAGE(
        lexed("#define D\n#define ASKS defined(D)\n#if " + condition + "\nyes\n#else\nno\n#endif") == "yes",
        condition);
}

TEST_CASE("text that is left out may be anything, but its comments and conditionals count") {
  CHECK(lexed("#if 0\ndon't @ \xFF\n#bad\n#if 1/0\n#else\n#endif\n/*\n#endif\n*/ \"/*\"\n#elif 1\na\n#elif "
              "1/0\n#else\nb\n#endif") == "a");
  CHECK(lexed("#define F(x) x\nF(a\n#ifdef F\nb\n#else\nc\n#endif\n)") == "a b");
}

TEST_CASE("built-in macros follow #line, and _Pragma is a pragma") {
  CHECK(lexed("#define L __LINE__\n#line 40 \"a\\\\b.h\"\nL __FILE__\n# 7\n__LINE__") == "40 \"a\\\\b.h\" 7");
  Source source({}, "a.hlsl", "#define PACK(x) _Pragma(#x)\na PACK(pack_matrix(row_major)) b");
  CHECK(joined(source.tokenize()) == "a b");
  CHECK(source.tokenize()[1].packMatrix == PackMatrix::RowMajor);
}

TEST_CASE("each mistake in a directive has one message, at its place") {
  const std::pair<const char *, const char *> mistakes[] = {
      {"#if 1", "1:2: error: this conditional has no #endif"},
      {"#endif", "1:2: error: this #endif has no #if"},
      {"#if 0\n#else\n#elif 1\n#endif", "3:2: error: this #elif follows an #else"},
      {"#if 1 +\n#endif", "1:8: error: expected an integer"},
      {"#if (1\n#endif", "1:7: error: expected ')'"},
      {"#if 1 2\n#endif", "1:7: error: expected an operator"},
      {"#if 1.5\n#endif", "1:5: error: a condition takes only integers"},
      {"#if F(1)\n#endif", "1:5: error: 'F' is given arguments"},
      {"#if 1 % 0\n#endif", "1:7: error: the condition divides by zero"},
      {"#ifdef\n#endif", "1:7: error: expected a macro's name"},
      {"#define F(a, a)", "1:14: error: the macro has another parameter"},
      {"#define F(a) #b", "1:14: error: in a macro with parameters, '#'"},
      {"#define F a ##", "1:13: error: '##' needs a token on each side"},
      {"#define F(a)\nF(1, 2)", "2:1: error: the macro 'F' takes 1 argument, and is given 2"},
      {"#define F(a)\nF(1", "2:1: error: the arguments of the macro 'F' never end"},
      {"#define A 1\n#define A 2", "2:9: warning: the macro 'A' has another definition"},
      {"#include a.h", "1:10: error: expected #include"},
      {"#line x", "1:7: error: expected the number of the next line"},
      {"#inclde <a>", "1:2: error: there is no directive '#inclde'; did you mean 'include'?"},
      {"#error don't  go", "1:2: error: don't  go"},
      {"a /* b", "1:3: error: this comment is never closed"},
      {"a \xE2\x80\x93 b", "1:3: error: the character U+2013"},
      {"a\xC2\xA0 b", "1:2: warning: U+00A0 is read as a space"},
  };
  for (auto [text, message] : mistakes) {
    Source source({}, "a.hlsl", text);
    std::ignore = source.tokenize();
    CHECK_MESSAGE(mentions(source.diagnostics().text(), message), source.diagnostics().text());
    CHECK_MESSAGE(source.diagnostics().all().size() == 1, source.diagnostics().text());
  }
}

TEST_CASE("code outside an include guard is read each time") {
  MemoryFiles files;
  files.add("dir/a.h", "#ifndef A\n#define A\nin side // c\n#endif\nafter wards\n");
  files.add("dir/b.h", "be fore\n  #ifndef B\n#define B\n#endif\n");
  CHECK(lexed("#include <a.h>\n#include <a.h>\n#include <b.h>\n#include <b.h>\nx # y", {.files = &files}) ==
        "in side after wards after wards be fore be fore x # y");
}

TEST_CASE("words know their kind, and tokens the matrix packing") {
  Source source({}, "a.hlsl", "sample goto\n#pragma pack_matrix(row_major)\nfloat4");
  llvm::ArrayRef<Token> tokens = source.tokenize();
  CHECK(tokens[0].is(Tok::KwSample));
  CHECK(tokens[1].is(Tok::Reserved));
  CHECK(tokens[1].packMatrix == PackMatrix::Unset);
  CHECK(tokens[2].ident == source.identifier("float4"));
  CHECK(tokens[2].packMatrix == PackMatrix::RowMajor);
}

TEST_CASE("predefined and command-line macros") {
  SourceOptions options;
  options.language.profile = hlslc::ir::Stage::Compute;
  options.defines = {"A", "B=x y", "F(v)=v+v", "E="};
  CHECK(lexed("__HLSL_VERSION __SHADER_TARGET_STAGE A B F(2) E __cplusplus", options) ==
        "2021 5 1 x y 2 + 2 __cplusplus");
}

TEST_CASE("the macros that DXC has from Clang") {
  CHECK(lexed("__GNUC__ __FLT_MANT_DIG__ __DBL_MIN_EXP__ __FLT_MAX__") == "4 24 ( - 1021 ) 3.40282347e+38F");
  CHECK(lexed("#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && defined __VERSION__\nyes\n#endif") == "yes");
  CHECK(lexed("#undef __GNUC__\n#define __FLT_DIG__ 1\n__GNUC__ __FLT_DIG__") == "__GNUC__ 1");
  CHECK(lexed("#define M for\n__is_identifier(M) __is_identifier(for) __is_identifier(float4)") == "1 0 1");
  CHECK(lexed("#if __has_cpp_attribute(vk::binding) && !__has_cpp_attribute(vk::bond)\nyes\n#endif") ==
        "yes");
  CHECK(lexed(R"(__has_warning("-Wconversion") __has_warning("-Wconversation"))") == "1 0");
  CHECK(mentions(lexed("#if __has_warning(\n#endif"), "needs its operand in parentheses"));
  CHECK(mentions(lexed("__is_identifier()"), "expected __is_identifier(WORD)"));
}

TEST_CASE("#include_next goes on after the folder of its own file") {
  MemoryFiles files;
  files.add("dir/a.h", "#include_next \"a.h\"\nbeside");
  files.add("one/a.h", "#pragma once\n#include_next <a.h>\none");
  files.add("one/b.h", "early");
  files.add("two/a.h", "#if __has_include_next(<a.h>)\nmore\n#endif\n#include_next <b.h>\ntwo");
  files.add("three/b.h", "late");
  CHECK(lexed("#include \"a.h\"", {.includeDirectories = {"dir", "one", "two", "three"}, .files = &files}) ==
        "late two one beside");
  CHECK(mentions(lexed("#include <a.h>", {.includeDirectories = {"one"}, .files = &files}), "is not found"));
}

TEST_CASE("a token from deep in macros is at the outermost use, in whatever order that is asked") {
  std::string text = "#define M0(x) a x b\n";
  for (int i = 1; i < 50; ++i)
    text += fmt::format("#define M{}(x) c M{}(x d)\n", i, i - 1);
  Source source({}, "a.hlsl", text + "M49()\n  M20(\n)");
  std::vector<Token> tokens = source.tokenize().drop_back();
  const size_t ofFirst = 2 * 49 + 2;
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    const size_t index = random() % tokens.size();
    CHECK(source.position(tokens[index].loc).line == (index < ofFirst ? 51 : 52));
    CHECK(source.position(source.endOfToken(tokens[index].loc)).line == (index < ofFirst ? 51 : 53));
  }
}

TEST_CASE("includes are searched beside every open file, then in the directories") {
  MemoryFiles files;
  files.add("dir/sub/a.h", "#pragma once\na\n#include \"b.h\"\n#include <b.h>\n");
  files.add("dir/b.h", "beside");
  files.add("lib/b.h", "library");
  SourceOptions options{.includeDirectories = {"lib"}, .files = &files};
  CHECK(lexed("#include \"sub\\a.h\"\n#include \"../dir/sub/a.h\"\n#include \"sub/a.h\"\nend", options) ==
        "a beside library end");
  CHECK(lexed("#if __has_include(<b.h>) && !__has_include(\"c.h\")\nyes\n#endif", options) == "yes");
  CHECK(mentions(lexed("#include \"c.h\"", options),
                 "main.hlsl:1:10: error: included file 'c.h' is not found"));
}

TEST_CASE("text saved in other ways gives the same tokens") {
  using namespace std::string_literals;
  CHECK(lexed("\xEF\xBB\xBF#define A \\\r\n b // caf\xE9\r\nA") == "b");
  CHECK(lexed("\xFF\xFE"
              "a\0 \0b\0"s) == "a b");
  CHECK(mentions(lexed("a\0b\0"s), "binary file"));
}

TEST_CASE("a message shows the line, a caret and the macros") {
  Source source({}, "a.hlsl", "#define M(x) x + bad\n\tM(1)");
  source.diagnostics().error(source.tokenize()[2].loc, "no");
  CHECK(source.diagnostics().text() == "a.hlsl:2:2: error: no\n    M(1)\n    ^~~~\n"
                                       "a.hlsl:1:18: note: expanded from macro 'M'\n#define M(x) x + bad\n"
                                       "                 ^~~\n");
}

TEST_CASE("a position leads back to its line of text, through #line too") {
  Source source({}, "a.hlsl", "one\n#line 70 \"other.h\"\n  two three");
  llvm::ArrayRef<Token> tokens = source.tokenize();
  CHECK(source.locationAt({"a.hlsl", 1, 1}) == tokens[0].loc);
  CHECK(source.locationAt({"other.h", 70, 7}) == tokens[2].loc);
  source.diagnostics().error(source.locationAt({"unread.h", 5, 3}), "no");
  CHECK(source.diagnostics().text() == "unread.h:5:3: error: no\n");
}

TEST_CASE("flags and pragmas decide a warning's severity") {
  SourceOptions options;
  options.warnings.flags = {"no-quiet", "all", "error=loud"};
  Source source(options, "a.hlsl",
                "a\n#pragma dxc diagnostic push\n#pragma dxc diagnostic ignored \"-Wplain\"\nb\n"
                "#pragma dxc diagnostic pop\nc");
  llvm::ArrayRef<Token> tokens = source.tokenize();
  Diagnostics &diagnostics = source.diagnostics();
  CHECK(diagnostics.enabled({"plain"}, tokens[0].loc));
  CHECK(!diagnostics.enabled({"plain"}, tokens[1].loc));
  CHECK(diagnostics.enabled({"plain"}, tokens[2].loc));
  CHECK(!diagnostics.enabled({"quiet"}, tokens[0].loc));
  CHECK(diagnostics.enabled({"extra", Severity::Ignored}, tokens[0].loc));
  diagnostics.warning({"loud"}, {}, "text");
  CHECK(llvm::StringRef(diagnostics.text()).ends_with("hlslc: error: text [-Wloud]\n"));
}

TEST_CASE("a byte of a string is found through macros, escapes and adjacent literals") {
  Source source({}, "a.hlsl", "#define INNER \"c\\x41z\"\n#define RS \"ab\" \\\n INNER\n");
  CHECK(source.tokenize().size() == 1);
  llvm::ArrayRef<Token> literals = source.expandMacro("RS").drop_back();
  CHECK(decodeString(literals) == "abcAz");
  CHECK(source.position(source.locationInString(literals, 1)).column == 14);
  CHECK(source.position(source.macroSteps(source.locationInString(literals, 4)).at(0).spelling).column == 21);
  CHECK(source.expandMacro("NONE").empty());
}

TEST_CASE("preprocessed text keeps lines and pragmas, and joins no tokens") {
  Source source({}, "a.hlsl", "#define P +\n#pragma pack_matrix(row_major)\n  +P 1.#INF\n");
  CHECK(source.preprocessedText() == "#line 2 \"a.hlsl\"\n#pragma pack_matrix(row_major)\n  + + 1.#INF\n");
}

TEST_CASE("runaway input is refused by a named limit") {
  MemoryFiles files;
  files.add("dir/loop.h", "#include \"loop.h\"\n#include \"loop.h\"\n");
  CHECK(mentions(lexed("#include \"loop.h\"", {.files = &files}), "nested deeper than the limit of 128"));

  // With most of the meter gone, the rest is soon spent.
  auto lexed = [](const std::string &text) {
    hlslc::Meter meter;
    meter.spend(hlslc::Meter::MaxBytes - (8 << 20));
    Source source({.meter = &meter}, "main.hlsl", text);
    std::ignore = source.tokenize();
    return source.diagnostics().text();
  };
  CHECK(mentions(lexed(repeated("a ", 300'000)), "reading this source takes the compile past its limit"));
  std::string doubling = "#define M0\n";
  for (int i = 1; i <= 40; ++i)
    doubling += fmt::format("#define M{0} M{1} M{1}\n", i, i - 1);
  CHECK(mentions(lexed(doubling + "M40"), "expanding macros takes the compile past its limit"));

  std::string call = repeated("D(", 40) + "a" + repeated(")", 40);
  CHECK(mentions(lexed("#define D(x) x x\n" + call), "expanding macros takes the compile past its limit"));
  CHECK(mentions(lexed("#define C(x) x##x\n#define D(x) C(x)\n" + call), "name is longer than the limit"));
  CHECK(mentions(lexed("#define D(x) x\n" + repeated("D(", 100'000) + repeated(")", 100'000)),
                 "past its limit"));
}
