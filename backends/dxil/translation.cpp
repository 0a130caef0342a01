#include "backends/dxil/translation.h"

#include <llvm/ADT/SmallPtrSet.h>

namespace hlslc::dxil {

std::vector<Routine> Translation::routines() const {
  std::vector<Routine> all;
  llvm::SmallPtrSet<const ir::Function *, 2> listed;
  for (const ir::EntryPoint &entry : module.entryPoints)
    for (ir::Function *function : {entry.function, entry.patchConstantFunction})
      if (function && listed.insert(function).second)
        all.push_back({*function, &entry});
  for (ir::Function *function : module.functions)
    if (!function->isExternal && !listed.contains(function))
      all.push_back({*function, nullptr, isLibrary() ? nullptr : &module.entryPoints.front()});
  return all;
}

} // namespace hlslc::dxil
