#include "frontend/lower/differences/differences.h"

#include "frontend/ast/leaves.h"
#include "frontend/ast/ranges.h"
#include "frontend/effects/walk.h"
#include "frontend/lex/source.h"

namespace hlslc::lower {

using llvm::dyn_cast;

void warnOfDxcDifferences(ProgramLowering &program, lex::Source &source) {
  DifferenceFinder(program, source).run();
}

void DifferenceFinder::run() {
  if (!isDxil && !isSpirv)
    return;
  for (const ast::FunctionDecl *reached : program.functions.reached) {
    function = reached;
    const ast::Attr *shader = function->attr(ast::AttrKind::Shader);
    bool isEntry = program.isLibrary() ? shader != nullptr : function == program.functions.reached.front();
    std::optional<ir::Stage> stage = !isEntry              ? std::nullopt
                                     : program.isLibrary() ? declaredStage(program, function)
                                                           : program.module.options.stage;
    for (const ast::VarDecl *param : function->params) {
      if (param->has(ast::Modifier::Payload) ||
          (stage && isRayStage(*stage) && param->has(ast::Modifier::Out)))
        payloadTypes.insert(param->type->canonical);
      else if (isDxil && stage == ir::Stage::Pixel && param->has(ast::Modifier::In))
        checkInputs(*param, param->type);
    }
    auto onStatement = [&](const ast::Stmt *stmt) { checkStatement(stmt); };
    effects::Walk walk(function->body, onStatement);
    while (const ast::Expr *expr = walk.next())
      checkExpression(expr);
  }
  function = nullptr;
  for (const ast::Decl *decl : program.context.unit.globals)
    if (const auto *var = dyn_cast<ast::VarDecl>(decl);
        var && var->init && program.statics.hasInitializerCode(var))
      for (effects::Walk walk(var->init); const ast::Expr *expr = walk.next();)
        checkExpression(expr);
  if (!powers.empty())
    for (const ast::CallExpr *call : callsWithConstants)
      checkExponents(*call);
  checkLoadedMatrices();
  checkPayloadSubscripts();
  checkRegisters();
  checkCounters();
}

void DifferenceFinder::warn(lex::Range range, const llvm::Twine &message) {
  source.diagnostics().warning({"dxc-difference"}, range, message);
}

void DifferenceFinder::warn(const ast::Expr *expr, const llvm::Twine &message) {
  warn(ast::rangeOf(source, expr, expr->loc, expr), message);
}

void DifferenceFinder::checkStatement(const ast::Stmt *stmt) {
  if (const auto *block = dyn_cast<ast::BlockStmt>(stmt);
      block && isSpirv && program.module.mayHave({ir::Op::DispatchMesh}))
    checkAfterDispatchMesh(block->body);
}

void DifferenceFinder::checkExpression(const ast::Expr *expr) {
  if (const auto *call = dyn_cast<ast::CallExpr>(expr)) {
    checkCall(*call);
  } else if (const auto *builtin = dyn_cast<ast::BuiltinCallExpr>(expr)) {
    checkBuiltin(*builtin);
  } else if (llvm::isa<ast::IndexExpr, ast::SwizzleExpr>(expr)) {
    if (const ast::Expr *matrix = containerOf(expr); isDxil && matrix->type->isMatrix())
      checkMatrixPart(expr, matrix);
  } else if (llvm::isa<ast::VarRefExpr, ast::MemberExpr>(expr)) {
    const auto *named = dyn_cast<ast::VarRefExpr>(expr);
    if (isDxil && expr->type->isMatrix())
      checkConstantMatrix(expr);
    else if (isSpirv && named && named->var->storage == ast::Storage::Uniform)
      checkBufferType(expr->type);
  } else if (const auto *choice = dyn_cast<ast::ConditionalExpr>(expr)) {
    if (std::optional<int64_t> known = isDxil && !choice->shortCircuits && expr->type->isScalar()
                                           ? evaluateInteger(choice->condition)
                                           : std::nullopt)
      checkSkippedOperand(expr, *known ? choice->whenFalse : choice->whenTrue);
  } else if (const auto *binary = dyn_cast<ast::BinaryExpr>(expr)) {
    bool isAnd = binary->op == ast::BinaryOp::LogicalAnd;
    if (isSpirv && (isAnd || binary->op == ast::BinaryOp::LogicalOr) && expr->type->isScalar())
      if (std::optional<int64_t> known = evaluateInteger(binary->lhs); known && bool(*known) != isAnd)
        checkSkippedOperand(expr, binary->rhs);
  } else if (const auto *flat = dyn_cast<ast::CastExpr>(expr)) {
    if (isDxil && flat->castKind == ast::CastKind::Flat && leafCount(expr->type) > 1)
      checkBitFields(expr, flat->operand);
  } else if (const auto *list = dyn_cast<ast::ConstructExpr>(expr); list && isDxil) {
    checkBitFields(expr, list->operands);
  }
}

void DifferenceFinder::checkSkippedOperand(const ast::Expr *whole, const ast::Expr *skipped) {
  if (uses.mayWrite(skipped))
    warn(whole, "before HLSL 2021 both sides are evaluated, and DXC skips the one that changes '" +
                    uses.of(skipped).writes.front().name() +
                    "', as the condition is constant; write an 'if' to skip it, or give it a statement of "
                    "its own");
}

bool DifferenceFinder::hasBitFields(const ast::Type *type) {
  const ast::StructDecl *record = type->innermost()->structDecl;
  if (!record)
    return false;
  if (auto known = bitFieldStructs.find(record); known != bitFieldStructs.end())
    return known->second;
  bool has = (record->base && hasBitFields(record->base->type)) ||
             llvm::any_of(record->fields, [&](const ast::FieldDecl *field) {
               return field->bitOffset != 0 || hasBitFields(field->type);
             });
  return bitFieldStructs[record] = has;
}

void DifferenceFinder::checkBitFields(const ast::Expr *whole, llvm::ArrayRef<const ast::Expr *> operands) {
  constexpr uint64_t MaxLeaves = 1024;
  if (!hasBitFields(whole->type) &&
      llvm::none_of(operands, [&](const ast::Expr *operand) { return hasBitFields(operand->type); }))
    return;
  ast::LeafCursor to(whole->type);
  uint64_t leaves = 0;
  for (const ast::Expr *operand : operands) {
    for (ast::LeafCursor from(operand->type); !from.atEnd() && !to.atEnd() && ++leaves < MaxLeaves;
         from.advance(), to.advance())
      if (leafCount(operand->type) > 1 && from.bitField() != to.bitField())
        return warn(whole, "this goes bitfield by bitfield, and DXC's DXIL uses the whole integer that they "
                           "share for each; name the fields one by one, or cast through one 'uint'");
  }
}

void DifferenceFinder::checkInputs(const ast::Decl &decl, const ast::Type *type) {
  type = type->innermost();
  if (decl.has(ast::Modifier::NoInterpolation) || !checked.insert(&decl).second)
    return;
  if (type->norm != ast::Norm::None)
    warn(decl.loc,
         "'" + decl.name +
             "' is interpolated, and DXC's DXIL makes an 'snorm' or 'unorm' input flat; remove that "
             "word, or add 'nointerpolation'");
  for (const ast::StructDecl *record = type->structDecl; record; record = record->base)
    for (const ast::FieldDecl *field : record->fields)
      checkInputs(*field, field->type);
}

} // namespace hlslc::lower
