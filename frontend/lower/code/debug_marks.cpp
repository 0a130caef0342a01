// What a function's code says for a debugger: its scopes, its steps, and where its variables are.
#include "frontend/lower/code/function.h"

#include <llvm/Support/SaveAndRestore.h>

namespace hlslc::lower {

void FunctionLowering::inScope(const ast::Stmt *owner, llvm::ArrayRef<const ast::Stmt *> statements,
                               llvm::function_ref<void()> body) {
  if (!scope || llvm::none_of(statements, llvm::IsaPred<ast::VarStmt>))
    return body();
  llvm::SaveAndRestore within(scope, program.debug->scopeOf(owner, owner->loc, scope));
  body();
}

void FunctionLowering::addRecord(const ir::DebugRecord &record) {
  module.debug.edit(builder.region().recordsAt(builder.position().before)).push_back(record);
}

void FunctionLowering::describe(const ast::VarDecl *var, ir::Value *value, uint32_t parameter) {
  if (scope && !var->name.empty())
    addRecord(program.debug->record(var, scope, value, parameter));
}

void FunctionLowering::step(ast::Loc loc) {
  if (!module.debug.keepsValues)
    return;
  at(loc);
  builder.op(ir::Op::DebugStep, {});
}

void FunctionLowering::fallTo(ir::Op op, ir::Construct *target) {
  ir::Value *jump = builder.terminate(op, {}, target);
  // The latest line may be in an arm that did not run.
  if (scope && jump->previous && jump->previous->isConstruct())
    jump->loc = {.scope = scope};
}

} // namespace hlslc::lower
