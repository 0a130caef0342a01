#pragma once

#include "backends/spirv/context.h"

// The steps from an optimised module to one that the printer can write instruction by instruction, in the
// order in which they run. Each requires the capabilities of what it makes, and reports what Vulkan cannot
// do.

namespace hlslc::spirv {

class BufferViews;

/// Turns the entry's attributes into execution modes.
void addExecutionModes(Context &context, ir::EntryPoint &entry);

/// Gives the members of an array of structs, among the inputs and outputs, their locations struct by struct.
void splitInterleavedVariables(ir::Module &module, ir::EntryPoint &entry);

/// Gives each matrix among the vertex inputs a location for each row of its signature element.
void splitMatrixInputs(ir::Module &module, ir::EntryPoint &entry);

/// Makes each stage input and output the variable that Vulkan wants, with its decorations, and converts at
/// the accesses. Afterwards the entry's interface lists exactly the variables to declare.
void lowerInterface(Context &context, ir::EntryPoint &entry);

/// Under SPV_NV_mesh_shader, lowers DispatchMesh and a mesh shader's reads of its payload.
void lowerNvPayloads(Context &context, ir::EntryPoint &entry);

/// Makes groupshared floats that are compared and exchanged into integers, which alone SPIR-V can do that to.
void retypeSharedFloats(Context &context);

/// Makes each index into a bounded array of resources a constant, by switching on it at each access.
void switchOnResourceIndices(ir::Module &module, ir::Function &function);

/// Lowers ray tracing, ray queries and DispatchMesh, and moves their payloads to Vulkan's storage classes.
void lowerRaysAndTasks(Context &context, Unit unit);

/// Lowers discard, barriers, interpolation, geometry and mesh output, clocks and printf.
void lowerStageOps(Context &context, Unit unit);

/// Puts the accesses to rasterizer-ordered views in a critical section that each path enters and leaves once.
void placeInterlock(Context &context, Unit unit);

/// Lowers wave and quad ops, and makes if-chains of the switches around them, as OpSwitch may split lanes
/// that take one arm.
void lowerWaves(Context &context, Unit unit);

/// Lowers texture and typed buffer ops, and derivatives.
void lowerTextures(Context &context, Unit unit);

/// Afterwards each ref into a buffer starts at a view or a device pointer whose type has exactly the bytes'
/// form: no bools, no strided vectors, and members in order.
void lowerBuffers(Context &context, BufferViews &views, Unit unit);

/// Rewrites the arithmetic that has no instruction of its own.
void lowerArithmetic(Context &context, Unit unit);

/// Loads a read-only vector or matrix whole where several of its parts are read.
void widenLoads(ir::Module &module, ir::Function &function);

/// Afterwards a terminator leaves only its own If, the innermost Loop, or a Switch or Block that is innermost
/// among Loops, Switches and Blocks.
void structurize(ir::Module &module, ir::Function &function);

/// Picks the shortest instructions for making vectors and taking them apart.
void selectComposites(ir::Module &module, ir::Function &function);

/// Turns the remaining arithmetic and atomics into Target ops.
void selectInstructions(Context &context, ir::Function &function);

/// Gives a hull shader one function, which runs the patch constant function once after all control points.
void joinHullPhases(Context &context, ir::EntryPoint &entry);

} // namespace hlslc::spirv
