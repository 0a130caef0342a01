#include "ir/passes/rewrite/rule.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>
#include <cmath>

namespace hlslc::ir {
namespace {

using enum Accuracy;

/// Folding constants together must not overflow where the original did not.
bool isModest(Value *constant) {
  if (constant->op == Op::ConstantComposite)
    return llvm::all_of(constant->operands, isModest);
  if (constant->op != Op::Constant || !constant->type->isFloat())
    return constant->op == Op::Constant;
  double size = std::fabs(constant->floatValue());
  bool isHalf = constant->type->scalar == ScalarKind::F16 || constant->type->scalar == ScalarKind::MinF16;
  return size > (isHalf ? 6.2e-5 : 1.2e-38) && size < (isHalf ? 65504 : 3.4e38);
}

bool hasModestProduct(const Match &m) { return isModest(m.builder.mul(m.b, m.c)); }

/// `1 - x + 1e-8` must not become `1 - x`: the small constant is there to keep the sum from zero.
bool keepsBothTerms(const Match &m) {
  if (!m.type->isFloat())
    return true;
  const Values left = m.builder.parts(m.b), right = m.builder.parts(m.c);
  return llvm::all_of(llvm::zip(left, right), [&](auto terms) {
    auto [a, b] = terms;
    Value *sum = m.builder.add(a, b);
    return isNumber(a, 0) || isNumber(b, 0) || (sum != a && sum != b);
  });
}

bool hasModestReciprocal(const Match &m) {
  return onFloats(m) && m.type->scalar != ScalarKind::F64 &&
         isModest(m.builder.div(m.module().number(m.type, 1), m.b));
}

bool byPowerOfTwo(const Match &m) {
  return onUnsigned(m) && splatConstant(m.b) && std::has_single_bit(splatConstant(m.b)->bits);
}

Value *shiftInstead(const Match &m) {
  return m.make(Op::Shr, m.a, m.bits(std::countr_zero(splatConstant(m.b)->bits)));
}

/// A target may keep only 16 bits of a min-precision value, and then cannot shift it further at once.
bool shiftsFitTogether(const Match &m) {
  const Value *first = splatConstant(m.b), *second = splatConstant(m.c);
  return first && second &&
         first->bits + second->bits < (isMinPrecision(m.type->scalar) ? 16 : bitWidth(m.type->scalar));
}

/// Moving a bit field needs one shift at most.
Value *moveField(const Match &m) {
  const Value *from = splatConstant(m.b), *to = splatConstant(m.y);
  if (!from || !to || isMinPrecision(m.type->scalar) ||
      std::max(from->bits, to->bits) >= bitWidth(m.type->scalar))
    return nullptr;
  Value *moved = from->bits > to->bits ? m.make(Op::Shr, m.a, m.bits(from->bits - to->bits))
                                       : m.make(Op::Shl, m.a, m.bits(to->bits - from->bits));
  return m.make(Op::And, moved, m.make(Op::Shl, m.x->operand(1), m.y));
}

bool hasSign(const Match &m) { return !onUnsigned(m); }
bool secondVaries(const Match &m) { return !m.b->isConstant(); }

Value *dropZeroComponents(const Match &m) {
  auto isZeroAt = [](Value *vector, unsigned index) {
    bool listsParts = vector->op == Op::Construct || vector->op == Op::ConstantComposite;
    return listsParts && isNumber(vector->operand(index), 0);
  };
  llvm::SmallVector<unsigned, 4> kept;
  for (unsigned index = 0; index < m.a->type->width(); ++index)
    if (!isZeroAt(m.a, index) && !isZeroAt(m.b, index))
      kept.push_back(index);
  // Shortening a vector that exists as a whole would cost more than it saves.
  bool isFree =
      kept.size() < 2 || (m.a->op == Op::Construct && (m.b->op == Op::Construct || m.b->isConstant()));
  if (kept.size() == m.a->type->width() || !isFree)
    return nullptr;
  if (kept.empty())
    return m.bits(0);
  Value *left = m.builder.swizzle(m.a, kept);
  return m.make(Op::Dot, left, m.builder.swizzle(m.b, kept));
}

constexpr Rule Rules[] = {
    {Fast, "add|sub(a, 0)", "a"},
    {Fast, "add(add(a, #b), #c)", "add(a, add(b, c))", keepsBothTerms},
    {Fast, "add(sub(#b, a), #c)", "sub(add(b, c), a)", keepsBothTerms},
    {Exact, "add(a, -b)", "sub(a, b)"},
    {Exact, "add(-a, b)", "sub(b, a)"},
    // (a - b) + b is how shaders round and compensate, so only integers cancel.
    {Exact, "add(sub(a, b), b)", "a", onIntegers},
    {Exact, "add(b, sub(a, b))", "a", onIntegers},

    {Exact, "sub(a, #b)", "add(a, -b)"},
    {Exact, "sub(a, -b)", "add(a, b)"},
    {Fast, "sub(#b, add(a, #c))", "sub(sub(b, c), a)", keepsBothTerms},
    {Fast, "sub(#b, sub(#c, a))", "add(a, sub(b, c))", keepsBothTerms},
    {Fast, "sub(0, sub(a, b))", "sub(b, a)"},
    {Fast, "sub(a, a)", "0"},
    {Exact, "sub(add(a, b), a)", "b", onIntegers},
    {Exact, "sub(add(a, b), b)", "a", onIntegers},

    {Exact, "mul|div(a, 1)", "a"},
    {Fast, "mul(a, 0)", "y"},
    {Exact, "mul(a, -1)", "-a"},
    {Fast, "mul(mul(a, #b), #c)", "mul(a, mul(b, c))", hasModestProduct},
    {Exact, "mul(shl(a, #b), #c)", "mul(a, shl(c, b))"},
    {Exact, "mul(-a, #b)", "mul(a, -b)"},
    {Exact, "mul(-a, -b)", "mul(a, b)"},

    {Exact, "div(a, #b)", shiftInstead, byPowerOfTwo},
    {Exact, "rem(a, #b)", "and(a, sub(b, 1))", byPowerOfTwo},
    {Exact, "div(a, shl(1, b))", "shr(a, b)", onUnsigned},
    {Exact, "rem(a, shl(1, b))", "and(a, sub(y, 1))", onUnsigned},
    {Fast, "div(a, #b)", "mul(a, div(1, b))", hasModestReciprocal},
    {Fast, "div(0, a)", "x", onFloats},
    {Fast, "div(1, sqrt(a))", "rsqrt(a)"},

    {Exact, "shl|shr(a, 0)", "a"},
    {Exact, "shl|shr(0, a)", "0"},
    {Exact, "shl(mul(a, #b), #c)", "mul(a, shl(b, c))"},
    {Exact, "shl|shr(same(a, #b), #c)", "same(a, add(b, c))", shiftsFitTogether},
    {Exact, "shl(and(shr(a, #b), #c), d)", moveField},

    {Exact, "min|max(a, a)", "a"},
    {Exact, "min|max(same(a, b), a)", "x"},
    {Exact, "min|max(same(a, b), b)", "x"},
    {Fast, "min|max(same(a, #b), #c)", "same(a, same(b, c))"},
    {Exact, "min(saturate(a), 1)", "x"},
    {Exact, "max(saturate(a), 0)", "x"},
    {Exact, "min(a, 0)", "0", onUnsigned},
    {Exact, "max(a, 0)", "a", onUnsigned},
    {Exact, "min(max(a, 0), 1)", "saturate(a)", onFloats},
    {Exact, "clamp(a, 0, 1)", "saturate(a)", onFloats},
    {Exact, "clamp(a, saturate(b), 1)", "saturate(max(a, y))"},
    {Exact, "min(max(a, saturate(b)), 1)", "saturate(x)"},
    {Exact, "saturate(max(a, 0))", "saturate(a)"},
    {Exact, "saturate(saturate(a))", "x"},

    {Exact, "mad(#a, b, c)", "mad(b, a, c)", secondVaries},
    {Exact, "mad(a, 1, b)", "add(a, b)"},
    {Exact, "mad(a, -1, b)", "sub(b, a)"},
    {Fast, "mad(#a, #b, c)", "add(mul(a, b), c)"},
    {Fast, "mad(a, 0, b)", "b"},
    {Fast, "mad(a, b, 0)", "mul(a, b)"},

    {Exact, "neg(-a)", "a"},
    {Fast, "neg(mul(a, #b))", "mul(a, -b)"},
    {Exact, "abs(-a)", "abs(a)", hasSign},
    {Exact, "abs(abs(a))", "x"},
    {Exact, "abs(saturate(a))", "x"},
    {Exact, "abs(exp2(a))", "x"},
    {Exact, "abs(length(a))", "x"},
    {Exact, "Rounding(Rounding(a))", "x"},

    {Fast, "pow(a, 1)", "a"},
    {Fast, "pow(a, 0)", "1"},
    {Fast, "lerp(a, b, 0)", "a"},
    {Fast, "lerp(a, b, 1)", "b"},
    {Fast, "lerp(a, a, b)", "a"},
    {Fast, "dot(-a, b)", "-dot(a, b)"},
    {Fast, "dot(a, -b)", "-dot(a, b)"},
    {Fast, "dot(a, b)", dropZeroComponents},
    {Fast, "normalize(normalize(a))", "x"},
    {Exact, "transpose(transpose(a))", "a"},
};

} // namespace

constexpr RuleTable ArithmeticRules = Rules;

} // namespace hlslc::ir
