#include "driver/os/start_up.h"

#include "driver/os/compile_stack.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/StringSaver.h>

#include <windows.h>

namespace hlslc::driver {

void allowStreams() {}

/// `argv` has lost the letters that the system's code page lacks.
std::vector<std::string> programArguments(int, char **) {
  std::string line;
  llvm::convertWideToUTF8(GetCommandLineW(), line);
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeWindowsCommandLineFull(line, saver, words);
  return {words.begin() + !words.empty(), words.end()};
}

void tuneHeap() {}

void tuneThreadHeap() {}

void runOnCompileStackHere(llvm::function_ref<void()> work) { runOnCompileStacks(1, work); }

uint64_t addressSpaceLimit() { return UINT64_MAX; }

} // namespace hlslc::driver
