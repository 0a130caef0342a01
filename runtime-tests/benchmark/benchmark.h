// The benchmarks. Each prints its figures, and returns false if it could not measure them.
#pragma once

#include "runtime-tests/benchmark/process.h"

#include <llvm/Support/Error.h>

namespace hlslc::benchmark {

/// One shader, for one target.
struct Compile {
  std::string directory;
  std::string file;
  std::string target;
  /// All flags but the input and the output.
  Command flags;

  Command command(const std::string &compiler, const std::string &output) const;
};

struct Settings {
  std::string hlslc;
  /// A compiler that takes DXC's flags.
  std::string other;
  unsigned runs = 3;
  /// How many times over each dispatch does its work, so that it can fill a GPU.
  unsigned scale = 1;
  /// Print each compile's figures too.
  bool rows = false;
  std::vector<Compile> compiles;
};

/// Reads JSON Lines of {"file", "args", "targets": {"dxil": [flags], "spirv": [flags]}}, keeping each
/// `every`-th. Files are relative to `sources`, or with a "repo" of OWNER/NAME to its folder OWNER+NAME.
llvm::Expected<std::vector<Compile>> readManifest(llvm::StringRef path, llvm::StringRef sources,
                                                  unsigned every);

/// CPU time, peak memory and code size beside the other compiler, for whole processes and for -batch.
bool compareCompilers(const Settings &settings);
/// The time from an edit to its diagnostics in `hlslc -lsp`, beside the other compiler's time to parse.
bool measureEdits(const Settings &settings);
/// How time and memory grow when the input grows tenfold.
bool measureGrowth(const Settings &settings);
/// The time that each compiler's SPIR-V takes to run on the Vulkan device.
bool compareRunTimes(const Settings &settings);

double geometricMean(llvm::ArrayRef<double> values);

} // namespace hlslc::benchmark
