// Turns a checked translation unit into IR.
#pragma once

#include "ir/core/module.h"

namespace hlslc::ast {
class Context;
} // namespace hlslc::ast
namespace hlslc::lex {
class Source;
} // namespace hlslc::lex

namespace hlslc::lower {

struct Options {
  /// For the layout tools: a missing entry point is no error, and gives a module of declarations alone.
  bool entryIsOptional = false;
  /// `-export-shaders-only`
  bool exportShadersOnly = false;
  /// `-Gfa` gives Flatten and `-Gfp` Branch: the hint of an `if` or `switch` that has none.
  ir::ControlHint defaultBranchHint = ir::ControlHint::None;
  /// `-precise-output`: semantics.
  std::vector<std::string> preciseOutputs;
  /// `-fspv-use-legacy-buffer-matrix-order`: `Load<T>` and `Store<T>` take matrices row by row.
  bool rowMajorRawMatrices = false;
  /// The rule set `dx` comes from `-fvk-use-dx-layout`, and so stands for `vk-dx`.
  bool keepsDxcLayouts = false;
};

/// Each loop that has [unroll(n)], with its n. The count changes no code, so the IR does not hold it.
using UnrollCounts = std::vector<std::pair<ir::SourceLoc, uint32_t>>;

/// Fills `module`, whose `options` are set; `options.ruleSet` names the layout rules. Every resource is
/// declared, and the functions that an entry point or an export can reach. Returns false after an error.
bool lowerTranslationUnit(ast::Context &context, lex::Source &source, const Options &options,
                          ir::Module &module, ir::Diagnostics &diagnostics,
                          UnrollCounts *unrollCounts = nullptr);

} // namespace hlslc::lower
