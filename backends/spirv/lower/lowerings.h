#pragma once

#include "backends/spirv/compilation.h"

// The steps from a legal module to one that the printer can write instruction by instruction, in the order in
// which they run. Each has a file of its own name, requires the capabilities of what it makes, and reports
// what Vulkan cannot do. lowering_table.cpp names them, gives their contracts, and adds
// those of ir/passes/lower.

namespace hlslc::spirv {

/// Declares the capabilities and extensions that inline SPIR-V asks for, and those that DXC would add
/// unasked.
void declareInlineSpirv(Compilation &compilation);

/// Refuses the exported and external functions that the environment cannot link.
void checkLinkage(Compilation &compilation);

/// Turns the entry's attributes, and the flags about floats, into execution modes.
void addExecutionModes(Compilation &compilation, ir::EntryPoint &entry);

/// Makes the quads of a thread group those that Direct3D says.
void formQuads(Compilation &compilation, ir::EntryPoint &entry);

/// Gives each matrix among the vertex inputs a location for each row of its signature element.
void splitMatrixInputs(Compilation &compilation, ir::EntryPoint &entry);

/// Makes each stage input and output the variable that Vulkan wants, with its decorations, and converts at
/// the accesses. Afterwards the entry's interface lists exactly the variables to declare.
void lowerInterface(Compilation &compilation, ir::EntryPoint &entry);

/// Under SPV_NV_mesh_shader, lowers DispatchMesh and a mesh shader's reads of its payload.
void lowerNvPayloads(Compilation &compilation, ir::EntryPoint &entry);

/// Makes groupshared floats that are compared and exchanged into integers, which alone SPIR-V can do that to.
void retypeSharedFloats(Compilation &compilation);

/// Requires what each handle's index needs, and keeps the NonUniform flag only where there is a variable one.
void checkHandles(Compilation &compilation, StagedFunction staged);

/// Gives a variable the storage class of the one kind of op that takes it as a payload, which saves copying
/// it.
void movePayloads(Compilation &compilation, StagedFunction staged);

/// Lowers ray tracing, ray queries and DispatchMesh, and copies their payloads to Vulkan's storage classes.
void lowerRays(Compilation &compilation, StagedFunction staged);

/// Flattens the records of work graphs, and sees that each node object comes from one input or output. The
/// printer knows the ops that stay.
void lowerNodes(Compilation &compilation);

/// Lowers discard, barriers, interpolation, geometry and mesh output, clocks and printf.
void lowerStageOps(Compilation &compilation, StagedFunction staged);

/// Puts the accesses to rasterizer-ordered views in a critical section that each path enters and leaves once.
void placeInterlock(Compilation &compilation, StagedFunction staged);

/// Lowers wave and quad ops.
void lowerWaves(Compilation &compilation, StagedFunction staged);

/// Lowers texture and typed buffer ops, and derivatives.
void lowerTextures(Compilation &compilation, StagedFunction staged);

/// Afterwards each access to a buffer starts at a view or a device pointer whose type has exactly the bytes'
/// form: no bools, no strided vectors, and members in order.
void lowerBuffers(Compilation &compilation, StagedFunction staged);
/// Whether `value` is a ref of the kind that it replaces.
bool isBufferRef(ir::Value *value);

/// Lowers the atomics on groupshared memory and texels.
void lowerAtomics(Compilation &compilation, StagedFunction staged);
/// Does what `atomic` does, to `ref`, which may see the same bits as another scalar kind.
ir::Value *emitAtomic(Compilation &compilation, ir::Builder &builder, const ir::Value *atomic,
                      ir::Value *ref);

/// Gives a hull shader one function, which runs the patch constant function once after all control points.
void joinHullPhases(Compilation &compilation, ir::EntryPoint &entry);

/// Leaves one variable for each built-in, with the decorations and the kind of load that its stage calls for.
void mergeBuiltins(Compilation &compilation, StagedFunction staged);

/// Spells out the ops that have no instruction, or one that means something else.
void expandOps(Compilation &compilation, StagedFunction staged);
/// Whether SPIR-V or GLSL.std.450 has the op, with HLSL's meaning and as Vulkan allows it.
bool isNative(const ir::Prototype &op);

/// Rewrites the conversions and functions whose instruction takes other operands.
void lowerArithmetic(Compilation &compilation, StagedFunction staged);

/// Makes one instruction of `f32tof16(a) | f32tof16(b) << 16`.
void joinHalves(Compilation &compilation, StagedFunction staged);

/// Before SPIR-V 1.4, gives each Select of vectors a vector of conditions.
void splatConditions(Compilation &compilation, StagedFunction staged);

/// Gives loads and stores the memory operands that polling loops and the Vulkan memory model need.
void qualifyAccesses(Compilation &compilation);

/// Picks the shortest instructions for making vectors and matrices.
void selectComposites(Compilation &compilation, StagedFunction staged);

/// Turns the remaining arithmetic and composite ops into Target ops.
void selectInstructions(Compilation &compilation, StagedFunction staged);

/// Takes integers from before a change of sign, where the instruction does not care.
void skipSignCasts(Compilation &compilation, StagedFunction staged);

/// Fills in Compilation::descriptors.
void assignDescriptors(Compilation &compilation);

} // namespace hlslc::spirv
