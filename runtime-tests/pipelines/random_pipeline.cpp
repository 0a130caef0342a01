#include "runtime-tests/pipelines/random_pipeline.h"

#include "runtime-tests/pipelines/chains.h"

namespace hlslc::runtime {
namespace {

using namespace pipelines;

std::string generate(uint64_t seed, const PipelineOptions &options, Throws &throws) {
  throws.open.clear();
  Dice dice(throws, seed);
  Source source(options, dice.of("flags"));
  constexpr decltype(&addRayChain) Chains[] = {addVertexChain, addVertexChain, addVertexChain, addMeshChain,
                                               addRayChain};
  Chains[dice.bits() % std::size(Chains)](source, dice.of("chain"));
  return source.caseFile(dice.of("compilers"));
}

} // namespace

std::string randomPipeline(uint64_t seed, const PipelineOptions &options) {
  Throws throws;
  return generate(seed, options, throws);
}

std::string reduceRandomPipeline(uint64_t seed, const PipelineOptions &options,
                                 llvm::function_ref<bool(const std::string &)> stillFails) {
  Throws best;
  std::string smallest = generate(seed, options, best);
  for (std::string before; smallest != before;) {
    before = smallest;
    // A choice comes before those that it leads to, so large cuts are tried first.
    for (size_t next = 0; next < best.open.size(); ++next) {
      Throws trial{best.simplified};
      trial.simplified.insert(best.open[next]);
      const std::string text = generate(seed, options, trial);
      if (text.size() < smallest.size() && stillFails(text)) {
        smallest = text;
        best = std::move(trial);
        --next;
      }
    }
  }
  return smallest;
}

} // namespace hlslc::runtime
