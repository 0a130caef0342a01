// GLSL's own lowerings, in the order of lowering_table.cpp.
#pragma once

#include "backends/glsl/compilation.h"

namespace hlslc::glsl {

/// Refuses the ops and resources that no version has, and records how each resource is used.
void checkModule(Compilation &compilation);

/// Records the stage's `layout` declarations.
void addSettings(Compilation &compilation);

/// Makes inputs and outputs into built-ins and variables that the language can declare, and applies the flags
/// on the position.
void lowerInterface(Compilation &compilation);

/// GLSL's `discard` ends the lane, where Direct3D's leaves it as a helper. If that could be seen, the lane
/// only notes it, and is discarded at the end. It also lowers IsHelperLane.
void lowerDiscards(Compilation &compilation);

/// Makes a switch of each variable index into resources that the version does not allow.
void switchOnIndices(Compilation &compilation, ir::Function &function);

/// Barriers, interpolation, derivatives, the output of a geometry shader, and the rasterizer's queries.
void lowerStageOps(Compilation &compilation, ir::Function &function);

/// Runs a hull shader's two functions from one `main`, and a pixel shader within its interlock.
void wrapEntry(Compilation &compilation);

void lowerWaves(Compilation &compilation, ir::Function &function);

/// Gives each pair of a texture and a sampler a variable, and spells the ops on textures and images.
void lowerTextures(Compilation &compilation);

/// As the names of the functions for memory and for images end.
const char *atomicName(const ir::Value &atomic);
void lowerAtomics(Compilation &compilation, ir::Function &function);

/// Rewrites the ops that GLSL lacks, or defines for less than HLSL does.
void expandOps(Compilation &compilation, ir::Function &function);

/// Computes 16-bit values in 32 bits.
void widenScalars(Compilation &compilation);

/// Spells the ops that are more than one operator or function.
void lowerArithmetic(Compilation &compilation, ir::Function &function);

/// Requires what the types of values and variables need, and `precise`.
void checkTypes(Compilation &compilation);

/// Gives each block, image and combined sampler a number of its own.
void assignBindings(Compilation &compilation);

} // namespace hlslc::glsl
