// Gives a call of a built-in its parameter and result types. Nothing here prints: a caller may try, and then
// prefer a function of the user's.
#pragma once

#include "frontend/intrinsics/lookup.h"

#include <llvm/ADT/SmallVector.h>

namespace hlslc::intrinsics {

enum class Direction : uint8_t {
  In,    ///< Converted implicitly, as for any function.
  Out,   ///< Needs a modifiable lvalue, and may be converted.
  InOut, ///< Likewise.
  Ref,   ///< An lvalue of this very type, passed as it is: the destination of an atomic.
};

struct Parameter {
  const ast::Type *type;
  Direction direction = Direction::In;
};

struct Call {
  /// For `BuiltinCallExpr::intrinsic`.
  uint32_t intrinsic = 0;
  /// Const for an element of a buffer that cannot be written. A literal type only with `folded`.
  const ast::Type *result = nullptr;
  bool isLValue = false;
  /// One for each argument. None has a literal type.
  llvm::SmallVector<Parameter, 8> parameters;
  /// `sqrt(2.0)` or `max(1, 2)`: every argument is a literal constant, and the call is this constant.
  std::optional<ast::ScalarValue> folded;
};

/// Arguments are as written, with no conversion applied; they may have literal types.
struct Arguments {
  llvm::ArrayRef<const ast::Expr *> values;
  llvm::ArrayRef<ast::TemplateArg> templateArgs;
};

/// `function` is the `Name::value` of a function or a heap.
std::optional<Call> resolveFunction(ast::Context &context, uint32_t function, Arguments arguments,
                                    Failure &failure);
/// Whether `<` after the name begins template arguments.
bool isTemplateFunction(uint32_t function);

bool hasMethod(const ast::Type *object, llvm::StringRef name);
/// The object of a method of a ray query or a stream must be an lvalue, which the call changes.
std::optional<Call> resolveMethod(ast::Context &context, const ast::Type *object, llvm::StringRef name,
                                  Arguments arguments, Failure &failure);

/// Whether `object.member[a][b]` is a subscript: `mips` or `sample`.
bool hasSubscriptMember(const ast::Type *object, llvm::StringRef member);
/// `object[i]` if `member` is empty, and otherwise `object.member[a][b]`, which has two parameters.
std::optional<Call> resolveSubscript(ast::Context &context, const ast::Type *object, llvm::StringRef member,
                                     Failure &failure);

} // namespace hlslc::intrinsics
