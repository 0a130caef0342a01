// What the wrappers of lower/boundary_types.h are in DXIL.
#pragma once

#include "backends/dxil/lower/boundary_types.h"
#include "backends/dxil/write/instruction_printer.h"

namespace hlslc::dxil {

/// The struct of a matrix that `matrixName` has named. That of bools says i1, although memory holds i32.
Type *matrixType(Symbols &symbols, llvm::StringRef name, ir::ScalarKind scalar);

Type *wrapperType(Symbols &symbols, const ir::Type *wrapper);
/// From the constant that the wrapper holds.
Value *wrapperConstant(Symbols &symbols, const ir::Value *wrapper);

/// A matrix from its scalars, and the reverse. No instruction does that, so they go through memory.
Value *packMatrix(InstructionPrinter &code, Symbols &symbols, const ir::Value *construct);
Value *unpackMatrix(InstructionPrinter &code, Symbols &symbols, const ir::Value *extract);

/// Whether `ref` leads to the scalars of a matrix, or to that of a vector of one. It has no pointer of its
/// own: the next two functions make the accesses that DXC's linker can take apart.
bool isWrappedRef(const ir::Value *ref);
Value *loadWrapped(InstructionPrinter &code, Symbols &symbols, ir::Value *ref);
Value *storeWrapped(InstructionPrinter &code, Symbols &symbols, ir::Value *ref, Value *value);

/// What to allocate for a variable that has a matrix or several dimensions, and null for any other. The
/// validator refuses the second, and DXC's linker can index the first only if it is flat.
Type *flatStorage(Symbols &symbols, const ir::Type *variable);

} // namespace hlslc::dxil
