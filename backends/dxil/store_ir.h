#pragma once

#include "backends/api/target.h"

namespace hlslc::dxil {

/// What a library will hold for -link. It has to be taken before the lowerings change the module.
class IrForLinking {
public:
  IrForLinking(ir::Module &module, const TargetRequest &request);

  /// Does nothing to a shader.
  void addTo(std::string &container) const;

private:
  std::string plain, withDebugInfo;
};

} // namespace hlslc::dxil
