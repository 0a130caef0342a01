// What a module says about its buffers and interfaces, for people and for tools. All of it is read from the
// IR's annotations.
#pragma once

#include "ir/core/module.h"

namespace hlslc::reflect {

/// `-layout-report`: each buffer as a table, and as a picture of its 16-byte rows.
std::string layoutReport(const ir::Module &module);

struct LayoutDiff {
  std::string text;
  bool differs = false;
};
/// `-layout-diff`: what moves between two modules that were made from one source under different rule sets.
LayoutDiff layoutDiff(const ir::Module &first, const ir::Module &second);

/// `-layout-header`: C++ structs with the same bytes as the buffers.
std::string layoutHeader(const ir::Module &module);

/// `-reflect-json`. Bindings appear if the module has been through `ir::assignBindings`. `placements` is the
/// target's PlacementsOutput, if it gave one.
std::string reflectionJson(const ir::Module &module, llvm::StringRef placements = "");

} // namespace hlslc::reflect
