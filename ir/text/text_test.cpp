#include "ir/text/text.h"

#include <doctest/doctest.h>
#include <llvm/Support/MemoryBuffer.h>

#include <random>

using namespace hlslc::ir;

namespace {

std::string sample() { return (*llvm::MemoryBuffer::getFile("sample.hir"))->getBuffer().str(); }

/// The module printed again, or the error as `line:column: message`.
std::string reprint(llvm::StringRef text) {
  Module module;
  if (std::optional<ParseError> error = parseModule(text, module))
    return std::to_string(error->line) + ":" + std::to_string(error->column) + ": " + error->message;
  return printModule(module);
}

std::string replaced(std::string text, const std::string &from, const std::string &to) {
  return text.replace(text.find(from), from.size(), to);
}

} // namespace

// Later releases must go on reading this file as it is.
TEST_CASE("version 1 text is read, and printed the same") { CHECK(reprint(sample()) == sample()); }

TEST_CASE("a global that is declared early keeps its place") {
  Module module;
  REQUIRE(!parseModule(sample(), module));
  REQUIRE(module.globals.size() == 5);
  CHECK(module.globals[0]->name == "$Globals");
  CHECK(module.globals[2]->name == "Mode");
}

TEST_CASE("comments, line ends and a byte order mark change nothing") {
  for (const std::string lineEnd : {"\r\n", "\r"}) {
    std::string saved = "\xef\xbb\xbf; a note" + lineEnd;
    for (char c : sample())
      saved += c == '\n' ? lineEnd : std::string(1, c);
    CHECK(reprint(saved) == sample());
  }
}

TEST_CASE("every bit pattern of every scalar kind survives") {
  std::mt19937_64 random(1);
  Module module;
  for (unsigned kind = 0; kind < ScalarKindCount; ++kind) {
    const Type *type = module.scalarType(static_cast<ScalarKind>(kind));
    for (unsigned i = 0; i < 300; ++i)
      module.createGlobal("g", type, Space::Private)->initializer = module.constant(type, random() >> i % 64);
  }
  Module read;
  REQUIRE(!parseModule(printModule(module), read));
  REQUIRE(read.globals.size() == module.globals.size());
  for (size_t i = 0; i < read.globals.size(); ++i) {
    CHECK(read.globals[i]->name == "g");
    CHECK(read.globals[i]->initializer->bits == module.globals[i]->initializer->bits);
  }
}

TEST_CASE("an error gives the place and the cause") {
  const auto errorAfter = [](const char *from, const char *to) {
    return reprint(replaced(sample(), from, to));
  };
  CHECK(errorAfter("hlslc-ir 1", "hlslc-ir 2") ==
        "1:10: this is version 2 of the IR, and this release reads up to version 1");
  CHECK(errorAfter("hlslc-ir", "DXBC") == "1:1: this is not hlslc's IR: it does not start with 'hlslc-ir'");
  CHECK(errorAfter("lt(%3, %1)", "lt(%3, %99)") == "31:23: '%99' is not defined here");
  CHECK(errorAfter("= lt(", "= less(") == "31:16: unknown op 'less'");
  CHECK(errorAfter("%4: bool", "%3: bool") == "31:5: '%3' is defined twice");
  CHECK(errorAfter("specId", "color").find("unknown field 'color'") != std::string::npos);
  CHECK(errorAfter("kind = UAV", "kind = RTV").find("unknown kind 'RTV'") != std::string::npos);
  CHECK(errorAfter("u32(3)", "u32(4294967296)").find("from 0 to 4294967295") != std::string::npos);
  CHECK(errorAfter("(0.5, -0)", "(0.5)").find("fewer parts") != std::string::npos);
  CHECK(errorAfter("!1:4:21", "!2:4:21").find("out of range") != std::string::npos);
}

TEST_CASE("text that is cut short anywhere is refused") {
  const std::string text = sample();
  for (size_t length = 0; length + 1 < text.size(); length += 7) {
    Module module;
    CHECK(parseModule(text.substr(0, length), module));
  }
}

TEST_CASE("nesting without end is refused") {
  std::string text = "hlslc-ir 1 module {} global @g: ";
  for (int i = 0; i < 100000; ++i)
    text += "array<";
  CHECK(reprint(text).find("limit of 10000 levels") != std::string::npos);
}
