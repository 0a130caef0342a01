// A test of where a compiler reads the scalars of one buffer.
#pragma once

#include "runtime-tests/harness/check.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace hlslc::runtime::conformance {

enum RuleSet : uint8_t { Dx, Relaxed, Std, Scalar };
constexpr llvm::StringLiteral RuleSetNames[] = {"dx", "relaxed", "std", "scalar"};

struct Leaf {
  /// The HLSL scalar type. Of a bit field or a min-precision integer, `uint16_t` stands for the low 16 bits.
  std::string type;
  /// An expression, which may use `zero`: a uint that the compiler cannot know.
  std::string path;
  /// By RuleSet; none where the rule set does not say.
  std::array<std::optional<uint32_t>, 4> offsets;
};

struct LayoutCase {
  std::string name;
  std::vector<std::string> flags;
  /// Declares one buffer, in `b0` or `t0`.
  std::string declarations;
  std::vector<Leaf> leaves;

  bool appliesTo(RuleSet rules) const { return leaves.front().offsets[rules].has_value(); }
};

/// One for each rule, with its offsets written out.
std::vector<LayoutCase> namedCases();
/// Its offsets follow from the published rules, by code that no compiler shares.
LayoutCase randomCase(uint64_t seed);

/// Fills the buffer so that each value tells its own address, and runs a shader that reads every leaf. Gives
/// a line for each leaf that came from the wrong byte, or nothing.
std::string checkLayout(const LayoutCase &test, RuleSet rules, Compiler &compiler, Runner &runner,
                        const Validators &validators);

} // namespace hlslc::runtime::conformance
