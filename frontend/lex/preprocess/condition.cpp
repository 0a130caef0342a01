#include "frontend/lex/preprocess/condition.h"

#include "frontend/lex/preprocess/preprocessor.h"

namespace hlslc::lex {
namespace {

/// As in C, every number has 64 bits.
struct Number {
  uint64_t bits = 0;
  bool isUnsigned = false;

  int64_t asSigned() const { return static_cast<int64_t>(bits); }
};

/// 0 for what is no binary operator.
int precedenceOf(Tok kind) {
  using enum Tok;
  static constexpr std::pair<Tok, int> Table[] = {
      {Comma, 1},   {Question, 2},  {PipePipe, 3},     {AmpAmp, 4},       {Pipe, 5},
      {Caret, 6},   {Amp, 7},       {EqualEqual, 8},   {ExclaimEqual, 8}, {Less, 9},
      {Greater, 9}, {LessEqual, 9}, {GreaterEqual, 9}, {LessLess, 10},    {GreaterGreater, 10},
      {Plus, 11},   {Minus, 11},    {Star, 12},        {Slash, 12},       {Percent, 12}};
  const auto *row = llvm::find_if(Table, [&](auto each) { return each.first == kind; });
  return row == std::end(Table) ? 0 : row->second;
}

Number divide(Tok kind, Number a, Number b, bool isUnsigned) {
  if (isUnsigned)
    return {kind == Tok::Slash ? a.bits / b.bits : a.bits % b.bits, true};
  if (b.asSigned() == -1)
    return {kind == Tok::Slash ? -a.bits : 0};
  return {
      static_cast<uint64_t>(kind == Tok::Slash ? a.asSigned() / b.asSigned() : a.asSigned() % b.asSigned())};
}

Number apply(Tok kind, Number a, Number b) {
  const bool isUnsigned = a.isUnsigned || b.isUnsigned;
  const bool isLess = isUnsigned ? a.bits < b.bits : a.asSigned() < b.asSigned();
  const uint64_t shift = std::min<uint64_t>(b.bits, 63);
  switch (kind) {
  case Tok::PipePipe: return {a.bits || b.bits};
  case Tok::AmpAmp: return {a.bits && b.bits};
  case Tok::Pipe: return {a.bits | b.bits, isUnsigned};
  case Tok::Caret: return {a.bits ^ b.bits, isUnsigned};
  case Tok::Amp: return {a.bits & b.bits, isUnsigned};
  case Tok::EqualEqual: return {a.bits == b.bits};
  case Tok::ExclaimEqual: return {a.bits != b.bits};
  case Tok::Less: return {isLess};
  case Tok::Greater: return {!isLess && a.bits != b.bits};
  case Tok::LessEqual: return {isLess || a.bits == b.bits};
  case Tok::GreaterEqual: return {!isLess};
  case Tok::LessLess: return {b.bits > 63 ? 0 : a.bits << shift, a.isUnsigned};
  case Tok::GreaterGreater:
    return {a.isUnsigned ? a.bits >> shift : static_cast<uint64_t>(a.asSigned() >> shift), a.isUnsigned};
  case Tok::Plus: return {a.bits + b.bits, isUnsigned};
  case Tok::Minus: return {a.bits - b.bits, isUnsigned};
  case Tok::Star: return {a.bits * b.bits, isUnsigned};
  case Tok::Slash:
  case Tok::Percent: return b.bits == 0 ? Number{0, isUnsigned} : divide(kind, a, b, isUnsigned);
  default: return b;
  }
}

/// `isLive` is false in an operand that `&&`, `||` or `?:` passes over.
class Evaluator {
public:
  explicit Evaluator(Preprocessor &owner) : owner(owner), expander(owner.expander), token(expander.next()) {}

  bool run() {
    const Number value = binary(precedenceOf(Tok::Question), true);
    if (!token.is(Tok::Eof))
      fail("expected an operator, or the end of the condition");
    return value.bits != 0 && !hasFailed;
  }

private:
  Number binary(int lowest, bool isLive);
  Number unary(bool isLive);
  Number word();
  Number integer();
  Number defined();
  Number hasInclude();
  Token take() { return std::exchange(token, hasFailed ? Token() : expander.next()); }
  void expect(Tok kind) {
    if (!token.is(kind))
      fail("expected '" + spelling(kind) + "' in the condition");
    take();
  }
  Number fail(const llvm::Twine &message, Loc loc = {}) {
    if (!std::exchange(hasFailed, true))
      owner.diagnostics.error(loc.valid() ? loc : token.loc, message);
    token = {};
    return {};
  }

  Preprocessor &owner;
  Expander &expander;
  Token token;
  bool hasFailed = false;
};

Number Evaluator::binary(int lowest, bool isLive) {
  Number left = unary(isLive);
  for (int precedence; (precedence = precedenceOf(token.kind)) >= lowest;) {
    const Token operation = take();
    if (operation.is(Tok::Question)) {
      const Meter::Level level(owner.meter);
      const Number then = binary(precedenceOf(Tok::Comma), isLive && left.bits != 0);
      expect(Tok::Colon);
      const Number otherwise = binary(precedence, isLive && left.bits == 0);
      left = {left.bits != 0 ? then.bits : otherwise.bits, then.isUnsigned || otherwise.isUnsigned};
      continue;
    }
    const bool isSettled = operation.is(left.bits != 0 ? Tok::PipePipe : Tok::AmpAmp);
    const Number right = binary(precedence + 1, isLive && !isSettled);
    if (operation.isAny(Tok::Slash, Tok::Percent) && right.bits == 0 && isLive)
      fail("the condition divides by zero", operation.loc);
    left = apply(operation.kind, left, right);
  }
  return left;
}

Number Evaluator::unary(bool isLive) {
  const Meter::Level level(owner.meter);
  if (level.isTooDeep())
    return fail(Meter::tooDeep("the parts of a condition"));
  if (token.isWord())
    return word();
  if (token.is(Tok::Number))
    return integer();
  if (token.is(Tok::Char)) {
    const std::string bytes = decodeString(take());
    uint32_t packed = 0;
    for (char byte : bytes)
      packed = packed << 8 | static_cast<unsigned char>(byte);
    return {static_cast<uint64_t>(llvm::SignExtend64(packed, bytes.size() == 1 ? 8 : 32))};
  }
  if (!token.isAny(Tok::LParen, Tok::Plus, Tok::Minus, Tok::Tilde, Tok::Exclaim))
    return fail("expected an integer or a macro's name in the condition");
  const Tok kind = take().kind;
  if (kind == Tok::LParen) {
    const Number inner = binary(precedenceOf(Tok::Comma), isLive);
    expect(Tok::RParen);
    return inner;
  }
  const Number operand = unary(isLive);
  if (kind == Tok::Exclaim)
    return {operand.bits == 0};
  return {kind == Tok::Minus   ? -operand.bits
          : kind == Tok::Tilde ? ~operand.bits
                               : operand.bits,
          operand.isUnsigned};
}

Number Evaluator::word() {
  if (token.text() == "defined")
    return defined();
  if (const Macro *macro = wordOf(token).macro; macro && macro->asksForInclude())
    return hasInclude();
  const Token name = take();
  if (token.is(Tok::LParen))
    return fail("'" + name.text() + "' is given arguments, but is no macro that takes them", name.loc);
  return {name.is(Tok::KwTrue)};
}

Number Evaluator::integer() {
  llvm::StringRef digits = token.text().rtrim("uUlL");
  const llvm::StringRef suffix = token.text().drop_front(digits.size());
  Number number{.isUnsigned = suffix.contains_insensitive('u')};
  if (digits.starts_with_insensitive("0o") || digits.getAsInteger(0, number.bits) ||
      suffix.size() > (number.isUnsigned ? 3U : 2U))
    return fail("a condition takes only integers of up to 64 bits, and '" + token.text() + "' is none");
  number.isUnsigned |= number.asSigned() < 0;
  take();
  return number;
}

Number Evaluator::defined() {
  token = expander.nextUnexpanded();
  const bool isParenthesized = token.is(Tok::LParen);
  if (isParenthesized)
    token = expander.nextUnexpanded();
  if (!token.isWord())
    return fail("expected a macro's name after 'defined'");
  const bool isDefined = owner.isDefined(token);
  take();
  if (isParenthesized)
    expect(Tok::RParen);
  return {isDefined};
}

Number Evaluator::hasInclude() {
  const Token asking = token;
  std::optional<HeaderName> name;
  if (expander.nextUnexpanded().is(Tok::LParen))
    name = owner.readHeaderName();
  if (!name || !expander.next().is(Tok::RParen))
    return fail("expected " + asking.text() + "(\"FILE\") or " + asking.text() + "(<FILE>)", asking.loc);
  name->isNext = asking.text() == "__has_include_next";
  take();
  return {owner.canInclude(*name)};
}

} // namespace

bool evaluateCondition(Preprocessor &preprocessor) { return Evaluator(preprocessor).run(); }

} // namespace hlslc::lex
