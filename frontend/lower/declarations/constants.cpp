#include "frontend/lower/declarations/constants.h"

#include "frontend/lower/code/reshaper.h"

namespace hlslc::lower {

using ast::AttrKind;
using llvm::dyn_cast;

ir::Value *Constants::valueOf(const ast::Expr *expr) {
  llvm::SmallVector<ast::ScalarValue, 16> leaves;
  if (containsObject(expr->type) || !program.canHold(leafCount(expr->type)) || !ast::evaluate(expr, leaves))
    return nullptr;
  ir::Builder builder(program.module);
  return Reshaper(program, builder).constant(expr->type, leaves);
}

ir::Value *Constants::valueOf(const ast::VarDecl *var) {
  bool canBeConstant = var->storage == ast::Storage::Local || var->storage == ast::Storage::Static;
  if (!canBeConstant || !var->type->isConst || !var->init || var->attr(AttrKind::VkExtStorageClass))
    return nullptr;
  auto known = variables.find(var);
  if (known != variables.end())
    return known->second;
  ir::Value *value = valueOf(var->init);
  return variables[var] = value;
}

ir::Value *Constants::idOf(const ast::Expr *expr) {
  const ast::Expr *named = expr;
  while (const auto *conversion = dyn_cast<ast::CastExpr>(named))
    named = conversion->operand;
  const auto *reference = dyn_cast<ast::VarRefExpr>(named);
  if (reference && reference->var->attr(AttrKind::VkConstantId))
    if (auto uniform = program.uniforms.find(reference->var);
        uniform != program.uniforms.end() && uniform->second.global)
      return uniform->second.global;
  ir::Value *constant = valueOf(expr);
  if (!constant)
    program.error(expr->loc, "this operand must be a constant or a specialization constant");
  return constant;
}

ir::Global *Constants::table(ir::Value *constant, llvm::StringRef name) {
  ir::Global *&table = tables[constant];
  if (!table) {
    table = program.module.createGlobal(name, constant->type, ir::Space::Private);
    table->initializer = constant;
    table->isConstant = true;
  }
  return table;
}

} // namespace hlslc::lower
