// Math on literals is done in double precision and gives a literal, so that `x * sqrt(2.0)` keeps the type of
// `x`. On typed constants only what DXC allows in a constant expression is folded here; the optimiser does
// the rest.
#include "frontend/ast/constant.h"
#include "frontend/intrinsics/table.h"
#include "ir/evaluate/scalar_arithmetic.h"

#include <bit>
#include <cmath>
#include <numbers>

namespace hlslc::intrinsics {
namespace {

using ast::ScalarKind;
using ast::ScalarValue;
using ir::Op;

/// The functions that are no single op of the evaluator's.
struct Formula {
  llvm::StringLiteral name;
  double (*compute)(double, double, double);
};

double smoothStep(double low, double high, double x) {
  double t = ir::floatResult(Op::Saturate, (x - low) / (high - low), 0).value_or(0);
  return t * t * (3 - 2 * t);
}

constexpr Formula Formulas[] = {
    {"degrees", [](double x, double, double) { return (180 / std::numbers::pi) * x; }},
    {"lerp", [](double x, double y, double s) { return x + s * (y - x); }},
    {"log10", [](double x, double,
                 double) { return x > 0 ? std::log10(x) : ir::floatResult(Op::Log2, x, 0).value_or(0); }},
    {"mad", [](double x, double y, double z) { return (x * y) + z; }},
    {"radians", [](double x, double, double) { return (std::numbers::pi / 180) * x; }},
    {"rcp", [](double x, double, double) { return 1 / x; }},
    {"smoothstep", smoothStep},
    {"step", [](double edge, double x, double) { return x < edge ? 0.0 : 1.0; }},
};

} // namespace

std::optional<ScalarValue> fold(const Intrinsic &row, ScalarKind kind,
                                llvm::ArrayRef<const ast::Expr *> args) {
  Op op = row.lowering.op;
  bool isExtreme = row.name == "min" || row.name == "max",
       isBitcast = row.name == "asuint" && args.size() == 1;
  bool isConstantExpression = isExtreme || isBitcast;
  if (args.size() > 3 || (!ast::isLiteral(kind) && !isConstantExpression))
    return std::nullopt;
  llvm::SmallVector<ScalarValue, 3> values;
  for (const ast::Expr *arg : args) {
    if (!ast::evaluate(arg, values))
      return std::nullopt;
    values.back() = ast::convertScalar(values.back(), arg->type->scalar, kind);
  }
  values.resize(3);

  if (isBitcast)
    return ScalarValue{ast::isFloat(kind) ? std::bit_cast<uint32_t>(float(values[0].real))
                                          : uint32_t(values[0].integer)};
  if (op == Op::Clamp)
    return ast::foldOp(Op::Min, kind, ast::foldOp(Op::Max, kind, values[0], values[1]).value_or(values[0]),
                       values[2]);
  if (isExtreme || op == Op::Abs)
    return ast::foldOp(op, kind, values[0], values[1]);
  if (kind != ScalarKind::LiteralFloat || row.signature.result.source != Source::Generic ||
      opInfo(op).effect != ir::Effect::Pure)
    return std::nullopt;
  for (const Formula &formula : Formulas)
    if (formula.name == row.name)
      return ScalarValue{.real = formula.compute(values[0].real, values[1].real, values[2].real)};
  return ast::foldOp(op, kind, values[0], values[1]);
}

} // namespace hlslc::intrinsics
