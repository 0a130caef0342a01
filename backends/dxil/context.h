#pragma once

#include "ir/core/module.h"

#include <llvm/ADT/Twine.h>

namespace hlslc::dxil {

struct Options {
  bool packOptimized = false;
  bool payloadQualifiers = false;
  /// The hint for a branch that has none of its own.
  ir::ControlHint defaultBranchHint = ir::ControlHint::None;
};

/// What every step of one compile shares.
struct Context {
  ir::Module &module;
  ir::Diagnostics &diagnostics;
  Options options;

  bool isLibrary() const { return module.options.stage == ir::Stage::Library; }
  bool hasShaderModel(unsigned minor) const { return module.options.shaderModelMinor >= minor; }
  void error(ir::SourceLoc loc, const llvm::Twine &message) const { diagnostics.error(loc, message.str()); }

  /// Reports an error unless the profile is at least shader model 6.`minor`.
  void requireShaderModel(unsigned minor, ir::SourceLoc loc, const llvm::Twine &feature) const {
    if (!hasShaderModel(minor))
      error(loc, feature + " requires shader model 6." + llvm::Twine(minor) + " or later");
  }
};

/// A function with a body, and the shader that it belongs to.
struct Unit {
  ir::Function &function;
  /// Null for a library function, which any stage may call.
  const ir::EntryPoint *entry = nullptr;

  ir::Stage stage() const { return entry ? entry->stage : ir::Stage::Library; }
  bool isPatchConstantFunction() const { return entry && entry->patchConstantFunction == &function; }
};

} // namespace hlslc::dxil
