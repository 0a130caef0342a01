// Makes one module of several libraries. docs/linking.md gives the rules.
#pragma once

#include "ir/core/module.h"

namespace hlslc::ir {

struct LinkInput {
  std::string name; ///< For messages.
  std::string text; ///< The library's module, in the text form.
};

struct LinkOptions {
  /// For a shader.
  std::string entryPoint;
  /// For a library: the values of -exports, and -export-shaders-only.
  std::vector<std::string> exports;
  bool exportsShadersOnly = false;
};

/// Fills an empty module, whose options give the profile, with the code that its shaders and exports reach.
/// That is not optimised yet. `targetOptions` becomes the flags that the libraries hand on.
///
/// Code that came without locations has the line 0, and a "file" that names its function and its library.
/// Returns false after an error.
bool link(llvm::ArrayRef<LinkInput> inputs, const LinkOptions &options, Module &module,
          Diagnostics &diagnostics);

} // namespace hlslc::ir
