// The steps that bring a module to what the printer knows. steps.cpp lists them in their order.
#pragma once

#include "backends/dxil/translation.h"

namespace hlslc::dxil {

/// Reports the ops and globals that only Vulkan has, which a module from a file may hold.
void refuseVulkanCode(const Translation &translation);

/// The functions that are not inlined, and their calls, get DXC's calling convention.
void lowerCalls(const Translation &translation);

/// Variables and globals become one-dimensional arrays of scalars, without bools. What other shaders see
/// keeps its structs, and has its scalars in the order that DXC gives them. A long vector counts as a scalar.
void lowerMemory(const Translation &translation);

/// Expands the math that DXIL lacks, and splits the rest into scalars. Long vectors stay whole where they
/// can.
void scalarize(const Translation &translation);

/// Math that DXIL has in another shape, or for other types, becomes that.
void lowerMath(const Translation &translation);

/// Stage inputs and outputs become signature operations and system value reads.
void lowerInterface(const Translation &translation);

/// Reads of constant buffers and tbuffers become loads of 16-byte rows.
void lowerConstantBuffers(const Translation &translation);

/// Atomics on buffers and texels become operations on a handle and coordinates.
void lowerAtomics(const Translation &translation);

/// Loads and stores of structured and byte address buffers become accesses by address. With optimisation on,
/// neighbours share one.
void lowerRawBuffers(const Translation &translation);

/// Sampling, texel access, queries and residency.
void lowerTextures(const Translation &translation);

/// Before shader model 6.6, a variable keeps track of whether a lane is a helper.
void trackHelperLanes(const Translation &translation);

/// Wave and quad ops.
void lowerWaves(const Translation &translation);

/// Ray tracing, by shaders, by queries and through hit objects.
void lowerRays(const Translation &translation);

/// The objects of work graphs become annotated handles, and their records flat structs.
void lowerNodes(const Translation &translation);

/// Derivatives, barriers, system queries, and the ops of pixel, geometry, mesh and amplification shaders.
void lowerStageOps(const Translation &translation);

/// Removes the vectors and refs that now only stand between scalars.
void removeLeftovers(const Translation &translation);

/// Moves to each function's start the reads of inputs at constant places, and the handles of resources that
/// are no arrays, so that `simplify` leaves one of each.
void hoistInvariants(const Translation &translation);

/// Moves the test that starts a loop to its latch, and repeats it before the loop.
void rotateLoops(const Translation &translation);

/// The shared simplifier, kept to the ops that DXIL has. The steps after it make code that it would undo.
void simplify(const Translation &translation);

/// A sum of a product becomes a Mad, whatever else uses the product.
void fuseMultiplyAdds(const Translation &translation);

/// A raw load ends at the last component that is used.
void narrowLoads(const Translation &translation);

/// Replaces the operands that the validator refuses, or that DXIL leaves undefined.
void legalizeOperands(const Translation &translation);

/// A mesh shader's payload becomes the result of an operation.
void lowerMeshPayloads(const Translation &translation);

/// Reports, at its source line, the code that Microsoft's validator would refuse.
void checkCode(const Translation &translation);

/// Reports loops with no way out, and paths on which a mesh or amplification shader misses its one call.
void checkFlow(const Translation &translation);

/// Where lanes must meet after a loop, every way out of it goes through its end.
void funnelLoopExits(const Translation &translation);

/// Keeps the work before a `break` in the turn of the loop that reaches it.
void guardBreaks(const Translation &translation);

/// Handles become the operations that this shader model creates them with. Afterwards a resource is `used`
/// only if one of those names it.
void lowerHandles(const Translation &translation);

} // namespace hlslc::dxil
