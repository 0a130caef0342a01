#include "frontend/sema/checks/dxc_differences.h"

#include "frontend/sema/sema.h"

namespace hlslc::sema {
namespace {

constexpr lex::Warning Difference{"dxc-difference"};

bool replacesDxil(const Context &context) { return context.options.target->has(Feature::ReplacesDxcDxil); }
bool replacesSpirv(const Context &context) { return context.options.target->has(Feature::ReplacesDxcSpirv); }

bool dependsOnSign(BinaryOp op) {
  using enum BinaryOp;
  return llvm::is_contained({Div, Rem, Shr, Less, Greater, LessEqual, GreaterEqual}, op);
}

/// An enum with an enumerator whose highest bit is set.
bool isLarge(const Expr *operand) {
  const EnumDecl *type = operand->type->enumDecl;
  return type && operand->type->scalar == ScalarKind::UInt && type->greatest > INT32_MAX &&
         !isa<ConstantExpr>(operand);
}

} // namespace

void checkSizeOfAgainstDxc(Reporter &report, const Context &context, const Type *type, Loc loc) {
  if (type->isScalar() && isMinPrecision(type->scalar) && (replacesDxil(context) || replacesSpirv(context)))
    report.warning(Difference, loc,
                   "this is 4, the bytes that a buffer holds of " + quote(type->canonical) +
                       ", and in DXC it is 2; write the number that you mean");
}

void checkEnumsAgainstDxc(Reporter &report, const Context &context, BinaryOp op, const Expr *lhs,
                          const Expr *rhs, Loc loc) {
  auto warn = [&](const Twine &what) {
    report.warning(Difference, report.rangeOf(lhs, loc, rhs),
                   what + "; cast the operands to 'int' or to 'uint' to say which you mean");
  };
  if (replacesSpirv(context) && dependsOnSign(op) && (isLarge(lhs) || isLarge(rhs)))
    return warn("this enum is unsigned, and DXC's SPIR-V takes its largest enumerators as negative");
  if (op != BinaryOp::Sub || !sameType(lhs->type, rhs->type))
    return;
  const auto *left = dyn_cast<ConstantExpr>(lhs), *right = dyn_cast<ConstantExpr>(rhs);
  bool isFolded = left && right;
  if (isFolded && left->value.integer >= right->value.integer)
    return;
  const EnumDecl &type = *lhs->type->enumDecl;
  bool isSigned = !isUnsigned(lhs->type->scalar);
  if (isSigned && !isSignedBitField(lhs->type) && !type.isScoped &&
      (replacesDxil(context) || (replacesSpirv(context) && isFolded)))
    warn("this difference can be negative, and in DXC it is unsigned");
  else if (!isSigned && !isFolded && replacesSpirv(context))
    warn("this difference is unsigned, and in DXC's SPIR-V it can be negative");
}

void checkNestedBufferAgainstDxc(Reporter &report, const Context &context, const BufferDecl &outer,
                                 const BufferDecl &inner) {
  if (replacesDxil(context) && outer.isTextureBuffer == inner.isTextureBuffer &&
      outer.annotations->registers.empty() && inner.annotations->registers.empty())
    report.warning(Difference, inner.loc,
                   quote(inner.name) + " gets its register after " + quote(outer.name) +
                       ", and in DXC before; give each a 'register'");
}

void checkPackMatrixAgainstDxc(Sema &sema, ArrayRef<Token> tokens, const Type *before, const Type *after) {
  if (before == after || sema.scopes.function() ||
      !(replacesDxil(sema.context) || replacesSpirv(sema.context)))
    return;
  const Type *matrix = after->innermost();
  if (sema.context.isRowMajor(matrix) == sema.options.rowMajorByDefault || matrix->components() == 1)
    return;
  // An instance's parameters are declared after it.
  const Instantiation *instance = sema.mode.instantiation;
  auto namesParameter = [&](const Token &token) {
    const Binding *found = token.is(lex::Tok::Identifier) ? sema.scopes.lookup(token.ident) : nullptr;
    return found && !isPredeclared(found->decl) && found->decl->id > instance->subject->id;
  };
  bool isDependent = instance && isa<StructDecl>(instance->subject) && llvm::any_of(tokens, namesParameter);
  if (isDependent || after->isArray())
    sema.report.warning(Difference, {tokens.front().loc, tokens.front().loc, tokens.back().loc},
                        Twine("'#pragma pack_matrix' acts on this type, and in DXC it skips ") +
                            (isDependent ? "one that depends on a template" : "an alias of an array") +
                            "; write 'row_major' or 'column_major' on the matrix");
}

} // namespace hlslc::sema
