#pragma once

#include "ir/core/value.h"

// What the lowerings promise of each instruction, beyond the ops that they remove. Each is an
// ir::InstructionRule: it gives what is broken, or null.

namespace hlslc::spirv {

const char *readsNoVertex(const ir::Value &instruction);
const char *marksNoFixedIndex(const ir::Value &instruction);
const char *isNoWaveOpInSwitch(const ir::Value &instruction);
const char *accessesBuffersThroughViews(const ir::Value &instruction);
const char *hasInstruction(const ir::Value &instruction);
const char *jumpsOneLevel(const ir::Value &instruction);

} // namespace hlslc::spirv
