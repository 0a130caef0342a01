#include "frontend/sema/expressions/declared_type.h"

namespace hlslc::sema {

const Type *declaredType(Context &context, const Expr *expr, Written written) {
  Type type = *expr->type;
  type.isReference = expr->isLValue && (written.form == Written::Form::Subscript ||
                                        (written.form == Written::Form::Member && !isa<MemberExpr>(expr)));
  return context.intern(type);
}

} // namespace hlslc::sema
