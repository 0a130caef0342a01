// What holds of every instruction once a step has run. Each gives what an instruction breaks, or null.
#pragma once

#include "ir/core/value.h"

namespace hlslc::dxil::rules {

/// A dx.op call names an operation, and has its operands and its result.
const char *callsAreWellFormed(const ir::Value &instruction);

const char *aggregatesPassByPointer(const ir::Value &instruction);
const char *memoryIsFlat(const ir::Value &instruction);
const char *mathIsScalar(const ir::Value &instruction);
const char *mathHasOverloads(const ir::Value &instruction);
const char *noStageVariables(const ir::Value &instruction);
const char *noConstantBufferReads(const ir::Value &instruction);
const char *noResourceAtomics(const ir::Value &instruction);
const char *noRawBufferAccesses(const ir::Value &instruction);
const char *noLeftovers(const ir::Value &instruction);
const char *noRefusedOperands(const ir::Value &instruction);
const char *noMeshPayloads(const ir::Value &instruction);

} // namespace hlslc::dxil::rules
