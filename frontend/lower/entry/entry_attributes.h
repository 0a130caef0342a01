#pragma once

#include "frontend/lower/program.h"

namespace hlslc::lower {

/// Reads and checks the attributes of an entry function, and its root signature. `entry.stage` is set.
void readEntryAttributes(ProgramLowering &program, const ast::FunctionDecl *decl, ir::EntryPoint &entry);

/// The function that a hull shader's attribute names. Null if it has none, or after an error.
const ast::FunctionDecl *findPatchConstantFunction(ProgramLowering &program, const ast::FunctionDecl *decl);

/// As `[shader]` spells it.
llvm::StringRef stageName(ir::Stage stage);

} // namespace hlslc::lower
