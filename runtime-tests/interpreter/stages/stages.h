// The fixed-function work around each kind of shader.
#pragma once

#include "runtime-tests/interpreter/stages/linkage.h"

#include <deque>
#include <vector>

namespace hlslc::runtime::interpreter {

/// A point, a line, a triangle or a patch, as the outputs of the stage that made it.
struct Primitive {
  std::vector<Varyings> vertices;
  /// SV_PrimitiveID, unless a shader gives another.
  uint32_t id = 0;
  /// A mesh shader's outputs for the primitive as a whole.
  Varyings attributes;
};
using Primitives = std::vector<Primitive>;

/// The position of the `index`th element of a grid, in which x changes fastest.
Extent positionInGrid(uint32_t index, const Extent &size);
void forEachIndex(const Extent &size, llvm::function_ref<void(Extent)> visit);

/// Runs one group of a compute, amplification or mesh shader.
void runGroup(Machine &machine, Extent groupId, StageOperations stage = nullptr);

/// Draws with the fixed state that the Vulkan runner uses.
void draw(std::deque<Machine> &shaders);
void dispatchRays(std::deque<Machine> &shaders);
void dispatchGraph(std::deque<Machine> &nodes);

Primitives runTessellation(const Machine &vertexShader, Machine &hull, Machine &domain,
                           const Primitives &patches);
Primitives runGeometryShader(const Machine &previous, Machine &geometry, const Primitives &inputs);
Primitives runMeshShaders(Machine *amplification, Machine &mesh);
void rasterize(const Machine &previous, Machine &pixelShader, const Primitives &primitives);

} // namespace hlslc::runtime::interpreter
