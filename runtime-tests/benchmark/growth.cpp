#include "runtime-tests/benchmark/benchmark.h"

#include <fmt/core.h>

namespace hlslc::benchmark {

namespace {

/// A shader with `count` of something. In `declaration` and `statement`, which repeat, {0} is the index.
struct Shape {
  const char *name;
  const char *opening;
  const char *declaration;
  const char *closing;
  const char *statement;
  /// Stands between the two halves of the declarations.
  const char *middle = "";
};

// Each item feeds the output through `x`, so that none is dead code.
constexpr Shape Shapes[] = {
    {"statements", "", "", "", "x = x * y + {0}.5; y = y - x;"},
    {"branches", "", "", "", "if (x > {0}) {{ output[{0}] = y; x -= y; }} else y += x;"},
    {"functions", "", "float f{0}(float a, float b) {{ return a * b + {0}; }}", "", "x = f{0}(x, y);"},
    // One buffer holds at most 16,384 floats, so the members are shared between two.
    {"cbuffer members", "cbuffer A {", "float m{0};", "};", "x = x * y + m{0};", "}; cbuffer B {"},
    {"table entries", "static const float table[] = {", "{0}.25,", "};\n#define LAST x += table[id];", ""},
};

std::string generate(const Shape &shape, unsigned count) {
  auto repeated = [&](const char *pattern, const char *middle) {
    std::string text;
    for (unsigned index = 0; index < count && *pattern; ++index)
      text += fmt::format(fmt::runtime(pattern), index) + (index == count / 2 ? middle : "") + "\n";
    return text;
  };
  return fmt::format("RWStructuredBuffer<float> output;\n{}\n{}{}\n"
                     "[numthreads(1, 1, 1)] void main(uint id : SV_DispatchThreadID) {{\n"
                     "float x = output[id], y = output[id + 1];\n{}"
                     "#ifdef LAST\nLAST\n#endif\noutput[id] = x + y;\n}}\n",
                     shape.opening, repeated(shape.declaration, shape.middle), shape.closing,
                     repeated(shape.statement, ""));
}

} // namespace

bool measureGrowth(const Settings &settings) {
  constexpr unsigned Few = 2000;
  constexpr unsigned Many = 20000;
  Scratch scratch;
  bool succeeded = true;
  fmt::print("From {} to {}:{:>26}{:>28}\n", Few, Many, "CPU time (ms)", "peak memory (MiB)");
  for (const Shape &shape : Shapes) {
    for (const char *target : {"dxil", "spirv"}) {
      auto measure = [&](unsigned count) {
        scratch.write("shader.hlsl", generate(shape, count));
        return scratch.measure({settings.hlslc, "-target", target, "-T", "cs_6_0",
                                scratch.path("shader.hlsl"), "-Fo", scratch.path("out")},
                               ".", settings.runs);
      };
      Usage small = measure(Few);
      Usage large = small.succeeded ? measure(Many) : small;
      if (!large.succeeded) {
        fmt::print("{:<16}{:<6} fails: {}", shape.name, target, scratch.read("log"));
        succeeded = false;
        continue;
      }
      fmt::print("{:<16}{:<6}{:>8.1f} ->{:>7.1f} {:>5.1f}x {:>9.1f} ->{:>7.1f} {:>5.1f}x\n", shape.name,
                 target, small.cpuSeconds * 1e3, large.cpuSeconds * 1e3, large.cpuSeconds / small.cpuSeconds,
                 small.peakMiB, large.peakMiB, large.peakMiB / small.peakMiB);
    }
  }
  return succeeded;
}

} // namespace hlslc::benchmark
