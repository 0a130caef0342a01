// Any text is either refused with an error or compiled, on both targets, and never crashes the compiler.
// Seed it with the shaders under runtime-tests/cases.
#include "driver/compile.h"
#include "frontend/lex/files.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>

using namespace hlslc;
using llvm::StringRef;

namespace {

/// The flags that the text seems to be written for. Mutations of these words reach the others.
std::vector<std::string> flagsFor(StringRef text) {
  constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> Profiles[] = {
      {"[shader", "lib_6_8"},      {"export", "lib_6_8"},
      {"DispatchMesh", "as_6_8"},  {"SetMeshOutput", "ms_6_8"},
      {"numthreads", "cs_6_8"},    {"maxvertexcount", "gs_6_8"},
      {"patchconstant", "hs_6_8"}, {"[domain", "ds_6_8"},
      {"SV_Target", "ps_6_8"},     {"", "vs_6_8"}};
  const auto *profile = llvm::find_if(Profiles, [&](const auto &row) { return text.contains(row.first); });
  std::vector<std::string> flags{"-T", profile->second.str(), "-fspv-target-env=vulkan1.3"};
  for (const char *flag : {"-Od", "-Zpr", "-Gec", "-enable-16bit-types"})
    if (text.contains(flag))
      flags.emplace_back(flag);
  for (const char *version : {"2016", "2018", "202x"})
    if (text.contains(version))
      flags.insert(flags.end(), {"-HV", version});
  return flags;
}

bool isWordCharacter(char c) { return llvm::isAlnum(c) || c == '_'; }

/// The word at or after a random place. It may be empty.
StringRef randomWord(StringRef text, std::minstd_rand &random) {
  StringRef rest = text.drop_front(random() % text.size()).drop_while(isWordCharacter);
  return rest.drop_until(isWordCharacter).take_while(isWordCharacter);
}

/// What lies between a random semicolon or brace and the next semicolon.
StringRef randomStatement(StringRef text, std::minstd_rand &random) {
  auto isBoundary = [](char c) { return c == ';' || c == '{' || c == '}'; };
  StringRef rest = text.drop_front(random() % text.size()).drop_until(isBoundary).substr(1);
  return rest.take_until([](char c) { return c == ';'; });
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer names these.
extern "C" size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

/// Changes of bytes seldom get past the parser, so most mutations put a word or a statement in the place of
/// another, or remove a statement.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
  std::minstd_rand random(seed);
  const unsigned kind = random() % 6;
  if (size == 0 || kind == 0)
    return LLVMFuzzerMutate(data, size, capacity);
  StringRef text(reinterpret_cast<const char *>(data), size);
  auto *pick = kind <= 2 ? randomStatement : randomWord;
  StringRef old = pick(text, random);
  StringRef replacement = kind == 1 ? "" : pick(text, random);
  std::string changed = text.str();
  changed.replace(old.begin() - text.begin(), old.size(), replacement.str());
  changed.resize(std::min(changed.size(), capacity));
  std::memcpy(data, changed.data(), changed.size());
  return changed.size();
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  StringRef text(reinterpret_cast<const char *>(data), size);
  for (const char *target : {"spirv", "dxil"}) {
    lex::MemoryFiles noFiles;
    driver::Request request{.arguments = flagsFor(text), .source = text, .files = &noFiles};
    request.arguments.insert(request.arguments.end(), {"-target", target});
    request.alwaysWantObject = true;
    driver::Result result = driver::compile(request);
    if (result.succeeded ? !result.find(driver::OutputKind::Object)
                         : !StringRef(result.messages).contains("error")) {
      std::fputs(result.messages.c_str(), stderr);
      std::abort();
    }
  }
  return 0;
}
// NOLINTEND(readability-identifier-naming)
