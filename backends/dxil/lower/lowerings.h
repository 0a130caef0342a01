// The lowerings that bring a function to what the printer knows, in the order in which they run.
#pragma once

#include "backends/dxil/context.h"

#include <llvm/ADT/DenseMap.h>

namespace hlslc::dxil {

struct ResourceTable;
struct Signatures;

/// Libraries: structs, arrays and matrices cross function boundaries by pointer. Takes the whole module.
void lowerCalls(const Context &context);

/// Variables and globals become one-dimensional arrays of scalars, without bools. Takes the whole module,
/// and replaces the payload globals in each entry's interface.
void lowerMemory(const Context &context);

/// Expands the math that DXIL lacks, and leaves only scalar arithmetic.
void lowerMath(const Context &context, ir::Function &function);

/// Stage inputs and outputs become signature operations and system value reads.
void lowerInterface(const Context &context, const Unit &unit, const Signatures &signatures);

/// For the result of a read that has the Sparse flag, the calls that it was made from.
using SparseReads = llvm::DenseMap<ir::Value *, llvm::SmallVector<ir::Value *, 1>>;

/// Refs into constant, structured and raw buffers become accesses by address.
void lowerBuffers(const Context &context, ir::Function &function, SparseReads &sparseReads);

/// Sampling, texel access, queries and residency.
void lowerTextures(const Context &context, ir::Function &function, SparseReads &sparseReads);

/// Waves, derivatives, barriers, ray tracing and the ops of single stages.
void lowerIntrinsics(const Context &context, const Unit &unit);

/// Moves to the function's start the reads of inputs at constant places, and the handles of resources that
/// are no arrays, so that `simplify` leaves one of each.
void hoistInvariants(const Unit &unit);

// `ir::simplify` runs here. What follows makes code that it would undo.

/// Fuses multiplies with adds, narrows loads to the components that are used, and removes the operands
/// that the validator refuses or that DXIL leaves undefined.
void finishInstructions(const Context &context, ir::Function &function);

/// A ray shader's payloads become its parameters, and a mesh shader's the result of an operation.
void lowerPayloads(const Context &context, const ir::EntryPoint &entry);

/// Keeps the work before a `break` in the turn of the loop that reaches it. Takes the whole module.
void guardBreaks(const Context &context);

/// Handles become the operations that this shader model creates them with.
void lowerHandles(const Context &context, ir::Function &function, const ResourceTable &resources);

} // namespace hlslc::dxil
