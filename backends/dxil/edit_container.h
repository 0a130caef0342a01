#pragma once

#include "backends/api/target.h"

namespace hlslc::dxil {

/// Target::editContainer.
llvm::Expected<std::string> editContainer(const ContainerRequest &request);

} // namespace hlslc::dxil
