// Math on literals is done in double precision and gives a literal, so that `x * sqrt(2.0)` keeps the type of
// `x`. On typed constants only what DXC allows in a constant expression is folded here; the optimiser does
// the rest.
#include "frontend/ast/constant.h"
#include "frontend/intrinsics/table.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace hlslc::intrinsics {
namespace {

using ast::ScalarKind;
using ast::ScalarValue;

double saturate(double x) { return std::fmin(std::fmax(x, 0.0), 1.0); }
double smoothStep(double t) { return t * t * (3 - 2 * t); }

struct RealFunction {
  llvm::StringLiteral name;
  double (*compute)(double, double, double);
};

#define REAL_FUNCTION(name, expression)                                                                      \
  {name, [](double x, double y, double z) -> double { return expression; }}
constexpr RealFunction RealFunctions[] = {
    REAL_FUNCTION("abs", std::fabs(x)),
    REAL_FUNCTION("acos", std::acos(x)),
    REAL_FUNCTION("asin", std::asin(x)),
    REAL_FUNCTION("atan", std::atan(x)),
    REAL_FUNCTION("atan2", std::atan2(x, y)),
    REAL_FUNCTION("ceil", std::ceil(x)),
    REAL_FUNCTION("cos", std::cos(x)),
    REAL_FUNCTION("cosh", std::cosh(x)),
    REAL_FUNCTION("degrees", (180 / std::numbers::pi) * x),
    REAL_FUNCTION("exp", std::exp(x)),
    REAL_FUNCTION("exp2", std::exp2(x)),
    REAL_FUNCTION("floor", std::floor(x)),
    REAL_FUNCTION("fmod", std::fmod(x, y)),
    REAL_FUNCTION("frac", x - std::floor(x)),
    REAL_FUNCTION("lerp", x + z * (y - x)),
    REAL_FUNCTION("log", std::log(x)),
    REAL_FUNCTION("log10", std::log10(x)),
    REAL_FUNCTION("log2", std::log2(x)),
    REAL_FUNCTION("mad", (x * y) + z),
    REAL_FUNCTION("pow", std::pow(x, y)),
    REAL_FUNCTION("radians", (std::numbers::pi / 180) * x),
    REAL_FUNCTION("rcp", 1 / x),
    REAL_FUNCTION("round", std::nearbyint(x)),
    REAL_FUNCTION("rsqrt", 1 / std::sqrt(x)),
    REAL_FUNCTION("saturate", saturate(x)),
    REAL_FUNCTION("sin", std::sin(x)),
    REAL_FUNCTION("sinh", std::sinh(x)),
    REAL_FUNCTION("smoothstep", smoothStep(saturate((z - x) / (y - x)))),
    REAL_FUNCTION("sqrt", std::sqrt(x)),
    REAL_FUNCTION("step", y < x ? 0 : 1),
    REAL_FUNCTION("tan", std::tan(x)),
    REAL_FUNCTION("tanh", std::tanh(x)),
    REAL_FUNCTION("trunc", std::trunc(x)),
};
#undef REAL_FUNCTION

ScalarValue extreme(bool greatest, ScalarKind kind, ScalarValue a, ScalarValue b) {
  if (ast::isFloat(kind))
    return {.real = greatest ? std::fmax(a.real, b.real) : std::fmin(a.real, b.real)};
  bool less = ast::isUnsigned(kind) ? uint64_t(a.integer) < uint64_t(b.integer) : a.integer < b.integer;
  return less == greatest ? b : a;
}

} // namespace

std::optional<ScalarValue> fold(llvm::StringRef name, ScalarKind kind,
                                llvm::ArrayRef<const ast::Expr *> args) {
  bool isConstantExpression = name == "min" || name == "max" || (name == "asuint" && args.size() == 1);
  if (args.size() > 3 || (!ast::isLiteral(kind) && !isConstantExpression))
    return std::nullopt;
  llvm::SmallVector<ScalarValue, 3> values;
  for (const ast::Expr *arg : args) {
    if (!ast::evaluate(arg, values))
      return std::nullopt;
    values.back() = ast::convertScalar(values.back(), arg->type->scalar, kind);
  }
  values.resize(3);

  if (name == "min" || name == "max")
    return extreme(name == "max", kind, values[0], values[1]);
  if (name == "clamp")
    return extreme(false, kind, extreme(true, kind, values[0], values[1]), values[2]);
  if (name == "asuint")
    return ScalarValue{ast::isFloat(kind) ? std::bit_cast<uint32_t>(float(values[0].real))
                                          : uint32_t(values[0].integer)};
  if (kind == ScalarKind::LiteralInt && name == "abs")
    return extreme(true, kind, values[0], ast::foldUnary(ast::UnaryOp::Negate, kind, values[0]));
  if (kind == ScalarKind::LiteralFloat)
    for (const RealFunction &function : RealFunctions)
      if (function.name == name)
        return ScalarValue{.real = function.compute(values[0].real, values[1].real, values[2].real)};
  return std::nullopt;
}

} // namespace hlslc::intrinsics
