#include "backends/api/text/source_writer.h"

#include <llvm/ADT/StringExtras.h>

namespace hlslc::text {
namespace {

using namespace ir;

constexpr char Components[] = "xyzw";

struct Comparison {
  Op op;
  llvm::StringLiteral symbol, opposite;
};
constexpr Comparison Comparisons[] = {{Op::Equal, "==", "!="},  {Op::NotEqual, "!=", "=="},
                                      {Op::Less, "<", ">="},    {Op::LessEqual, "<=", ">"},
                                      {Op::Greater, ">", "<="}, {Op::GreaterEqual, ">=", "<"}};

const Comparison &comparisonOf(Op op) {
  return *llvm::find_if(Comparisons, [&](const Comparison &comparison) { return comparison.op == op; });
}

/// The positive constant that a negative one is the opposite of, or null. Large unsigned ones count as
/// negative.
Value *magnitudeOf(Module &module, const Value *value) {
  if (!value->is(Op::Constant))
    return nullptr;
  if (value->type->isFloat())
    return value->floatValue() < 0 ? module.number(value->type, -value->floatValue()) : nullptr;
  Value *opposite = module.constant(value->type, -value->bits);
  return opposite->bits < value->bits && opposite->bits < 0x8000 ? opposite : nullptr;
}

/// WGSL would take `a < b, c > d` for a list of template arguments, after `&&` and `||` too.
std::string listItem(const Expression &item, bool isLast) {
  const bool mayOpenList =
      item.precedence <= Precedence::Relation && llvm::StringRef(item.text).contains(" < ");
  return !isLast && mayOpenList ? "(" + item.text + ")" : item.text;
}

/// A pattern is primary unless it has an operator outside its brackets.
Precedence precedenceOfPattern(llvm::StringRef pattern) {
  int depth = 0;
  for (char letter : pattern) {
    depth += llvm::StringRef("([").contains(letter) - llvm::StringRef(")]").contains(letter);
    if (depth == 0 && llvm::StringRef(" -!~*&").contains(letter))
      return Precedence::Choice;
  }
  return Precedence::Primary;
}

} // namespace

Value *SourceWriter::inlined(Value *value, Op op) const {
  return value->is(op) && !body.named.contains(value) ? value : nullptr;
}

Value *SourceWriter::scalarWithin(Value *value) const {
  if (value->is(Op::ConstantComposite) && value->type->isVector())
    return splatValue(value);
  return inlined(value, Op::Target) && isKitOp(value, OpSplat) ? value->operand(0) : nullptr;
}

Expression SourceWriter::binary(const Expression &left, llvm::StringRef symbol, Precedence precedence,
                                const Expression &right) {
  Precedence least = precedence == Precedence::Bits || precedence == Precedence::Product ? Precedence::Unary
                     : precedence == Precedence::Sum                                     ? Precedence::Product
                     : precedence == Precedence::Relation ? Precedence::Sum
                                                          : Precedence::Relation;
  bool chains = precedence == Precedence::Bits
                    ? left.symbol == symbol && symbol.size() == 1
                    : precedence != Precedence::Relation && left.precedence == precedence;
  return {(chains ? left.text : left.atLeast(least)) + " " + symbol.str() + " " + right.atLeast(least),
          precedence, symbol};
}

Expression SourceWriter::call(llvm::StringRef function, llvm::ArrayRef<Expression> arguments) {
  std::string spelt = function.str() + "(";
  for (auto [index, argument] : llvm::enumerate(arguments))
    spelt += (index ? ", " : "") + listItem(argument, index + 1 == arguments.size());
  return {spelt + ")"};
}

Expression SourceWriter::call(llvm::StringRef function, llvm::ArrayRef<Value *> arguments) {
  llvm::SmallVector<Expression, 4> spelt;
  for (Value *value : arguments)
    spelt.push_back(expression(value));
  return call(function, spelt);
}

Expression SourceWriter::plainLiteral(Value *constant) {
  if (constant->is(Op::Undef))
    constant = module.zero(constant->type);
  if (constant->is(Op::Constant))
    return scalarLiteral(constant);
  llvm::SmallVector<Expression, 4> parts;
  for (Value *part : constant->operands.take_front(scalarWithin(constant) ? 1 : SIZE_MAX))
    parts.push_back(literal(part));
  return constructor(constant->type, parts);
}

Expression SourceWriter::expression(Value *value) {
  if (value->isLiteral())
    return literal(value);
  if (value->isInstruction() && !body.named.contains(value))
    return operation(value);
  const std::string name = nameOf(value);
  return {name, name[0] == '*' ? Precedence::Unary : Precedence::Primary};
}

Expression SourceWriter::condition(Value *value, bool isNegated) {
  if (!isNegated)
    return expression(value);
  if (inlined(value, Op::Not))
    return expression(value->operand(0));
  // With a NaN, an order and its opposite are both false, and so may == and != be.
  if (inlined(value, value->op) && value->family() == OpFamily::Comparison && value->type->isScalar() &&
      (!value->operand(0)->type->isFloat() || value->is(Op::NotEqual))) {
    const Expression left = expression(value->operand(0));
    return binary(left, comparisonOf(value->op).opposite, Precedence::Relation,
                  expression(value->operand(1)));
  }
  return {"!" + expression(value).atLeast(Precedence::Primary), Precedence::Unary};
}

std::string SourceWriter::subscript(Value *index) {
  if (index->is(Op::Constant) && index->bits <= INT32_MAX)
    return std::to_string(index->bits);
  bool isSignCast = inlined(index, Op::Bitcast) && index->operand(0)->type->isInteger();
  return expression(isSignCast ? index->operand(0) : index).text;
}

/// A splat beside a vector is written as its scalar, and adding a negative constant as subtracting.
Expression SourceWriter::arithmetic(Value *instruction, llvm::StringRef symbol, Precedence precedence) {
  Value *left = instruction->operand(0), *right = instruction->operand(1);
  if (precedence == Precedence::Sum || precedence == Precedence::Product) {
    if (Value *scalar = scalarWithin(right))
      right = scalar;
    else if (Value *factor = scalarWithin(left))
      left = factor;
  }
  if (Value *magnitude = instruction->is(Op::Add) ? magnitudeOf(module, right) : nullptr) {
    right = magnitude;
    symbol = "-";
  }
  const Expression first = expression(left);
  return binary(first, symbol, precedence, expression(right));
}

Expression SourceWriter::patterned(Value *instruction, llvm::StringRef pattern) {
  Expression result{"", precedenceOfPattern(pattern)};
  for (llvm::StringRef rest = pattern; !rest.empty();) {
    llvm::StringRef after = rest.drop_front();
    unsigned index = 0;
    if (rest[0] != '{' || after.consumeInteger(10, index) || !after.consume_front("}")) {
      result.text += rest[0];
      rest = rest.drop_front();
      continue;
    }
    const llvm::StringRef before = result.text;
    const bool isItem = (before.ends_with("(") || before.ends_with("[") || before.ends_with(", ")) &&
                        (after.starts_with(")") || after.starts_with("]") || after.starts_with(","));
    const Expression operand = expression(instruction->operand(index));
    result.text += isItem ? listItem(operand, !after.starts_with(",")) : operand.atLeast(Precedence::Primary);
    rest = after;
  }
  return result;
}

Expression SourceWriter::kitOperation(Value *instruction) {
  if (instruction->imm >= FirstPattern)
    return patterned(instruction, translation.patternOf(instruction));
  if (isKitOp(instruction, OpSplat) || isKitOp(instruction, OpCompose))
    return composite(instruction);
  const Expression operand = expression(instruction->operand(0));
  if (isKitOp(instruction, OpCounterView))
    return {operand.text + "_counter"};
  if (!isKitOp(instruction, OpSwizzle))
    return operand;
  std::string spelt = operand.atLeast(Precedence::Primary) + ".";
  for (unsigned index = 0; index < instruction->type->count; ++index)
    spelt += Components[instruction->bits >> 2 * index & 3];
  return {spelt};
}

Expression SourceWriter::composite(Value *instruction) {
  // A struct that is put together from the members of one like it is a copy of that.
  Value *whole = nullptr;
  auto isMemberOfWhole = [&](auto item) {
    Value *ref = inlined(item.value(), Op::Load) ? item.value()->operand(0) : nullptr;
    if (!ref || !ref->is(Op::Member) || ref->imm != item.index() || (whole && whole != ref->operand(0)))
      return false;
    whole = ref->operand(0);
    return whole->type->element == instruction->type;
  };
  if (instruction->type->isStruct() &&
      llvm::all_of(llvm::enumerate(instruction->operands), isMemberOfWhole) && whole && canReadWhole(whole))
    return expression(whole);
  llvm::SmallVector<Expression, 4> parts;
  for (Value *part : instruction->operands)
    parts.push_back(expression(part));
  return constructor(instruction->type, parts);
}

/// A Member, Element, Extract or ExtractDynamic.
Expression SourceWriter::access(Value *instruction) {
  const Type *type = instruction->operand(0)->type;
  if (type->isRef())
    type = type->element;
  const std::string whole = expression(instruction->operand(0)).atLeast(Precedence::Primary);
  if (type->isStruct())
    return {whole + "." + memberName(type, instruction->imm)};
  Value *index = instruction->is(Op::Extract) ? module.uint32(instruction->imm) : instruction->operand(1);
  if (type->isVector() && index->is(Op::Constant) && index->bits < 4)
    return {whole + "." + Components[index->bits]};
  return {whole + "[" + subscript(index) + "]"};
}

Expression SourceWriter::plainOperation(Value *instruction) {
  auto operand = [&](unsigned index) { return expression(instruction->operand(index)); };
  const bool isLogical = instruction->type->isBool() && instruction->type->isScalar();
  if (instruction->family() == OpFamily::Comparison)
    return arithmetic(instruction, comparisonOf(instruction->op).symbol, Precedence::Relation);
  switch (instruction->op) {
  case Op::Add: return arithmetic(instruction, "+", Precedence::Sum);
  case Op::Sub: return arithmetic(instruction, "-", Precedence::Sum);
  case Op::Mul: return arithmetic(instruction, "*", Precedence::Product);
  case Op::Div: return arithmetic(instruction, "/", Precedence::Product);
  case Op::Rem: return arithmetic(instruction, "%", Precedence::Product);
  case Op::And:
    return isLogical ? arithmetic(instruction, "&&", Precedence::And)
                     : arithmetic(instruction, "&", Precedence::Bits);
  case Op::Or:
    return isLogical ? arithmetic(instruction, "||", Precedence::Or)
                     : arithmetic(instruction, "|", Precedence::Bits);
  case Op::Xor:
    return instruction->type->isBool() ? arithmetic(instruction, "!=", Precedence::Relation)
                                       : arithmetic(instruction, "^", Precedence::Bits);
  case Op::Shl: return arithmetic(instruction, "<<", Precedence::Bits);
  case Op::Shr: return arithmetic(instruction, ">>", Precedence::Bits);
  case Op::Neg: return {"-" + operand(0).atLeast(Precedence::Primary), Precedence::Unary};
  case Op::Not:
    return instruction->type->isBool()
               ? condition(instruction->operand(0), true)
               : Expression{"~" + operand(0).atLeast(Precedence::Primary), Precedence::Unary};
  case Op::Select: {
    std::string spelt = operand(0).atLeast(Precedence::Or) + " ? ";
    spelt += operand(1).atLeast(Precedence::Or) + " : ";
    return {spelt + operand(2).atLeast(Precedence::Or), Precedence::Choice};
  }
  case Op::MatMul: {
    const Expression right = operand(1);
    return binary(right, "*", Precedence::Product, operand(0));
  }
  case Op::Convert:
  case Op::Construct: return composite(instruction);
  case Op::Member:
  case Op::Element:
  case Op::Extract:
  case Op::ExtractDynamic: return access(instruction);
  case Op::Load: return operand(0);
  case Op::Handle:
    return {operand(0).text +
            (instruction->operand(1)->isNone() ? "" : "[" + subscript(instruction->operand(1)) + "]")};
  case Op::Call: {
    llvm::SmallVector<Expression, 4> arguments;
    for (Value *value : instruction->operands)
      arguments.push_back(argument(value));
    return call(nameOf(instruction->callee), arguments);
  }
  case Op::Target: return kitOperation(instruction);
  default:
    translation.refuse(instruction, "has no operation '" + opInfo(instruction->op).name + "'");
    return {};
  }
}

} // namespace hlslc::text
