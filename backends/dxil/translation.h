#pragma once

#include "ir/core/module.h"

#include <llvm/ADT/Twine.h>

namespace hlslc::dxil {

/// A function with a body, and the shader that it belongs to.
struct Routine {
  ir::Function &function;
  /// Null for a function that is only called.
  const ir::EntryPoint *entry = nullptr;
  /// The shader that it runs in; null for a library function, which any stage may call.
  const ir::EntryPoint *shader = entry;

  ir::Stage stage() const { return shader ? shader->stage : ir::Stage::Library; }
  /// The globals that a ray shader has as its parameters in DXIL.
  llvm::ArrayRef<ir::Global *> rayPayloads() const {
    return ir::isRayStage(stage()) ? llvm::ArrayRef(entry->interface) : llvm::ArrayRef<ir::Global *>();
  }
  bool isPatchConstantFunction() const { return entry && entry->patchConstantFunction == &function; }
};

/// The module that is on its way to DXIL. Steps hand nothing to each other but the module itself.
struct Translation {
  ir::Module &module;
  ir::Diagnostics &diagnostics;

  bool isLibrary() const { return module.options.stage == ir::Stage::Library; }
  bool hasShaderModel(unsigned minor) const { return module.options.shaderModelMinor >= minor; }
  void error(ir::SourceLoc loc, const llvm::Twine &message) const { diagnostics.error(loc, message.str()); }

  /// Reports an error unless the profile is at least shader model 6.`minor`.
  void requireShaderModel(unsigned minor, ir::SourceLoc loc, const llvm::Twine &feature) const {
    if (!hasShaderModel(minor))
      error(loc, feature + " requires shader model 6." + llvm::Twine(minor) + " or later");
  }

  /// Every function with a body, those of entry points first.
  std::vector<Routine> routines() const;
};

} // namespace hlslc::dxil
