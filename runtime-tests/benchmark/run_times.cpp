#include "runtime-tests/benchmark/benchmark.h"
#include "runtime-tests/vulkan/vulkan_runner.h"

#include <fmt/core.h>

#include <cmath>
#include <cstring>

namespace hlslc::benchmark {

namespace {

// What shaders/common.hlsli declares.
constexpr uint32_t GroupSize = 64;
constexpr uint32_t Elements = 1 << 14;

/// The shaders read only the x of a thread's id, so each further row of groups repeats the first.
runtime::Job makeJob(std::string code, uint32_t rows) {
  std::vector<float> values(size_t(Elements) * 4);
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = static_cast<float>(i * 7919 % 1009) / 1009;
  runtime::Job job{.shaders = {{.code = std::move(code)}}, .groups = {Elements / GroupSize, rows, 1}};
  for (runtime::SlotKind kind : {runtime::SlotKind::ShaderResource, runtime::SlotKind::Unordered}) {
    std::vector<uint8_t> &bytes = job.at({kind}).bytes;
    bytes.resize(values.size() * sizeof(float));
    std::memcpy(bytes.data(), values.data(), bytes.size());
  }
  return job;
}

/// The two compilers may round differently, but a shader that does other work is no fair comparison.
bool resultsAgree(runtime::Job &first, runtime::Job &second) {
  auto resultsOf = [](runtime::Job &job) {
    const std::vector<uint8_t> &bytes = job.at({runtime::SlotKind::Unordered}).bytes;
    std::vector<float> values(bytes.size() / sizeof(float));
    std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
  };
  std::vector<float> ours = resultsOf(first);
  std::vector<float> theirs = resultsOf(second);
  size_t close = 0;
  for (auto [a, b] : llvm::zip_equal(ours, theirs))
    close += std::abs(a - b) <= 1e-2F * std::max(1.0F, std::abs(b));
  return close >= ours.size() * 99 / 100;
}

llvm::Expected<double> compareOne(Compile compile, const Settings &settings, runtime::Runner &runner) {
  Scratch scratch;
  llvm::append_range(compile.flags, runner.compilerFlags());
  // `-spirv` is among the flags already, and DXC has no `-target`.
  if (auto target = llvm::find(compile.flags, "-target"); target != compile.flags.end())
    compile.flags.erase(target, target + 2);

  std::vector<runtime::Job> jobs;
  for (const std::string &compiler : {settings.hlslc, settings.other}) {
    if (!scratch.measure(compile.command(compiler, scratch.path("out")), compile.directory).succeeded)
      return llvm::createStringError(scratch.read("log"));
    jobs.push_back(makeJob(scratch.read("out"), settings.scale));
  }
  // The two take turns, so that both meet the same load on the machine. The first turn warms the driver.
  double best[] = {INFINITY, INFINITY};
  for (unsigned run = 0; run <= settings.runs; ++run) {
    for (auto [job, seconds] : llvm::zip_equal(jobs, best)) {
      if (llvm::Error error = runner.run(job))
        return error;
      seconds = std::min(seconds, job.seconds);
    }
  }
  if (!resultsAgree(jobs[0], jobs[1]))
    return llvm::createStringError("the two compilers' code gives different results");
  fmt::print("{:<24}{:>12.2f}{:>12.2f}{:>10.3f}\n", compile.file, best[0] * 1e3, best[1] * 1e3,
             best[0] / best[1]);
  return best[0] / best[1];
}

} // namespace

bool compareRunTimes(const Settings &settings) {
  auto runner = runtime::createVulkanRunner();
  if (!runner) {
    fmt::print(stderr, "error: {}\n", llvm::toString(runner.takeError()));
    return false;
  }
  fmt::print("{:<24}{:>12}{:>12}{:>10}\n", "run time (ms)", "hlslc", "other", "ratio");
  std::vector<double> ratios;
  for (const Compile &compile : settings.compiles) {
    if (compile.target != "spirv" || !llvm::is_contained(compile.flags, "cs_6_0"))
      continue;
    llvm::Expected<double> ratio = compareOne(compile, settings, **runner);
    if (!ratio) {
      fmt::print(stderr, "error: {}: {}\n", compile.file, llvm::toString(ratio.takeError()));
      return false;
    }
    ratios.push_back(*ratio);
  }
  fmt::print("{:<48}{:>10.3f}\n", "geometric mean", geometricMean(ratios));
  return true;
}

} // namespace hlslc::benchmark
