// Divides a patch's domain.
#pragma once

#include "backends/dxil/binary/model/shader_info.h"

#include <array>
#include <vector>

namespace hlslc::runtime::interpreter {

struct Tessellation {
  /// SV_DomainLocation, in steps of 2^-16. Each is listed once.
  std::vector<std::array<double, 3>> points;
  /// Indices of one, two or three points.
  std::vector<std::vector<uint32_t>> primitives;
};

/// The points are Direct3D's. Which of them a triangle joins, between two rings, is up to each driver.
Tessellation tessellate(dxil::TessellatorDomain domain, dxil::TessellatorPartitioning partitioning,
                        dxil::TessellatorOutput output, llvm::ArrayRef<double> edges,
                        llvm::ArrayRef<double> inside);

} // namespace hlslc::runtime::interpreter
