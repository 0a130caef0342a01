#include "runtime-tests/random/expressions.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

#include <bit>
#include <numeric>

namespace hlslc::runtime::random {
namespace {

using Operands = std::vector<Expression>;
using Scalars = std::function<int64_t(int64_t, int64_t, int64_t)>;

std::string listOf(const Operands &operands) {
  return llvm::join(llvm::map_range(operands, [](const Expression &operand) { return operand.text; }), ", ");
}

/// Applies `compute` to each component of up to three operands; a scalar operand serves every component.
/// `$0`, `$1` and `$2` in `pattern` stand for the operands.
Expression componentwise(const Type *type, llvm::StringRef pattern, const Operands &operands,
                         const Scalars &compute, int64_t bound = MaxFloat) {
  std::string text;
  for (size_t at = 0; at < pattern.size(); ++at)
    text += pattern[at] == '$' ? operands[pattern[++at] - '0'].text : std::string(1, pattern[at]);
  return {type, text,
          [=](Thread &thread) {
            Value values[3] = {{0}, {0}, {0}}, result;
            for (auto [value, operand] : llvm::zip(values, operands))
              value = operand.evaluate(thread);
            for (size_t i = 0; i < type->leaves.size(); ++i) {
              const auto at = [&](const Value &value) { return value[value.size() == 1 ? 0 : i]; };
              result.push_back(wrap(type->leaves[i], compute(at(values[0]), at(values[1]), at(values[2]))));
            }
            return result;
          },
          bound};
}

/// The operands' scalars, one after another.
Expression concatenate(const Type *type, std::string text, const Operands &operands) {
  return {type, std::move(text), [=](Thread &thread) {
            Value result;
            for (const Expression &operand : operands)
              llvm::append_range(result, operand.evaluate(thread));
            return result;
          }};
}

Access fixedAccess(const Type *type, std::string text, const std::vector<size_t> &positions) {
  return {type, std::move(text), [=](Thread &) { return positions; }};
}

std::vector<size_t> positionsFrom(size_t first, const Type *type) {
  std::vector<size_t> positions(type->leaves.size());
  std::iota(positions.begin(), positions.end(), first);
  return positions;
}

std::string literalText(const Type *scalar, int64_t value) {
  switch (scalar->kind) {
  case Kind::Bool: return value ? "true" : "false";
  case Kind::Uint: return fmt::format("{}u", value);
  case Kind::Float: return fmt::format("({}.0f)", value);
  case Kind::Double: return fmt::format("({}.0L)", value);
  case Kind::Int64:
  case Kind::Uint64: return fmt::format("{}({:#x}ull)", scalar->name, uint64_t(value));
  default: return fmt::format("{}({})", scalar->name, value);
  }
}

Expression constant(const Type *scalar, int64_t value) {
  return {scalar, literalText(scalar, value), [=](Thread &) { return Value{value}; },
          isFloat(scalar->kind) ? std::abs(value) : 0};
}

/// Rounds `value / 4` down.
int64_t floorQuarter(int64_t value) { return value >> 2; }

} // namespace

// Variables and their parts.

Expression Expressions::read(const Variable &variable) {
  return {variable.type, variable.text,
          [slot = variable.slot](Thread &thread) { return thread.variables[slot]; }};
}

Expression Expressions::apply(const Expression &whole, const Access &access) {
  return {access.type, whole.text + access.text,
          [=](Thread &thread) {
            const Value value = whole.evaluate(thread);
            Value part;
            for (size_t position : access.select(thread))
              part.push_back(value[position]);
            return part;
          },
          whole.bound};
}

Expression Expressions::index(unsigned count, unsigned depth) {
  const Type *type = draft.vector(Kind::Uint);
  return componentwise(type, fmt::format("($0 % {}u)", count), {any(type, depth)},
                       [=](int64_t a, int64_t, int64_t) { return a % count; });
}

Access Expressions::swizzle(const Type *type, unsigned width, bool mayRepeat) {
  std::string text = ".";
  std::vector<size_t> positions;
  const bool fromOne = draft.oneIn(2);
  while (positions.size() < width) {
    const size_t at = draft.below(type->leaves.size());
    if (!mayRepeat && llvm::is_contained(positions, at))
      continue;
    positions.push_back(at);
    if (type->form == Type::Matrix)
      text += fmt::format("_{}{}{}", fromOne ? "" : "m", at / type->columns + fromOne,
                          at % type->columns + fromOne);
    else
      text += (fromOne ? "rgba" : "xyzw")[at];
  }
  return fixedAccess(draft.vector(type->kind, width), text, positions);
}

Access Expressions::step(const Type *type, unsigned depth) {
  if (type->isNumeric() && !type->isLong() && draft.oneIn(2))
    return swizzle(type, 1 + draft.below(std::min<size_t>(type->leaves.size(), 4)), false);
  // The row of such a matrix is a vector of one, which `&&`, `?:` and atomics refuse.
  const char *close = type->form == Type::Matrix && type->columns == 1 ? "][0]" : "]";
  if (type->form != Type::Struct && depth > 0 && draft.oneIn(2)) {
    const Expression at = index(type->parts.size(), depth - 1);
    const Type *part = type->parts[0];
    return {part, "[" + at.text + close, [=](Thread &thread) {
              return positionsFrom(at.evaluate(thread)[0] * part->leaves.size(), part);
            }};
  }
  const unsigned part = draft.below(type->parts.size());
  size_t first = 0;
  for (unsigned earlier = 0; earlier < part; ++earlier)
    first += type->parts[earlier]->leaves.size();
  const std::string number = std::to_string(part);
  return fixedAccess(type->parts[part], type->form == Type::Struct ? ".m" + number : "[" + number + close,
                     positionsFrom(first, type->parts[part]));
}

Access Expressions::access(const Type *type, unsigned depth, bool mustBeNumeric) {
  if (type->form == Type::Scalar || ((type->isNumeric() || !mustBeNumeric) && draft.oneIn(3)))
    return whole(type);
  const Access outer = step(type, depth);
  if (type->isNumeric() && outer.text[0] == '.')
    return outer;
  return chain(outer, access(outer.type, depth, mustBeNumeric));
}

Access Expressions::whole(const Type *type) { return fixedAccess(type, "", positionsFrom(0, type)); }

Access Expressions::chain(const Access &outer, const Access &inner) {
  return {inner.type, outer.text + inner.text, [=](Thread &thread) {
            const std::vector<size_t> whole = outer.select(thread);
            std::vector<size_t> positions = inner.select(thread);
            for (size_t &position : positions)
              position = whole[position];
            return positions;
          }};
}

Expression Expressions::fromVariable(const Type *type, unsigned depth) {
  // Recent variables are the likeliest, so that values flow from one statement to the next.
  const size_t count = draft.scope.size();
  const Variable variable =
      draft.scope[count - 1 - draft.below(draft.oneIn(2) ? count : std::min<size_t>(count, 4))];
  const Expression part = apply(read(variable), access(variable.type, depth, true));
  return reshape(convert(part, type->kind), type);
}

// Conversions.

Expression Expressions::settle(Expression value) {
  if (value.bound <= MaxFloat || !value.type->isNumeric() || !isFloat(value.type->kind))
    return value;
  const Type *scalar = draft.vector(value.type->kind);
  return componentwise(value.type, "clamp($0, $1, $2)",
                       {value, constant(scalar, -MaxFloat), constant(scalar, MaxFloat)},
                       [](int64_t a, int64_t low, int64_t high) { return std::clamp(a, low, high); });
}

Expression Expressions::convert(Expression value, Kind kind, bool isImplicit) {
  const Kind from = value.type->kind;
  if (from == kind)
    return value;
  // A conversion between integers and floats is defined, and exact, only within range.
  if (isInteger(from) && isFloat(kind))
    value = componentwise(value.type, "($0 & $1)", {value, constant(draft.vector(from), 63)},
                          [](int64_t a, int64_t mask, int64_t) { return a & mask; });
  if (isFloat(from) && bitsOf(kind) == 16)
    value = settle(value);
  if (isFloat(from) && isUnsigned(kind))
    value = componentwise(value.type, "abs($0)", {value},
                          [](int64_t a, int64_t, int64_t) { return std::abs(a); });
  const Type *type = draft.withKind(value.type, kind);
  return componentwise(
      type, isImplicit ? "$0" : "((" + type->name + ")$0)", {value},
      [](int64_t a, int64_t, int64_t) { return a; }, isFloat(from) ? value.bound : MaxFloat);
}

Expression Expressions::reshape(const Expression &value, const Type *type) {
  const Type *from = value.type;
  if (from == type)
    return value;
  if (from->form == Type::Scalar)
    return componentwise(
        type, "((" + type->name + ")$0)", {value}, [](int64_t a, int64_t, int64_t) { return a; },
        value.bound);
  if (from->form == type->form && from->rows >= type->rows && from->columns >= type->columns) {
    std::vector<size_t> positions;
    for (size_t at = 0; at < type->leaves.size(); ++at)
      positions.push_back(at / type->columns * from->columns + at % type->columns);
    Expression truncated = apply(value, fixedAccess(type, ")", positions));
    truncated.text.insert(0, "((" + type->name + ")");
    return truncated;
  }
  if (from->isLong())
    return reshape(apply(value, step(from, 1)), type);
  const unsigned width = type->form == Type::Vector && !type->isLong() ? type->columns : 1;
  return reshape(apply(value, swizzle(from, width, true)), type);
}

Expression Expressions::assignable(const Type *type, unsigned depth) {
  if (!type->isNumeric() || !draft.oneIn(4))
    return storable(type, depth);
  return convert(storable(draft.withKind(type, draft.pick(draft.kinds)), depth), type->kind, true);
}

// Values of any type.

Expression Expressions::literal(const Type *type) {
  if (type->form != Type::Scalar) {
    Operands parts;
    for (Kind kind : type->leaves)
      parts.push_back(literal(draft.vector(kind)));
    return concatenate(
        type, type->isNumeric() ? type->name + "(" + listOf(parts) + ")" : "{" + listOf(parts) + "}", parts);
  }
  int64_t value = static_cast<int64_t>(draft.below(type->kind == Kind::Bool ? 2 : 12)) -
                  (type->kind == Kind::Bool ? 0 : 3);
  if (isInteger(type->kind) && draft.oneIn(3)) {
    // Powers of two and their neighbours are what peepholes look for.
    const uint64_t power = uint64_t{1} << draft.below(bitsOf(type->kind));
    value = draft.oneIn(3) ? draft.bits() : power - draft.below(2);
  }
  return constant(type, wrap(type->kind, value));
}

Expression Expressions::construct(const Type *type, unsigned depth) {
  Operands parts;
  for (size_t left = type->leaves.size(); left > 0; left -= parts.back().type->columns) {
    const unsigned width = type->isLong() ? std::min<size_t>(left, draft.oneIn(4) ? 1 : draft.anyWidth())
                           : left > 4     ? 4
                                          : 1 + draft.below(left);
    parts.push_back(storable(draft.vector(type->kind, width), type->isLong() ? 0 : depth));
  }
  return concatenate(type, type->name + "(" + listOf(parts) + ")", parts);
}

Expression Expressions::initializer(const Type *type, unsigned depth) {
  if (type->isNumeric() || draft.oneIn(3))
    return assignable(type, depth);
  Operands parts;
  for (const Type *part : type->parts)
    parts.push_back(initializer(part, depth / 2));
  return concatenate(type, "{" + listOf(parts) + "}", parts);
}

Expression Expressions::choose(const Type *type, unsigned depth) {
  // As in DXC, `?:` makes a vector of a matrix that has one row or one column.
  if (type->form == Type::Matrix && (type->rows == 1 || type->columns == 1))
    return construct(type, depth / 2);
  const bool eachComponent = type->form == Type::Vector && draft.oneIn(2);
  const Operands operands{any(draft.vector(Kind::Bool, eachComponent ? type->columns : 1), depth),
                          any(type, depth), any(type, depth)};
  return componentwise(
      type, eachComponent ? "select($0, $1, $2)" : "($0 ? $1 : $2)", operands,
      [](int64_t condition, int64_t a, int64_t b) { return condition ? a : b; },
      std::max(operands[1].bound, operands[2].bound));
}

Expression Expressions::call(const Function &callee, unsigned depth) {
  Operands arguments;
  for (const auto &[parameter, passing] : callee.parameters)
    arguments.push_back(storable(parameter.type, depth));
  return {callee.result, callee.name + "(" + listOf(arguments) + ")", [&callee, arguments](Thread &thread) {
            callee.call(arguments, {&thread});
            return thread.returned;
          }};
}

Expression Expressions::aggregate(const Type *type, unsigned depth) {
  for (unsigned attempt = 0; attempt < 12; ++attempt) {
    const Variable variable = draft.pick(draft.scope);
    if (variable.type->leaves.size() < type->leaves.size() || variable.type->isNumeric())
      continue;
    if (const Access path = access(variable.type, 0, false); path.type == type)
      return apply(read(variable), path);
  }
  return componentwise(type, "((" + type->name + ")$0)", {convert(index(50, depth), Kind::Int)},
                       [](int64_t a, int64_t, int64_t) { return a; });
}

Expression Expressions::any(const Type *type, unsigned depth) {
  if (const Function *callee = depth > 0 && draft.oneIn(3) ? draft.pickCallee(type, true) : nullptr)
    return call(*callee, depth - 1);
  if (!type->isNumeric())
    return aggregate(type, depth / 2);
  if (depth == 0 || draft.oneIn(6))
    return draft.oneIn(4) ? literal(type) : fromVariable(type, depth);
  --depth;
  switch (draft.below(12)) {
  case 0: return choose(type, depth);
  case 1: return construct(type, depth / 2);
  case 2: return reshape(convert(any(draft.anyNumericType(), depth), type->kind), type);
  case 3:
  case 4:
    if (type->kind == Kind::Float || type->kind == Kind::Int || type->kind == Kind::Uint)
      return product(type, depth);
  }
  if (type->kind == Kind::Bool)
    return logical(type, depth);
  return isFloat(type->kind) ? floating(type, depth) : integer(type, depth);
}

// Operators and intrinsics.

/// The tests for NaN and infinity, which fast math must leave alone.
Expression Expressions::classify(const Type *type, unsigned depth) {
  constexpr uint32_t Exponent = 0x7f800000;
  constexpr const char *Names[] = {"isnan", "isinf", "isfinite"};
  const unsigned which = draft.below(std::size(Names));
  const Type *bits = draft.withKind(type, Kind::Uint);
  // The lowest bit of the exponent is left to chance.
  return componentwise(type, fmt::format("{}(asfloat(($0 << 22) | 0x7f000000u))", Names[which]),
                       {any(bits, depth)}, [=](int64_t a, int64_t, int64_t) {
                         const uint32_t magnitude = (a << 22 | 0x7f000000) & 0x7fffffff;
                         const bool results[] = {magnitude > Exponent, magnitude == Exponent,
                                                 magnitude < Exponent};
                         return results[which];
                       });
}

Expression Expressions::logical(const Type *type, unsigned depth) {
  if (draft.oneIn(12))
    return classify(type, depth);
  const unsigned choice = draft.below(12);
  const bool isScalar = type->form == Type::Scalar;
  if (choice >= 10 && isScalar) {
    const Expression operand = any(draft.anyNumericType(), depth);
    return {type, (choice == 10 ? "any(" : "all(") + operand.text + ")", [=](Thread &thread) {
              const Value value = operand.evaluate(thread);
              const size_t zeros = llvm::count(value, 0);
              return Value{choice == 10 ? zeros < value.size() : zeros == 0};
            }};
  }
  const Type *operandType = choice < 6 ? draft.withKind(type, draft.pick(draft.kinds)) : type;
  const Operands operands{any(operandType, depth), any(operandType, depth)};
  const char *const patterns[] = {"($0 < $1)",
                                  "($0 >= $1)",
                                  "($0 > $1)",
                                  "($0 <= $1)",
                                  "($0 == $1)",
                                  "($0 != $1)",
                                  isScalar ? "($0 && $1)" : "and($0, $1)",
                                  isScalar ? "($0 || $1)" : "or($0, $1)",
                                  "(!$0)"};
  const size_t which = std::min<size_t>(choice, std::size(patterns) - 1);
  return componentwise(type, patterns[which], operands, [=](int64_t a, int64_t b, int64_t) {
    const bool less = isLess(operandType->kind, a, b), greater = isLess(operandType->kind, b, a);
    const bool results[] = {less, !less, greater, !greater, a == b, a != b, a && b, a || b, !a};
    return results[which];
  });
}

Expressions::Update Expressions::integerUpdate(const Type *type, unsigned depth) {
  const Kind kind = type->kind;
  const Type *scalar = draft.vector(kind);
  constexpr const char *Symbols[] = {"+", "-", "*", "&", "|", "^", "<<", ">>", "/", "%", "+", "-"};
  const std::string symbol = draft.pick(Symbols);
  const Type *operandType = draft.oneIn(4) ? scalar : type;
  Expression operand = draft.oneIn(3) ? literal(operandType) : any(operandType, depth);
  // Neither 0 nor -1 may divide.
  if (symbol == "/" || symbol == "%")
    operand = componentwise(
        operandType, draft.oneIn(2) ? "(($0 & $1) + $2)" : "($2 + ($1 & $0))",
        {operand, constant(scalar, 15), constant(scalar, isUnsigned(kind) || draft.oneIn(2) ? 1 : -17)},
        [](int64_t a, int64_t mask, int64_t base) { return (a & mask) + base; });
  return {symbol, operand, [=](int64_t a, int64_t b) -> int64_t {
            const uint64_t x = a, y = b, count = y % bitsOf(kind);
            switch (symbol[0]) {
            case '+': return x + y;
            case '-': return x - y;
            case '*': return x * y;
            case '&': return x & y;
            case '|': return x | y;
            case '^': return x ^ y;
            case '<': return x << count;
            case '>': return isUnsigned(kind) ? x >> count : a >> count;
            case '/': return isUnsigned(kind) ? x / y : a / b;
            default: return isUnsigned(kind) ? x % y : a % b;
            }
          }};
}

Expression Expressions::integer(const Type *type, unsigned depth) {
  const Kind kind = type->kind;
  const Expression a = any(type, depth);
  const auto unary = [&](const char *pattern, auto compute) {
    return componentwise(type, pattern, {a},
                         [=](int64_t x, int64_t, int64_t) { return compute(static_cast<uint64_t>(x)); });
  };
  const bool isWord = kind == Kind::Uint && type->form != Type::Matrix;
  switch (draft.below(20)) {
  case 0: return unary("(-$0)", [](uint64_t x) { return -x; });
  case 1: return unary("(~$0)", [](uint64_t x) { return ~x; });
  case 2:
    return componentwise(type, "min($0, $1)", {a, any(type, depth)},
                         [=](int64_t x, int64_t y, int64_t) { return isLess(kind, x, y) ? x : y; });
  case 3:
    return componentwise(type, "max($0, $1)", {a, any(type, depth)},
                         [=](int64_t x, int64_t y, int64_t) { return isLess(kind, x, y) ? y : x; });
  case 4:
    return componentwise(type, "mad($0, $1, $2)", {a, any(type, depth / 2), any(type, depth / 2)},
                         [](uint64_t x, uint64_t y, uint64_t z) { return x * y + z; });
  case 5:
    if (isWord)
      return unary("countbits($0)", [](uint64_t x) { return std::popcount(x); });
    return isUnsigned(kind)
               ? a
               : unary("abs($0)", [](uint64_t x) { return static_cast<int64_t>(x) < 0 ? -x : x; });
  case 6:
    return isWord ? unary("reversebits($0)", [](uint64_t x) { return llvm::reverseBits<uint32_t>(x); }) : a;
  case 7: return isWord ? unary("firstbithigh($0)", [](uint64_t x) { return 63 - std::countl_zero(x); }) : a;
  case 8:
    return isWord ? unary("firstbitlow($0)", [](uint64_t x) { return x ? std::countr_zero(x) : -1; }) : a;
  default: break;
  }
  const Update update = integerUpdate(type, depth);
  return componentwise(type, "($0 " + update.symbol + " $1)", {a, update.operand},
                       [compute = update.compute](int64_t x, int64_t y, int64_t) { return compute(x, y); });
}

Expression Expressions::floating(const Type *type, unsigned depth) {
  const Expression a = any(type, depth);
  const auto unary = [&](const char *pattern, auto compute) {
    return componentwise(
        type, pattern, {a}, [=](int64_t x, int64_t, int64_t) { return compute(x); },
        std::max<int64_t>(a.bound, 4));
  };
  // Doubles have only the first few.
  const unsigned choice = draft.below(type->kind == Kind::Double ? 9 : 18);
  switch (choice) {
  case 0: return unary("(-$0)", [](int64_t x) { return -x; });
  case 1: return unary("abs($0)", [](int64_t x) { return std::abs(x); });
  case 2: return unary("saturate($0)", [](int64_t x) { return x > 0; });
  case 9: return unary("floor($0 * 0.25f)", floorQuarter);
  case 10: return unary("ceil($0 / 4.0f)", [](int64_t x) { return -floorQuarter(-x); });
  case 11: return unary("trunc($0 * 0.25f)", [](int64_t x) { return x / 4; });
  case 12: return unary("round($0 * 0.5f)", [](int64_t x) { return (x + (x >> 1 & 1)) >> 1; });
  case 13: return unary("(frac($0 * 0.25f) * 4.0f)", [](int64_t x) { return x & 3; });
  case 14: return unary("fmod($0, 4.0f)", [](int64_t x) { return x % 4; });
  default: break;
  }
  const Expression b = any(choice < 6 && draft.oneIn(4) ? draft.vector(type->kind) : type, depth);
  const auto binary = [&](const char *pattern, auto compute) {
    return componentwise(
        type, pattern, {a, b}, [=](int64_t x, int64_t y, int64_t) { return compute(x, y); },
        a.bound + b.bound + 1);
  };
  switch (choice) {
  case 3: return binary("($0 + $1)", std::plus());
  case 4: return binary("($0 - $1)", std::minus());
  case 6: return binary("min($0, $1)", [](int64_t x, int64_t y) { return std::min(x, y); });
  case 7: return binary("max($0, $1)", [](int64_t x, int64_t y) { return std::max(x, y); });
  case 15: return binary("step($0, $1)", std::less_equal());
  case 16:
    return componentwise(
        type, "lerp($0, $1, $2)", {settle(a), settle(b), literal(type)},
        [](int64_t x, int64_t y, int64_t t) { return x + t * (y - x); }, 20 * MaxFloat);
  case 8:
  case 17:
    return componentwise(
        type, choice == 8 ? "($0 * $1 + $2)" : "mad($0, $1, $2)",
        {settle(a), settle(b), storable(type, depth / 2)},
        [](int64_t x, int64_t y, int64_t z) { return x * y + z; }, MaxFloat * (MaxFloat + 1));
  default:
    return componentwise(
        type, "($0 * $1)", {settle(a), settle(b)}, [](int64_t x, int64_t y, int64_t) { return x * y; },
        std::min(a.bound, MaxFloat) * std::min(b.bound, MaxFloat));
  }
}

/// dot, mul or transpose.
Expression Expressions::product(const Type *type, unsigned depth) {
  const Kind kind = type->kind;
  if (type->isLong())
    return choose(type, depth);
  const unsigned inner = type->form == Type::Scalar ? draft.anyWidth() : 2 + draft.below(3);
  unsigned rows = type->rows, columns = type->columns;
  if (type->form == Type::Matrix && (rows == 1 || columns == 1 || draft.oneIn(3))) {
    std::vector<size_t> positions;
    for (size_t at = 0; at < type->leaves.size(); ++at)
      positions.push_back(at % columns * rows + at / columns);
    Expression transposed =
        apply(any(draft.matrix(kind, columns, rows), depth), fixedAccess(type, ")", positions));
    transposed.text.insert(0, "transpose(");
    return transposed;
  }
  if (type->form == Type::Vector && draft.oneIn(2))
    std::swap(rows, columns);
  const Expression left =
      storable(rows == 1 ? draft.vector(kind, inner) : draft.matrix(kind, rows, inner), depth);
  const Expression right =
      storable(columns == 1 ? draft.vector(kind, inner) : draft.matrix(kind, inner, columns), depth);
  return {type, (type->form == Type::Scalar ? "dot(" : "mul(") + listOf({left, right}) + ")",
          [=](Thread &thread) {
            const Value a = left.evaluate(thread), b = right.evaluate(thread);
            Value result;
            for (size_t at = 0; at < size_t{rows} * columns; ++at) {
              uint64_t sum = 0;
              for (size_t k = 0; k < inner; ++k)
                sum += static_cast<uint64_t>(a[at / columns * inner + k]) * b[k * columns + at % columns];
              result.push_back(wrap(kind, sum));
            }
            return result;
          },
          inner * MaxFloat * MaxFloat};
}

} // namespace hlslc::runtime::random
