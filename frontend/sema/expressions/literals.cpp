#include "frontend/sema/expressions/literals.h"

#include "frontend/ast/constant.h"
#include "frontend/lex/source.h"
#include "frontend/sema/expressions/nodes.h"
#include "frontend/sema/reporter.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Error.h>

#include <charconv>
#include <limits>

namespace hlslc::sema {
namespace {

bool hasPrefix(StringRef text, char letter) {
  return text.size() > 2 && text[0] == '0' && llvm::toLower(text[1]) == letter;
}

bool isFloatLiteral(StringRef text) {
  bool isHex = hasPrefix(text, 'x');
  return llvm::any_of(text, [=](char c) { return c == '.' || llvm::toLower(c) == (isHex ? 'p' : 'e'); });
}

std::optional<double> parseReal(StringRef digits) {
  if (digits == "1.#INF")
    return std::numeric_limits<double>::infinity();
  double value = 0;
  if (auto [end, status] = std::from_chars(digits.begin(), digits.end(), value);
      status == std::errc() && end == digits.end())
    return value;
  if (!llvm::isDigit(digits.back()) && digits.back() != '.')
    return std::nullopt;
  // Hexadecimal, out of range or wrong.
  llvm::APFloat slow(0.0);
  if (llvm::errorToBool(slow.convertFromString(digits, llvm::APFloat::rmNearestTiesToEven).takeError()))
    return std::nullopt;
  return slow.convertToDouble();
}

using KnownRanges = llvm::DenseMap<const Expr *, std::pair<int64_t, int64_t>>;

/// The range of the constants in an expression of literal integer type.
struct LiteralRange {
  KnownRanges &known;
  int64_t lowest = 0, highest = 0;

  void add(const Expr *expr) {
    if (!expr->type->isLiteral())
      return;
    if (const auto *constant = dyn_cast<ConstantExpr>(expr)) {
      lowest = std::min(lowest, constant->value.integer);
      highest = std::max(highest, constant->value.integer);
    } else if (const auto *choice = dyn_cast<ConditionalExpr>(expr)) {
      add(choice->whenTrue);
      add(choice->whenFalse);
    } else if (const auto *binary = dyn_cast<BinaryExpr>(expr)) {
      addOperands(binary);
    } else if (const auto *unary = dyn_cast<UnaryExpr>(expr)) {
      add(unary->operand);
    } else if (const auto *swizzle = dyn_cast<SwizzleExpr>(expr)) {
      add(swizzle->base);
    } else if (const auto *comma = dyn_cast<CommaExpr>(expr)) {
      add(comma->rhs);
    }
  }

  /// Each operator of a chain asks for the range of all that is below it.
  void addOperands(const BinaryExpr *binary) {
    if (!known.contains(binary)) {
      LiteralRange operands{known};
      operands.add(binary->lhs);
      operands.add(binary->rhs);
      known[binary] = {operands.lowest, operands.highest};
    }
    auto [low, high] = known[binary];
    lowest = std::min(lowest, low);
    highest = std::max(highest, high);
  }
};

/// The narrowest ordinary kind that holds every constant of `expr`.
ScalarKind naturalKind(const Expr *expr, KnownRanges &known) {
  if (isFloat(expr->type->scalar))
    return ScalarKind::Float;
  LiteralRange range{known};
  range.add(expr);
  if (range.lowest >= INT32_MIN && range.highest <= INT32_MAX)
    return ScalarKind::Int;
  return range.lowest >= 0 && range.highest <= UINT32_MAX ? ScalarKind::UInt : ScalarKind::Int64;
}

/// The kind that an operator on literals computes in, when its result is wanted as `wanted`.
ScalarKind operatorKind(const Expr *expr, ScalarKind wanted, KnownRanges &known) {
  if (isFloat(expr->type->scalar))
    return isFloat(wanted) ? wanted : ScalarKind::Float;
  return isInteger(wanted) && bitWidth(wanted) == 64 ? ScalarKind::Int64 : naturalKind(expr, known);
}

} // namespace

const Expr *Literals::makeNumber(const Token &token) {
  StringRef text = token.text();
  if (text.size() == 1 && options.version < lex::Hlsl202x)
    return nodes.makeConstant(context.scalarType(ScalarKind::LiteralInt), {.integer = text[0] - '0'},
                              token.loc);
  return isFloatLiteral(text) ? makeFloatLiteral(text, token.loc) : makeIntegerLiteral(text, token.loc);
}

const Expr *Literals::makeFloatLiteral(StringRef text, Loc loc) {
  bool hasLiteralTypes = options.version < lex::Hlsl202x;
  ScalarKind kind = hasLiteralTypes ? ScalarKind::LiteralFloat : ScalarKind::Float;
  StringRef digits = text;
  auto hasSuffix = [&](StringRef suffix) {
    return llvm::toLower(text.back()) == suffix.back() && digits.consume_back_insensitive(suffix);
  };
  if ((!text.ends_with("#INF") && hasSuffix("f")) || hasSuffix("f32"))
    kind = ScalarKind::Float;
  else if (hasSuffix("l") || hasSuffix("f64"))
    kind = ScalarKind::Double;
  else if (hasSuffix("h") || hasSuffix("f16"))
    kind = options.native16BitTypes ? ScalarKind::Float16
           : hasLiteralTypes        ? ScalarKind::Float
                                    : ScalarKind::Half;
  std::optional<double> value = parseReal(digits);
  if (!value)
    return report.error(
        loc, quote(text) +
                 " is not a number; a float has digits, an optional exponent, and f, h or l as its suffix");
  const ScalarValue rounded = convertScalar({.real = *value}, ScalarKind::Double, kind);
  if (std::isinf(rounded.real) && !text.contains('#'))
    report.warning(
        {.name = "literal-range", .isOurOwn = kind != ScalarKind::Float}, loc,
        "this number is too large for its type, and becomes infinity; write '1.#INF' if that is meant");
  return nodes.makeConstant(context.scalarType(kind), rounded, loc);
}

const Expr *Literals::makeIntegerLiteral(StringRef text, Loc loc) {
  unsigned radix = hasPrefix(text, 'x') ? 16 : hasPrefix(text, 'b') ? 2 : text[0] == '0' ? 8 : 10;
  StringRef rest = text.drop_front(radix == 16 || radix == 2 ? 2 : 0);
  StringRef digits = rest.take_while([=](char c) { return llvm::hexDigitValue(c) < std::max(radix, 10u); });
  StringRef suffix = rest.drop_front(digits.size());
  bool isUnsignedLiteral = suffix.consume_front_insensitive("u") || suffix.consume_back_insensitive("u");
  if (digits.empty() ||
      (!suffix.empty() && !suffix.equals_insensitive("l") && !suffix.equals_insensitive("ll")))
    return report.error(loc, quote(text) +
                                 " is not a number; an integer has digits, and u, l or ll as its suffix");
  uint64_t value = 0;
  if (digits.getAsInteger(radix, value))
    return report.error(loc,
                        radix < 10 && digits.find_first_of(radix == 8 ? "89" : "23456789") != StringRef::npos
                            ? quote(text) + " has a digit that base " + std::to_string(radix) + " lacks"
                            : quote(text) + " does not fit in 64 bits");

  ScalarKind kind = ScalarKind::LiteralInt;
  if (options.version >= lex::Hlsl202x) {
    bool mayBeUnsigned = isUnsignedLiteral || radix != 10;
    if (suffix.empty() && value <= (mayBeUnsigned ? UINT32_MAX : INT32_MAX))
      kind = isUnsignedLiteral || value > INT32_MAX ? ScalarKind::UInt : ScalarKind::Int;
    else
      kind = isUnsignedLiteral || value > INT64_MAX ? ScalarKind::UInt64 : ScalarKind::Int64;
  } else if (suffix.size() == 2) {
    kind = isUnsignedLiteral ? ScalarKind::UInt64 : ScalarKind::Int64;
  } else if (isUnsignedLiteral || !suffix.empty()) {
    // One `l` leaves it 32 bits wide.
    kind = isUnsignedLiteral || radix != 10 ? ScalarKind::UInt : ScalarKind::Int;
  }
  return nodes.makeInteger(context.scalarType(kind), int64_t(value), loc);
}

const Expr *Literals::makeCharacter(const Token &token) {
  std::string text = lex::decodeString(token);
  if (text.size() != 1)
    return report.error(token.loc, "a character literal must hold exactly one character");
  return nodes.makeInteger(context.scalarType(ScalarKind::UInt), uint8_t(text[0]), token.loc);
}

const Expr *Literals::makeString(ArrayRef<Token> pieces) {
  auto *string = nodes.makeExpr<StringExpr>(context.stringType(), pieces.front().loc);
  string->text = context.copy(StringRef(lex::decodeString(pieces)));
  string->pieces = pieces;
  return string;
}

const Expr *Literals::settleLiteral(const Expr *expr) {
  return expr->type->isLiteral() ? retypeLiteral(expr, naturalKind(expr, literalRanges)) : expr;
}

const Expr *Literals::retypeLiteral(const Expr *expr, ScalarKind kind) {
  const Type *type = context.withScalar(expr->type, kind);
  auto retyped = [&]<typename Node>(const Node *original, const Type *as) {
    Node *copy = context.make<Node>();
    *copy = *original;
    copy->type = as;
    return copy;
  };
  if (const auto *constant = dyn_cast<ConstantExpr>(expr))
    return nodes.makeConstant(type, convertScalar(constant->value, expr->type->scalar, kind), expr->loc);
  if (const auto *choice = dyn_cast<ConditionalExpr>(expr)) {
    ConditionalExpr *copy = retyped(choice, type);
    copy->whenTrue = retypeLiteral(choice->whenTrue, kind);
    copy->whenFalse = retypeLiteral(choice->whenFalse, kind);
    return copy;
  }
  if (const auto *swizzle = dyn_cast<SwizzleExpr>(expr)) {
    SwizzleExpr *copy = retyped(swizzle, type);
    copy->base = retypeLiteral(swizzle->base, kind);
    return copy;
  }
  if (const auto *comma = dyn_cast<CommaExpr>(expr)) {
    CommaExpr *copy = retyped(comma, type);
    copy->rhs = retypeLiteral(comma->rhs, kind);
    return copy;
  }
  ScalarKind computed = operatorKind(expr, kind, literalRanges);
  const Type *computedType = context.withScalar(expr->type, computed);
  const Expr *result = nullptr;
  if (const auto *binary = dyn_cast<BinaryExpr>(expr)) {
    BinaryExpr *copy = retyped(binary, computedType);
    copy->lhs = retypeLiteral(binary->lhs, computed);
    copy->rhs = retypeLiteral(binary->rhs, computed);
    result = copy;
  } else if (const auto *unary = dyn_cast<UnaryExpr>(expr)) {
    UnaryExpr *copy = retyped(unary, computedType);
    copy->operand = retypeLiteral(unary->operand, computed);
    result = copy;
  } else {
    result = retyped(cast<CastExpr>(expr), computedType);
  }
  return computed == kind ? result : nodes.castNode(CastKind::Convert, result, type);
}

const Expr *Literals::discard(const Expr *expr) { return expr ? settleLiteral(expr) : nullptr; }

} // namespace hlslc::sema
