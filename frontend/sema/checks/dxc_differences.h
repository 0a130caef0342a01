// Where DXC gives other values for code that leaves no trace in the tree. Lowering finds the other
// differences, in the functions that are reached.
#pragma once

#include "frontend/sema/reporter.h"

namespace hlslc::sema {

void checkSizeOfAgainstDxc(Reporter &report, const Context &context, const Type *type, Loc loc);
/// The operands are as written, and one of them is an enum.
void checkEnumsAgainstDxc(Reporter &report, const Context &context, BinaryOp op, const Expr *lhs,
                          const Expr *rhs, Loc loc);
void checkNestedBufferAgainstDxc(Reporter &report, const Context &context, const BufferDecl &outer,
                                 const BufferDecl &inner);
/// `#pragma pack_matrix` has made `after` of `before`, which was written as `tokens`.
void checkPackMatrixAgainstDxc(Sema &sema, ArrayRef<Token> tokens, const Type *before, const Type *after);

} // namespace hlslc::sema
