// The entry points of work graphs.
#pragma once

#include "frontend/lower/program.h"
#include "ir/core/builder.h"

namespace hlslc::lower {

/// Fills and checks `entry.node`, from the attributes of the function and of its parameters. The thread group
/// has been read, if the function gives one.
void readNode(ProgramLowering &program, const ast::FunctionDecl *decl, ir::EntryPoint &entry);

/// For the layout tools, which need no profile: adds each node with its records, and with no code.
void declareNodes(ProgramLowering &program);

/// A ref to the argument for `param`, which is the input or an output of `decl`.
ir::Value *bindNodePort(ProgramLowering &program, const ast::FunctionDecl *decl, const ast::VarDecl *param,
                        ir::Builder &builder);

/// Reports the thread identifiers that the node's launch does not have.
void checkNodeSystemValues(ProgramLowering &program, const ir::EntryPoint &entry);

} // namespace hlslc::lower
