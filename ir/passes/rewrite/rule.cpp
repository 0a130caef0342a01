#include "ir/passes/rewrite/rule.h"

namespace hlslc::ir {
namespace {

constexpr Value *Match::*Variables[] = {&Match::a, &Match::b, &Match::c, &Match::d};
constexpr Value *Match::*Operands[] = {&Match::x, &Match::y, &Match::z};

/// Reads a pattern's nodes in order, beside the values that they must fit.
class Matcher {
public:
  Matcher(const Rule &rule, Match &match) : rule(rule), match(match), next(rule.from.nodes.data()) {}

  bool fitsRoot(const Prototype &root) {
    if (rule.accuracy == Accuracy::Fast && !mayApproximate(match.x->type, 0))
      return false;
    const PatternNode &node = *next++;
    if (node.kind == PatternNode::Complement)
      return (root.op == Op::Not || isAllOnes(match.y)) && fits(match.x);
    return fitAll(root.operands);
  }

private:
  /// The builder has the root's own Precise flag.
  bool mayApproximate(const Type *type, uint8_t flags) const {
    return !type->isFloat() ||
           (!match.builder.options.awaitsPrecise && ((match.builder.flags | flags) & FlagPrecise) == 0);
  }

  bool fitAll(llvm::ArrayRef<Value *> values) {
    return llvm::all_of(values, [this](Value *value) { return fits(value); });
  }

  bool fitsOperands(const Value *value) {
    return (rule.accuracy == Accuracy::Exact || mayApproximate(value->type, value->flags)) &&
           fitAll(value->operands);
  }

  bool bind(int variable, Value *value) {
    Value *&bound = match.*Variables[variable];
    return bound ? bound == value : (bound = value, true);
  }

  bool fits(Value *value) {
    const PatternNode &node = *next++;
    switch (node.kind) {
    case PatternNode::Operation: return value->op == node.op() && fitsOperands(value);
    case PatternNode::Family: return value->family() == node.family() && fitsOperands(value);
    case PatternNode::Same: return value->op == match.op && fitsOperands(value);
    case PatternNode::Negation:
      // 0 - 0 is not -0.
      return negationOf(value) && (value->op == Op::Neg || mayApproximate(value->type, value->flags)) &&
             fits(negationOf(value));
    case PatternNode::Complement: return complementOf(value) && fits(complementOf(value));
    case PatternNode::Variable: return bind(node.value, value);
    case PatternNode::Constant: return value->isConstant() && bind(node.value, value);
    case PatternNode::Number: return isNumber(value, node.value);
    case PatternNode::AllOnes: return isAllOnes(value);
    case PatternNode::Undef: return value->op == Op::Undef;
    case PatternNode::Operand: break;
    }
    return false;
  }

  const Rule &rule;
  Match &match;
  const PatternNode *next;
};

/// Emits the tree at `next`. A number gets the type `wanted`, which is that of the operand before it.
Value *emitPattern(const Match &match, const PatternNode *&next, const Type *wanted) {
  const PatternNode &node = *next++;
  Values operands;
  while (operands.size() < node.operandCount)
    operands.push_back(emitPattern(match, next, operands.empty() ? wanted : operands.back()->type));
  Builder &builder = match.builder;
  switch (node.kind) {
  case PatternNode::Variable:
  case PatternNode::Constant: return match.*Variables[node.value];
  case PatternNode::Operand: return match.*Operands[node.value];
  case PatternNode::Number: return builder.module.number(wanted, node.value);
  case PatternNode::AllOnes: return builder.module.constant(wanted, ~uint64_t{0});
  case PatternNode::Undef: return builder.module.undef(wanted);
  case PatternNode::Negation: return match.negate(operands[0]);
  case PatternNode::Complement: return match.complement(operands[0]);
  case PatternNode::Operation:
  case PatternNode::Family:
  case PatternNode::Same: break;
  }
  // A conversion in a result is to the scalar kind of the root.
  const Op op = node.kind == PatternNode::Operation ? node.op() : match.op;
  if (op == Op::Convert)
    return builder.convert(operands[0], match.type->scalar);
  if (op == Op::Bitcast)
    return builder.bitcast(operands[0], match.type->scalar);
  if (op == Op::Select)
    return builder.select(operands[0], operands[1], operands[2]);
  return familyOf(op) == OpFamily::Conversion ? builder.emit(op, match.type, operands)
                                              : builder.op(op, operands);
}

/// Whether the result needs no op that the target may lack, unless the matched code has it already.
bool canEmitResult(const Rule &rule, const FoldOptions &options) {
  auto isMatched = [&](Op op) {
    return rule.from.roots.contains(op) || llvm::any_of(rule.from.nodes, [&](const PatternNode &node) {
             return node.kind == PatternNode::Operation && node.op() == op;
           });
  };
  return !options.canEmit || llvm::all_of(rule.to.nodes, [&](const PatternNode &node) {
    return node.kind != PatternNode::Operation || options.allows(node.op()) || isMatched(node.op());
  });
}

uint64_t lookOf(Value *value) {
  if (!value->isConstant())
    return look::op(value->op);
  Value *scalar = splatConstant(value);
  if (!scalar)
    return look::Constant;
  const double number = scalar->type->isFloat() ? scalar->floatValue() : double(scalar->intValue());
  const bool isSmall = number >= -1 && number <= 2 && number == int(number);
  return look::Constant | (isSmall ? look::number(int(number)) : 0) | (isAllOnes(scalar) ? look::AllOnes : 0);
}

} // namespace

Looks looksOf(const Prototype &instruction) {
  Looks looks = {look::Anything, look::Anything, look::Anything};
  for (size_t index = 0; index < std::min(looks.size(), instruction.operands.size()); ++index)
    looks[index] = lookOf(instruction.operands[index]);
  return looks;
}

Value *Match::negate(Value *value) const {
  if (builder.options.allows(Op::Neg) || value->isConstant())
    return builder.op(Op::Neg, {value});
  return builder.sub(module().number(value->type, -0.0), value);
}

Value *Match::complement(Value *value) const {
  if (builder.options.allows(Op::Not))
    return builder.op(Op::Not, {value});
  return make(Op::Xor, value, module().constant(value->type, ~uint64_t{0}));
}

Value *Rule::apply(FoldingBuilder &builder, const Prototype &instruction) const {
  auto operand = [&](size_t index) {
    return index < instruction.operands.size() ? instruction.operands[index] : nullptr;
  };
  Match match{builder, instruction.op, instruction.type, operand(0), operand(1), operand(2)};
  if (!Matcher(*this, match).fitsRoot(instruction) || (when && !when(match)))
    return nullptr;
  if (make)
    return make(match);
  const PatternNode *next = to.nodes.data();
  return canEmitResult(*this, builder.options) ? emitPattern(match, next, match.type) : nullptr;
}

} // namespace hlslc::ir
