// The targets that one compile can choose from.
#pragma once

#include "backends/api/target.h"

#include <llvm/Support/Error.h>

#include <memory>

namespace hlslc::driver {

class TargetRegistry {
public:
  struct Entry {
    const Target *target;
    /// Empty for a built-in target.
    std::string pluginPath;
  };

  /// Starts with the built-in targets, of which the first is the default.
  TargetRegistry();

  llvm::Error load(llvm::StringRef pluginPath);
  /// Loads the files, and the `.so` files of the folders, in HLSLC_PLUGIN_PATH.
  llvm::Error loadFromEnvironment();
  /// Loads the plugins that were installed with the compiler. Most compiles need none, and skip the cost.
  /// If the file hlslc-WANTED holds the target `wanted`, it alone is loaded.
  llvm::Error loadInstalled(llvm::StringRef wanted = {});

  const Target *find(llvm::StringRef name) const;
  bool isBuiltIn(llvm::StringRef name) const;
  llvm::ArrayRef<Entry> entries() const { return all; }

private:
  llvm::Error loadFolder(llvm::StringRef folder);

  std::vector<Entry> all;
  std::vector<std::unique_ptr<Target>> owned;
};

} // namespace hlslc::driver
