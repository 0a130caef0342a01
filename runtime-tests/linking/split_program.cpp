#include "runtime-tests/linking/random_links.h"
#include "runtime-tests/random/random_program.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <cassert>
#include <random>

namespace hlslc::runtime {
namespace {

constexpr unsigned LibraryCount = 3;

/// A static belongs to its library, so the others call back into that of the shader.
constexpr llvm::StringLiteral Accessors = R"(#if LIBRARY == 0
static uint thread, group, slot, hash;
export uint3 whoAmI() { return uint3(thread, group, slot); }
#else
uint3 whoAmI();
#define thread whoAmI().x
#define group whoAmI().y
#define slot whoAmI().z
#endif
)";

std::string inLibrary(unsigned number, llvm::StringRef definition) {
  return fmt::format("#if LIBRARY == {}\nexport {}#else\n{};\n#endif\n", number, definition.str(),
                     definition.split(" {").first.str());
}

} // namespace

std::string splitIntoLibraries(llvm::StringRef program, uint64_t seed) {
  std::mt19937_64 random(seed);
  const llvm::Regex startsFunction(R"(^[^ ].* f[0-9]+\(.*\) \{$)"), namesStatic("[^A-Za-z0-9_.]g[0-9]+");
  std::string text = fmt::format("//! libraries {} {}\n", LibraryCount, random() % 2 ? "lib_6_x" : "lib_6_9");
  while (!program.starts_with("[numthreads")) {
    assert(!program.empty() && "the entry point comes last");
    llvm::StringRef item = program.take_front(program.find('\n') + 1);
    if (startsFunction.match(item.rtrim())) {
      item = program.take_front(program.find("\n}\n") + 3);
      text += inLibrary(namesStatic.match(item) ? 0 : random() % LibraryCount, item);
    } else if (item.starts_with("void observe(")) {
      text += inLibrary(0, item);
    } else {
      text += item.starts_with("static uint thread,") ? llvm::StringRef(Accessors) : item;
    }
    program = program.drop_front(item.size());
  }
  return text + "#if LIBRARY == 0\n[shader(\"compute\")] " + program.str() + "#endif\n";
}

std::string randomLink(uint64_t seed) {
  return seed % 2 ? splitIntoLibraries(randomProgram(seed), seed) : randomCalls(seed);
}

} // namespace hlslc::runtime
