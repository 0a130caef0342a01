#include "runtime-tests/pipelines/random_pipeline.h"

#include "runtime-tests/harness/case_file.h"

#include <doctest/doctest.h>
#include <llvm/ADT/STLExtras.h>

#include <set>

using namespace hlslc::runtime;

namespace {

Case parse(const std::string &text) {
  llvm::Expected<std::vector<Case>> cases = parseCaseFile(text);
  REQUIRE(!!cases);
  return cases->front();
}

} // namespace

TEST_CASE("a seed gives one pipeline, and the seeds reach every chain of stages") {
  std::set<std::string> chains;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    const std::string text = randomPipeline(seed, {});
    CHECK(text == randomPipeline(seed, {}));
    const Case test = parse(text);
    CHECK(test.outsideStages.empty());
    std::string chain;
    for (const EntryPoint &stage : test.stages)
      if (stage.rayStage)
        chains.insert(llvm::StringRef(stage.name).rtrim("0123456789").str());
      else
        chain += stage.profile[0];
    if (!chain.empty())
      chains.insert(chain);
  }
  CHECK(chains == std::set<std::string>{"vp", "vgp", "vhdp", "vhdgp", "mp", "amp", "raygeneration",
                                        "intersection", "anyhit", "closesthit", "miss", "callable"});
}

TEST_CASE("each compiler builds at least one stage of a mixed pipeline") {
  for (uint64_t seed = 0; seed < 50; ++seed) {
    const Case test = parse(randomPipeline(seed, {.isVulkan = seed % 2 == 0, .isMixed = true}));
    const size_t outside = llvm::count_if(test.stages, [&](const EntryPoint &stage) {
      return llvm::is_contained(test.outsideStages, stage.name);
    });
    CHECK(outside > 0);
    CHECK(outside < test.stages.size());
  }
}

TEST_CASE("reduction keeps what the failure needs, and little else") {
  const auto hasRowMajor = [](const std::string &text) {
    return text.find("row_major") != std::string::npos;
  };
  uint64_t seed = 0;
  while (!hasRowMajor(randomPipeline(seed, {})))
    ++seed;
  const std::string reduced = reduceRandomPipeline(seed, {}, hasRowMajor);
  CHECK(hasRowMajor(reduced));
  CHECK(reduced.size() < randomPipeline(seed, {}).size() / 2);
  parse(reduced);
}
