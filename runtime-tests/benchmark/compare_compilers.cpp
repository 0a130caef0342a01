#include "runtime-tests/benchmark/benchmark.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <unistd.h>

namespace hlslc::benchmark {

namespace {

struct Side {
  Usage usage;
  size_t instructions = 0;
};

struct Row {
  const Compile *compile;
  Side ours, theirs;
  llvm::hash_code outputHash = 0;

  double speedUp() const { return theirs.usage.cpuSeconds / ours.usage.cpuSeconds; }
  double sizeRatio() const {
    return static_cast<double>(std::max<size_t>(ours.instructions, 1)) /
           static_cast<double>(std::max<size_t>(theirs.instructions, 1));
  }
};

/// The instructions from the first function on.
size_t spirvInstructions(llvm::StringRef bytes) {
  constexpr size_t HeaderBytes = 20;
  constexpr uint32_t OpFunction = 54;
  size_t count = 0;
  for (size_t at = HeaderBytes; at + 4 <= bytes.size();) {
    uint32_t word = llvm::support::endian::read32le(bytes.data() + at);
    count += count != 0 || (word & 0xffff) == OpFunction;
    at += size_t(4) * std::max(word >> 16, 1U);
  }
  return count;
}

/// Both compilers' containers are counted in hlslc's disassembly.
size_t dxilInstructions(const Settings &settings, const Scratch &scratch) {
  scratch.measure({settings.hlslc, "-dumpbin", scratch.path("out")});
  std::string listing = scratch.read("log");
  return llvm::count_if(llvm::split(listing, '\n'), [](llvm::StringRef line) {
    return line.consume_front("  ") &&
           (line.starts_with("%") ||
            llvm::is_contained({"call", "store", "br", "switch", "ret"}, line.split(' ').first));
  });
}

Side measureSide(const std::string &compiler, const Compile &compile, const Settings &settings,
                 const Scratch &scratch) {
  Side side{
      scratch.measure(compile.command(compiler, scratch.path("out")), compile.directory, settings.runs)};
  if (side.usage.succeeded)
    side.instructions = compile.target == "spirv" ? spirvInstructions(scratch.read("out"))
                                                  : dxilInstructions(settings, scratch);
  return side;
}

double median(std::vector<double> values) {
  llvm::sort(values);
  return values[values.size() / 2];
}

std::string quoted(llvm::StringRef word) { return "\"" + llvm::join(llvm::split(word, '"'), "\\\"") + "\""; }

/// Runs the rows as one -batch for each folder. `identical` counts the outputs that equal a separate run's.
Usage measureBatch(llvm::ArrayRef<Row> rows, const Settings &settings, const Scratch &scratch,
                   size_t &identical) {
  std::map<std::string, std::string> batches;
  for (auto [index, row] : llvm::enumerate(rows)) {
    Command words = row.compile->command("", scratch.path(fmt::format("batch-{}", index)));
    batches[row.compile->directory] +=
        llvm::join(llvm::map_range(llvm::drop_begin(words), quoted), " ") + "\n";
  }
  Usage total;
  for (const auto &[directory, lines] : batches) {
    scratch.write("batch", lines);
    Usage usage = scratch.measure({settings.hlslc, "-batch", scratch.path("batch"), "-rebuild"}, directory,
                                  settings.runs);
    total.cpuSeconds += usage.cpuSeconds;
    total.wallSeconds += usage.wallSeconds;
    total.peakMiB = std::max(total.peakMiB, usage.peakMiB);
  }
  for (auto [index, row] : llvm::enumerate(rows))
    identical += llvm::hash_value(scratch.read(fmt::format("batch-{}", index))) == row.outputHash;
  return total;
}

void printLine(const char *name, double ours, double theirs, double ratio, const char *meaning) {
  fmt::print("  {:<28}{:>12.1f}{:>12.1f}{:>10.3f}  {}\n", name, ours, theirs, ratio, meaning);
}

bool printSummary(const std::string &target, llvm::ArrayRef<Row> rows, const Settings &settings,
                  const Scratch &scratch) {
  auto column = [&](auto figure) {
    std::vector<double> values;
    for (const Row &row : rows)
      values.push_back(static_cast<double>(figure(row)));
    return values;
  };
  auto sum = [](const std::vector<double> &values) { return llvm::accumulate(values, 0.0); };
  auto ourTimes = column([](const Row &row) { return row.ours.usage.cpuSeconds * 1e3; });
  auto theirTimes = column([](const Row &row) { return row.theirs.usage.cpuSeconds * 1e3; });
  auto speedUps = column([](const Row &row) { return row.speedUp(); });
  double ourPeak = *llvm::max_element(column([](const Row &row) { return row.ours.usage.peakMiB; }));
  double theirPeak = *llvm::max_element(column([](const Row &row) { return row.theirs.usage.peakMiB; }));
  double theirWall = sum(column([](const Row &row) { return row.theirs.usage.wallSeconds * 1e3; }));
  size_t slowest = llvm::min_element(speedUps) - speedUps.begin();

  fmt::print("\n{:<30}{:>12}{:>12}{:>10}\n", fmt::format("{}: {} compiles", target, rows.size()), "hlslc",
             "other", "ratio");
  printLine("CPU time, total (ms)", sum(ourTimes), sum(theirTimes), sum(theirTimes) / sum(ourTimes),
            "times faster");
  printLine("CPU time, median (ms)", median(ourTimes), median(theirTimes), median(speedUps), "times faster");
  printLine("CPU time, worst ratio (ms)", ourTimes[slowest], theirTimes[slowest], speedUps[slowest],
            "times faster");
  printLine("peak memory (MiB)", ourPeak, theirPeak, ourPeak / theirPeak, "of the other's");
  printLine("code size (instructions)", sum(column([](const Row &row) { return row.ours.instructions; })),
            sum(column([](const Row &row) { return row.theirs.instructions; })),
            geometricMean(column([](const Row &row) { return row.sizeRatio(); })),
            "of the other's, geometric mean");

  size_t identical = 0;
  Usage batch = measureBatch(rows, settings, scratch, identical);
  printLine("-batch CPU time (ms)", batch.cpuSeconds * 1e3, sum(theirTimes),
            sum(theirTimes) / (batch.cpuSeconds * 1e3), "times faster");
  printLine("-batch wall time (ms)", batch.wallSeconds * 1e3, theirWall,
            theirWall / (batch.wallSeconds * 1e3), "times faster than one by one");
  printLine("-batch peak memory (MiB)", batch.peakMiB, theirPeak, batch.peakMiB / theirPeak,
            "of the other's");
  fmt::print("  {}{} of {} outputs of -batch equal those of separate runs\n",
             identical == rows.size() ? "" : "error: only ", identical, rows.size());
  return identical == rows.size();
}

} // namespace

double geometricMean(llvm::ArrayRef<double> values) {
  double logarithms = 0;
  for (double value : values)
    logarithms += std::log(value);
  return std::exp(logarithms / static_cast<double>(values.size()));
}

bool compareCompilers(const Settings &settings) {
  Scratch scratch;
  std::map<std::string, std::vector<Row>> byTarget;
  for (auto [index, compile] : llvm::enumerate(settings.compiles)) {
    if (isatty(STDERR_FILENO))
      fmt::print(stderr, "{}/{}\r", index + 1, settings.compiles.size());
    Row row{&compile};
    row.theirs = measureSide(settings.other, compile, settings, scratch);
    row.ours = measureSide(settings.hlslc, compile, settings, scratch);
    if (!row.ours.usage.succeeded || !row.theirs.usage.succeeded) {
      fmt::print("left out: {} for {}, on which {} fails\n", compile.file, compile.target,
                 row.ours.usage.succeeded     ? "the other compiler"
                 : row.theirs.usage.succeeded ? "hlslc"
                                              : "each compiler");
      continue;
    }
    row.outputHash = llvm::hash_value(scratch.read("out"));
    if (settings.rows)
      fmt::print("{:>8.1f} ms {:>7.1f}x faster {:>7.3f}x size  {} {}\n", row.ours.usage.cpuSeconds * 1e3,
                 row.speedUp(), row.sizeRatio(), compile.target, compile.file);
    byTarget[compile.target].push_back(row);
  }
  bool succeeded = !byTarget.empty();
  for (const auto &[target, rows] : byTarget)
    succeeded &= printSummary(target, rows, settings, scratch);
  return succeeded;
}

} // namespace hlslc::benchmark
