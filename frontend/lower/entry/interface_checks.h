// The rules for an entry point's inputs and outputs as a whole.
#pragma once

#include "frontend/lower/program.h"

namespace hlslc::lower {

/// No long vector passes between stages.
void checkVectorWidths(ProgramLowering &program, const ast::FunctionDecl *decl);
void checkRayParameterCount(ProgramLowering &program, const ast::FunctionDecl *decl,
                            const ir::EntryPoint &entry);
/// `entry.interface` is complete.
void checkInterface(ProgramLowering &program, const ast::FunctionDecl *decl, const ir::EntryPoint &entry);

} // namespace hlslc::lower
