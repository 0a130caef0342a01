// Compiles and runs shaders for this folder's tests. A step that fails also fails the test.
#pragma once

#include "driver/compile.h"
#include "runtime-tests/harness/runners.h"

#include <doctest/doctest.h>
#include <llvm/ADT/StringExtras.h>

#include <cstring>

namespace hlslc::runtime {

inline std::vector<std::string> words(llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef, 16> pieces;
  llvm::SplitString(text, pieces);
  return {pieces.begin(), pieces.end()};
}

/// One output of a compile. `flags` name the input, which is `source`.
inline std::string compile(llvm::StringRef source, const std::string &flags,
                           driver::OutputKind kind = driver::OutputKind::Object) {
  driver::Result result =
      driver::compile({.arguments = words(flags), .source = source, .alwaysWantObject = true});
  const driver::Output *output = result.find(kind);
  CHECK_MESSAGE(output, flags, ": ", result.messages);
  return output ? output->bytes : "";
}

inline std::string flagsOf(const Runner &runner) { return llvm::join(runner.compilerFlags(), " "); }

inline void forEachRunner(llvm::function_ref<void(Runner &)> test) {
  for (llvm::StringRef target : runnerTargets()) {
    INFO(target.str());
    auto runner = createRunner(target);
    if (!runner)
      FAIL_CHECK(llvm::toString(runner.takeError()));
    else if ((*runner)->executes())
      test(**runner);
  }
}

inline bool run(Runner &runner, Job &job, std::string code) {
  if (code.empty())
    return false;
  job.shaders = {{.code = std::move(code)}};
  std::string problem = llvm::toString(runner.run(job));
  CHECK(problem == "");
  return problem.empty();
}

inline std::vector<uint8_t> &bytesAt(Job &job, llvm::StringRef slot) {
  return job.at(*Slot::parse(slot)).bytes;
}

inline std::vector<uint32_t> wordsAt(Job &job, llvm::StringRef slot) {
  const std::vector<uint8_t> &bytes = bytesAt(job, slot);
  std::vector<uint32_t> result(bytes.size() / 4);
  std::memcpy(result.data(), bytes.data(), result.size() * 4);
  return result;
}

} // namespace hlslc::runtime
