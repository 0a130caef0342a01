// Cuts and edits the case files at random, and asks about any place in them. The server must answer.
// HLSLC_SEEDS=FIRST,COUNT runs other seeds.
#include "driver/lsp/test_editor.h"

#include <cstdlib>
#include <random>

namespace hlslc::lsp {
namespace {

/// Each case, with what its file shares.
Strings readCases() {
  Strings paths, cases;
  std::error_code error;
  for (llvm::sys::fs::recursive_directory_iterator entry("../../runtime-tests/cases", error), end;
       entry != end && !error; entry.increment(error))
    if (entry->path().ends_with(".hlsl"))
      paths.push_back(entry->path());
  llvm::sort(paths);
  for (const std::string &path : paths) {
    std::string text = (*llvm::MemoryBuffer::getFile(path))->getBuffer().str();
    llvm::SmallVector<StringRef> parts;
    StringRef(text).split(parts, "//! case");
    for (StringRef part : llvm::drop_begin(parts))
      cases.push_back((parts.front() + "//" + part).str());
  }
  return cases;
}

class Typist {
public:
  explicit Typist(unsigned seed) : random(seed) {}

  size_t below(size_t count) { return random() % count; }

  /// Mostly in code, as the files are half comments.
  size_t placeIn(StringRef text) {
    std::vector<RawToken> tokens = scan(text);
    llvm::erase_if(tokens, [](const RawToken &token) { return token.kind == RawToken::Kind::Comment; });
    if (tokens.empty() || below(8) == 0)
      return below(text.size() + 1);
    StringRef token = tokens[below(tokens.size())].text;
    return token.data() - text.data() + below(2) * token.size();
  }

  /// Returns where the cursor is left.
  size_t edit(std::string &text) {
    constexpr const char *Slips[] = {"{",
                                     "}",
                                     "(",
                                     ")",
                                     "[",
                                     "]",
                                     "<",
                                     ">",
                                     ".",
                                     "::",
                                     ":",
                                     ";",
                                     ",",
                                     "\"",
                                     "/*",
                                     "\\\n",
                                     "é😀",
                                     "\r",
                                     "\n#if 0\n",
                                     "\n#endif\n",
                                     "\n#define A(x) ",
                                     "\n#include \"none\"\n",
                                     "\n#include \"a.hlsl\"\n",
                                     " template <typename T> ",
                                     " struct ",
                                     " namespace ",
                                     " cbuffer ",
                                     " operator ",
                                     " this."};
    size_t at = placeIn(text);
    std::string added;
    switch (below(6)) {
    case 0: text.resize(at); break;
    case 1: text.erase(at, 1 + below(3)); break;
    case 2: text.erase(at, below(80)); break;
    case 3: added = text.substr(placeIn(text), 1 + below(60)); break;
    default: added = Slips[below(std::size(Slips))];
    }
    text.insert(at, added);
    if (!json::isUTF8(text))
      text = json::fixUTF8(text);
    return std::min(at + added.size(), text.size());
  }

private:
  std::mt19937 random;
};

TEST_CASE("any edit of any case, and any request anywhere in it") {
  const Strings cases = readCases();
  REQUIRE(cases.size() > 500);
  unsigned first = 0, count = 300;
  if (const char *seeds = std::getenv("HLSLC_SEEDS"))
    REQUIRE((llvm::to_integer(StringRef(seeds).split(',').first, first) &&
             llvm::to_integer(StringRef(seeds).split(',').second, count)));
  Editor editor;
  unsigned completed = 0, described = 0, asked = 0;
  for (unsigned seed = first; seed < first + count; ++seed) {
    CAPTURE(seed);
    Typist typist(seed);
    std::string text = cases[typist.below(cases.size())];
    editor.open("a.hlsl", text, false);
    for (unsigned edits = 0; edits < 3; ++edits, ++asked) {
      size_t cursor = typist.edit(text);
      CAPTURE(text);
      editor.replaceText(text);
      completed +=
          !itemsOf(get(editor.askAt("completion", typist.below(2) ? cursor : typist.placeIn(text)), "items"))
               .empty();
      for (unsigned hovers = 0; hovers < 3; ++hovers)
        described += !textAt(editor.askAt("hover", typist.placeIn(text)), "contents.value").empty();
      constexpr const char *Others[] = {"signatureHelp", "definition",     "references",
                                        "rename",        "documentSymbol", "semanticTokens/full"};
      editor.askAt(Others[typist.below(std::size(Others))], typist.placeIn(text),
                   json::Object{{"newName", "renamed"}});
    }
  }
  // A server that gave up on broken code would not crash either.
  CHECK(completed >= asked / 3);
  CHECK(described >= asked / 2);
}

} // namespace
} // namespace hlslc::lsp
