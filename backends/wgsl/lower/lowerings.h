#pragma once

#include "backends/api/text/lowerings.h"
#include "backends/wgsl/compilation.h"

// The steps from a legal module to one that the writer can print, in the order in which they run. Each has a
// file of its own name, and reports what WebGPU cannot do. lowering_table.cpp adds those of the kit and of
// ir/passes/lower.

namespace hlslc::wgsl {

constexpr text::LoopLanguage Loops = {.hasContinuing = true};
/// The number of elements in a buffer's view.
constexpr llvm::StringLiteral LengthPattern = "arrayLength(&{0})";

llvm::ArrayRef<ir::Lowering<Compilation>> loweringTable();

/// Refuses the ops and resources that no later step could lower.
void checkFeatures(Compilation &compilation);

/// Gives every resource, counter and element of an array a binding of its own.
void assignBindings(Compilation &compilation);

/// Fills in Compilation::uses, and chooses the formats of storage textures and typed buffers.
void surveyResources(Compilation &compilation);

/// Makes each input and output the scalars and vectors that WGSL wants, and converts at the accesses.
void lowerInterface(Compilation &compilation);

/// From shader model 6.6, makes the quads of a group that is even in x and y squares of threads.
void formQuads(Compilation &compilation);

/// Makes each typed buffer a structured buffer of its texels.
void lowerTypedBuffers(Compilation &compilation);

/// Makes reads past the end of a resource give zero, and drops writes there, as Direct3D does. WebGPU may use
/// any other address within it.
void checkBounds(Compilation &compilation, ir::Function &function);

/// Lowers texture ops and derivatives.
void lowerTextures(Compilation &compilation, ir::Function &function);

/// Lowers wave and quad ops.
void lowerWaves(Compilation &compilation, ir::Function &function);

/// Lowers atomic ops, and the loads and stores of the memory that they use.
void lowerAtomics(Compilation &compilation);

/// Lowers barriers and discard.
void lowerStageOps(Compilation &compilation, ir::Function &function);

/// Spells out the ops that WGSL lacks, or defines otherwise.
void expandOps(Compilation &compilation, ir::Function &function);

/// Rewrites the ops whose operator or function takes other operands.
void lowerArithmetic(Compilation &compilation, ir::Function &function);

/// Keeps a driver from reordering or fusing the arithmetic that is precise.
void keepPrecise(Compilation &compilation, ir::Function &function);

/// Refuses barriers that WGSL cannot prove all threads to reach, and turns off its checks of derivatives and
/// wave ops where they would fail.
void checkUniformity(Compilation &compilation);

} // namespace hlslc::wgsl
