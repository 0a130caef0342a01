#include "runtime-tests/harness/linking.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::runtime {
namespace {

/// Without the flags that say what the link is to make.
std::vector<std::string> libraryFlags(llvm::ArrayRef<std::string> flags) {
  std::vector<std::string> kept;
  while (!flags.empty()) {
    const std::string &flag = flags.consume_front();
    if (llvm::is_contained({"-T", "-E", "-Fc", "-exports"}, flag))
      flags = flags.drop_front();
    else if (flag != "-emit-ir" && flag != "-export-shaders-only")
      kept.push_back(flag);
  }
  return kept;
}

} // namespace

Compiled LinkingCompiler::compile(llvm::StringRef path, llvm::StringRef source,
                                  std::vector<std::string> flags) {
  if (path.ends_with(".hir"))
    return linker.compile(path, source, std::move(flags));
  std::vector<std::string> libraries;
  std::string messages;
  // DXC's linker takes a library that has no version only after one of its own.
  const unsigned first = &linker == &other ? 0 : ownParity;
  for (unsigned count = 0; count < test.libraryCount; ++count) {
    const unsigned number = (first + count) % test.libraryCount;
    std::vector<std::string> own = libraryFlags(flags);
    own.insert(own.end(), {"-T", test.libraryProfile, "-DLIBRARY=" + std::to_string(number)});
    Compiled library = (number % 2 == ownParity ? linker : other).compile(path, source, std::move(own));
    if (!library.succeeded)
      return library;
    if (std::string complaint = validate && test.libraryProfile != "lib_6_x" ? validate(library.code) : "";
        !complaint.empty())
      return {false, complaint};
    messages += library.messages;
    libraries.push_back(std::move(library.code));
  }
  Compiled linked = linker.link(libraries, std::move(flags));
  linked.messages.insert(0, messages);
  return linked;
}

} // namespace hlslc::runtime
