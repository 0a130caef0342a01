#include "frontend/sema/expressions/sequencing.h"

#include "frontend/intrinsics/emit.h"

namespace hlslc::sema {
namespace {

struct Use {
  /// A postfix change may happen after its value is used.
  enum class Kind : uint8_t { Read, Change, LateChange };
  const VarRefExpr *variable;
  Kind kind;
};

/// The uses of an expression are the tail of one list, from where the list ended when its walk began.
class Finder {
public:
  const VarRefExpr *found = nullptr;

  void visit(const Expr *expr) {
    if (!expr || found || uses.size() > MaxUses)
      return;
    if (const auto *reference = dyn_cast<VarRefExpr>(expr); reference && expr->type->isScalar())
      uses.push_back({reference, Use::Kind::Read});
    else if (const auto *assign = dyn_cast<AssignExpr>(expr))
      visitChange(assign->target, assign->value, Use::Kind::Change);
    else if (const auto *update = dyn_cast<CompoundAssignExpr>(expr))
      visitChange(update->target, update->value,
                  update->yieldsOldValue ? Use::Kind::LateChange : Use::Kind::Change);
    else if (const auto *binary = dyn_cast<BinaryExpr>(expr);
             binary && binary->op != BinaryOp::LogicalAnd && binary->op != BinaryOp::LogicalOr)
      visitUnordered({binary->lhs, binary->rhs});
    else if (binary)
      visitApart({binary->lhs, binary->rhs});
    else if (const auto *logical = dyn_cast<LogicalExpr>(expr))
      visitApart({logical->lhs, logical->rhs});
    else if (const auto *choice = dyn_cast<ConditionalExpr>(expr))
      visitApart({choice->condition, choice->whenTrue, choice->whenFalse});
    else if (const auto *element = dyn_cast<IndexExpr>(expr))
      visitUnordered({element->base, element->index});
    else if (const auto *construct = dyn_cast<ConstructExpr>(expr))
      visitUnordered(construct->operands);
    else if (const auto *call = dyn_cast<CallExpr>(expr))
      visitArguments(call->args,
                     [&](unsigned index) { return call->callee->params[index]->has(Modifier::Out); });
    else if (const auto *builtin = dyn_cast<BuiltinCallExpr>(expr))
      visitArguments(builtin->args, [&](unsigned index) {
        return intrinsics::directionOf(*builtin, index) != intrinsics::Direction::In;
      });
    else
      visit(onlyOperand(expr));
  }

private:
  /// Longer expressions are generated ones, and comparing all of their uses would take quadratic time.
  static constexpr size_t MaxUses = 256;

  static const Expr *onlyOperand(const Expr *expr) {
    if (const auto *conversion = dyn_cast<CastExpr>(expr))
      return conversion->operand;
    if (const auto *unary = dyn_cast<UnaryExpr>(expr))
      return unary->operand;
    if (const auto *member = dyn_cast<MemberExpr>(expr))
      return member->base;
    const auto *swizzle = dyn_cast<SwizzleExpr>(expr);
    return swizzle ? swizzle->base : nullptr;
  }

  /// Compares the uses from `second` on with those between `first` and it.
  void compare(size_t first, size_t second) {
    for (const Use &later : ArrayRef(uses).drop_front(second))
      for (const Use &earlier : ArrayRef(uses).slice(first, second - first))
        if (!found && earlier.variable->var == later.variable->var &&
            (earlier.kind != Use::Kind::Read || later.kind != Use::Kind::Read))
          found = (earlier.kind != Use::Kind::Read ? earlier : later).variable;
  }

  void visitUnordered(ArrayRef<const Expr *> operands) {
    size_t first = uses.size();
    for (const Expr *operand : operands) {
      size_t second = uses.size();
      visit(operand);
      compare(first, second);
    }
  }

  /// For an operator that orders its operands: each is compared only with itself.
  void visitApart(ArrayRef<const Expr *> operands) {
    const size_t first = uses.size();
    for (const Expr *operand : operands) {
      visit(operand);
      uses.truncate(first);
    }
  }

  void visitArguments(ArrayRef<const Expr *> args, llvm::function_ref<bool(unsigned)> isOutput) {
    SmallVector<const Expr *, 4> read;
    for (auto [index, arg] : llvm::enumerate(args))
      if (!isa<VarRefExpr>(arg) || !isOutput(index))
        read.push_back(arg);
    size_t first = uses.size();
    visitUnordered(read);
    // They are all done when the call begins.
    for (Use &use : llvm::drop_begin(uses, first))
      use.kind = use.kind == Use::Kind::LateChange ? Use::Kind::Change : use.kind;
  }

  void visitChange(const Expr *target, const Expr *value, Use::Kind kind) {
    const auto *variable = dyn_cast<VarRefExpr>(target);
    if (!variable)
      return visitUnordered({target, value});
    size_t first = uses.size();
    visit(value);
    for (const Use &use : ArrayRef(uses).drop_front(first))
      if (!found && use.variable->var == variable->var && use.kind == Use::Kind::LateChange)
        found = use.variable;
    if (target->type->isScalar())
      uses.push_back({variable, kind});
  }

  SmallVector<Use, 16> uses;
};

} // namespace

const VarRefExpr *findUnsequencedChange(const Expr *expr) {
  Finder finder;
  finder.visit(expr);
  return finder.found;
}

} // namespace hlslc::sema
