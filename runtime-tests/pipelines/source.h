// The case file that is being written, and the many ways in which its stages write and report data.
#pragma once

#include "runtime-tests/pipelines/datum.h"
#include "runtime-tests/pipelines/random_pipeline.h"

#include <string>
#include <vector>

namespace hlslc::runtime::pipelines {

struct Line {
  std::string text;
  /// If there are any, the line reports a scalar: `@` in it is its first word in `Seen`, which gets these.
  std::vector<int32_t> seen;
};
using Code = std::vector<Line>;

/// The vertices for which a stretch of code runs, and an expression for the place of the current one among
/// them.
struct Vertices {
  std::vector<unsigned> numbers{0};
  std::string position = "0";

  static Vertices upTo(unsigned count, std::string position);
};

class Source {
public:
  Source(const PipelineOptions &options, Dice dice);

  std::string freshName(const char *prefix) { return prefix + std::to_string(++names); }
  /// A line at file scope, or a directive.
  void add(std::string text) { code.push_back({std::move(text)}); }
  /// Whatever `body` needs must have been added before.
  void addFunction(const std::string &heading, const Code &body);
  /// Its first `inherited` members are those of the struct `base`.
  Datum addStruct(Data members, const std::string &base = "", size_t inherited = 0);

  /// Adds to `body` the statements that give `target` the datum's value. They may use an int `v`.
  void write(const std::string &target, const Datum &datum, Dice dice, Code &body);
  /// The same for a mesh's outputs or payload, of which a tame pipeline assigns each vector or matrix whole.
  void writeForMesh(const std::string &target, const Datum &datum, Dice dice, Code &body);
  /// Gives some parts of the datum new values, and writes those.
  void revise(const std::string &target, Datum &datum, Dice dice, Code &body);
  /// Adds the statements that store most of the scalars of `value` to `Seen`.
  void report(const std::string &value, const Datum &datum, const Vertices &vertices, Dice dice, Code &body);
  /// The start of a loop of the int `counter` up to `count`.
  static std::string loop(const std::string &counter, size_t count, Dice &dice);

  std::string caseFile(Dice dice) const;

  const PipelineOptions options;
  /// Whether `half` and the minimum-precision types have 16 bits.
  const bool hasNarrowTypes;
  const bool isRowMajorDefault;
  /// Whether a column-major matrix takes a vertex attribute for each column, as it does in Direct3D.
  const bool feedsColumns;
  /// Whether it keeps clear of the forms that DXC crashes on or refuses, as most mixed pipelines do.
  const bool isTame;
  bool isTameOnVulkan() const { return isTame && options.isVulkan; }
  std::vector<std::string> entryPoints;
  /// Whether signatures are packed tightly, so that both sides must declare the same fields.
  bool packsTightly = false;

private:
  void writeThroughFunction(const std::string &target, const Datum &datum, Dice dice, Code &body);
  void writeSwizzled(const std::string &target, const Datum &datum, Dice dice, Code &body);
  void copy(const std::string &target, const std::string &value, const Datum &datum, Dice dice, Code &body);
  void reportParts(const std::string &value, const Datum &datum, const Vertices &vertices, Dice dice,
                   Code &body);

  Code code;
  unsigned names = 0;
};

} // namespace hlslc::runtime::pipelines
