// What a module may hold at one point of a compile.
#pragma once

#include "ir/core/op_set.h"
#include "ir/core/target_description.h"
#include "ir/core/value.h"

#include <llvm/ADT/SmallVector.h>

namespace hlslc::ir {

/// Code that is valid, but that only some stages of a compile allow.
HLSLC_NAMED_ENUM(Form,
                 Calls,              // calls to functions that have a body
                 EndingLatches,      // latches that end the shader
                 Statics,            // uses of static globals that are written
                 PartialOperands,    // a payload that is part of a variable
                 Aggregates,         // arrays, structs and degenerate matrices as values
                 StructVariables,    // variables that hold handles within structs
                 StructInterface,    // inputs and outputs that hold structs, and streams named by a ref
                 Unfolded,           // Insert, matrix arithmetic, loads of resources, indices out of range
                 PreciseMarks,       // Precise ops
                 InterpolatedValues, // an Interpolate of a value, and not of a ref
                 CarriedHandles,     // handles that are stored, selected or merged, and NonUniform ops
                 Unfinished,         // Vars amid code, unmarked resources, ops that the stage lacks
                 // Only a target's lowerings make the rest.
                 TargetOps,
                 TargetInterface, // inputs and outputs as the target declares them, with no elements
                 FlatRecords,     // refs to a node's records in the form that flattenRecords gives them
                 UnboundedArrays, // in views of buffers
                 SignedIndices)

using Forms = EnumSet<Form>;

constexpr Forms operator|(Forms some, Forms more) { return Forms::fromBits(some.bits | more.bits); }
constexpr Forms operator-(Forms some, Forms others) { return some.without(others); }

/// What the front end may make. None of it is left once the module is legal.
inline constexpr Forms FrontEndForms = {
    Form::Calls,        Form::EndingLatches,      Form::Statics,         Form::PartialOperands,
    Form::Aggregates,   Form::StructVariables,    Form::StructInterface, Form::Unfolded,
    Form::PreciseMarks, Form::InterpolatedValues, Form::CarriedHandles,  Form::Unfinished};

/// A rule of a target's own. It gives what an instruction breaks, as a sentence, or null.
using InstructionRule = const char *(*)(const Value &instruction);

/// The default is that of a legal module, which is what a target receives.
struct Contract {
  Forms allowed;
  OpSet refusedOps;
  llvm::SmallVector<InstructionRule, 2> rules;
};

} // namespace hlslc::ir
