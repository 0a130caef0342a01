#include "runtime-tests/random/random_program.h"

#include "runtime-tests/harness/case_file.h"

#include <doctest/doctest.h>

using namespace hlslc::runtime;

TEST_CASE("a seed gives one program, which is a case with a result for each thread") {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const std::string text = randomProgram(seed);
    CHECK(text == randomProgram(seed));
    CHECK(text != randomProgram(seed + 1));
    llvm::Expected<std::vector<Case>> cases = parseCaseFile(text);
    REQUIRE(!!cases);
    CHECK(cases->front().results.front().values.size() >= 4);
  }
}

TEST_CASE("reduction keeps what the failure needs, and little else") {
  const auto hasLoop = [](const std::string &text) { return text.find("for (") != std::string::npos; };
  uint64_t seed = 0;
  while (!hasLoop(randomProgram(seed)))
    ++seed;
  const std::string reduced = reduceRandomProgram(seed, hasLoop);
  CHECK(hasLoop(reduced));
  CHECK(reduced.size() < randomProgram(seed).size() / 2);
}
