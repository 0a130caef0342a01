// Regroups float products and sums where a GPU, which works on one scalar at a time and adds a product in one
// step, then needs fewer steps. Here v and w are vectors:
//
//   v * a * w / b  ->  v * w * (a / b)            dot(v * a, w)         ->  dot(v, w) * a
//   v * a + v * b  ->  v * (a + b)                (x * 2 + 1) * 3 + y   ->  x * 6 + y + 3
//   a * b + c * d + e  ->  e + a * b + c * d             mul(mul(A, B), v)   ->  mul(A, mul(B, v))
//
// Only values with few uses are taken apart, so the result depends on the rest of the shader. Floats of fewer
// than 32 bits are left alone, as they could overflow.

#include "ir/core/value_map.h"
#include "ir/passes/analysis/regions.h"
#include "ir/passes/optimize/position_sources.h"
#include "ir/passes/rewrite/match.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>
#include <functional>

namespace hlslc::ir {
namespace {

/// How far below its root an expression is taken apart.
constexpr unsigned MaxDepth = 16;
constexpr size_t MaxTerms = 32;

constexpr OpSet Sums = {Op::Add, Op::Sub}, Products = {Op::Mul, Op::Div};
constexpr OpSet Regrouped = Sums | Products | OpSet{Op::Neg, Op::Dot, Op::Normalize, Op::MatMul};

bool mayRegroup(const Value *value) {
  return Regrouped.contains(value->op) && value->type->scalar == ScalarKind::F32 && !value->has(FlagPrecise);
}

/// Folding constants together must not overflow or vanish where the original did not.
bool isModest(double number) { return std::fabs(number) > 1e-30 && std::fabs(number) < 1e30; }

/// Whether a constant at the edge of the floats bounds a factor, as in `v / max(weight, FLT_MIN)`. Its
/// product with another factor may then overflow, where that with a small `v` does not.
bool isExtreme(Value *factor, unsigned patience = 3) {
  constexpr OpSet Bounding = {Op::Div, Op::Sqrt, Op::Rsqrt, Op::Add, Op::Min, Op::Max, Op::Clamp, Op::Select};
  factor = resolved(factor);
  if (Value *scalar = splatValue(factor))
    factor = resolved(scalar);
  if (!factor->type->isFloat())
    return false;
  if (factor->op == Op::Constant) {
    const double size = std::fabs(factor->floatValue());
    return size > 1e14 || (size != 0 && size < 1e-14);
  }
  return patience > 0 && Bounding.contains(factor->op) &&
         llvm::any_of(factor->operands, [&](Value *operand) { return isExtreme(operand, patience - 1); });
}

/// The matrix whose first rows and columns a cast has taken, or null.
Value *sourceOfCorner(const Value *corner) {
  auto sourceOf = [](const Value *whole, auto partOf) -> Value * {
    Value *source = nullptr;
    for (auto [index, operand] : llvm::enumerate(whole->operands)) {
      const Value *part = partOf(resolved(operand));
      if (!part || part->op != Op::Extract || part->imm != index || (source && source != part->operand(0)))
        return nullptr;
      source = part->operand(0);
    }
    return source;
  };
  auto rowOf = [&](Value *row) { return row->op == Op::Construct ? sourceOf(row, std::identity()) : row; };
  return corner->op == Op::Construct ? sourceOf(corner, rowOf) : nullptr;
}

/// `vectors... * (scalars... * constant / divisors...)`. In a product of scalars, all count as vectors.
struct Product {
  Values vectors, scalars, divisors;
  Values normalized; ///< Those of the vectors that are to be divided by their lengths.
  double constant = 1;
  unsigned oldSteps = 0;

  size_t scalarCount() const {
    return scalars.size() + divisors.size() + normalized.size() + (constant != 1);
  }
};

/// `base * scale * constant`, where `scale` is a scalar or null.
struct Term {
  Value *base;
  Value *scale = nullptr;
  double constant = 1;
  bool isProduct = false; ///< The base is one, which nothing else uses.
};

struct Sum {
  bool distributes; ///< A constant factor of an inner sum goes to each of its terms.
  llvm::SmallVector<Term, 8> terms;
  double constant = 0;
  unsigned oldSteps = 0;
  unsigned constantCount = 0;
  /// One of them is so small that it is there to keep the sum from zero. The other terms may cancel, and
  /// would swallow it if it came first.
  bool hasEpsilon = false;

  void addConstant(double number, double factor) {
    constant += factor * number;
    ++constantCount;
    hasEpsilon |= number != 0 && std::fabs(number) < 1.5e-3;
  }
};

bool isSquare(const Term &term) {
  return (term.base->op == Op::Mul || term.base->op == Op::Dot) && !term.scale && term.constant > 0 &&
         term.base->operand(0) == term.base->operand(1);
}

class Reassociator {
public:
  Reassociator(Module &module, const PositionSources &positions)
      : module(module), builder(module, {}), givesDepth(positions.givesDepth) {
    for (Value *source : positions.floats)
      uses[source].isFixed = true;
  }

  bool run(Function &function) {
    Values candidates;
    forEachInstruction(function.body, [&](Value *instruction) {
      for (Value *operand : instruction->operands)
        if (Regrouped.contains(operand->op))
          uses[operand].add(*instruction);
      if (mayRegroup(instruction))
        candidates.push_back(instruction);
    });
    bool hasChanged = false;
    for (Value *candidate : candidates)
      hasChanged |= visit(candidate);
    return hasChanged;
  }

private:
  struct Uses {
    uint32_t count = 0; ///< Also 0 for the steps within a new expression.
    const Value *user = nullptr;
    bool isFixed = false;

    void add(const Value &another) {
      ++count;
      user = &another;
    }
  };

  bool visit(Value *instruction) {
    forwardOperands(instruction);
    const Uses own = uses.lookup(instruction);
    const OpSet &kin = Sums.contains(instruction->op) ? Sums : Products;
    const bool isWithin = own.count == 1 && kin.contains(own.user->op) && mayRegroup(own.user) &&
                          own.user->parent == instruction->parent && instruction->op != Op::Dot;
    const bool isOfMatrices = instruction->op == Op::MatMul;
    if (own.isFixed || (isWithin && !isOfMatrices))
      return false;
    root = instruction;
    builder.insertBefore(root);
    builder.loc = root->loc;
    Value *result = isOfMatrices                  ? regroupMatrices()
                    : root->op == Op::Dot         ? regroupDot()
                    : Products.contains(root->op) ? regroupProduct()
                                                  : nullptr;
    if (!result && (Sums.contains(root->op) || root->op == Op::Mul))
      result = regroupSum();
    if (!result)
      return false;
    if (const Uses known = uses.lookup(result); result->isLocal())
      uses[result] = {known.count + own.count, own.user, known.isFixed};
    replace(root, result);
    return true;
  }

  /// Whether the expression at `root` may take it apart.
  bool isOwned(const Value *value) {
    const Uses known = uses.lookup(value);
    return mayRegroup(value) &&
           (value == root || (known.count <= 1 && !known.isFixed && value->parent == root->parent)) &&
           !(Products.contains(value->op) && (isExtreme(value->operand(0)) || isExtreme(value->operand(1))));
  }

  Value *number(const Type *type, double value) { return module.number(type, value); }

  Value *scaled(Value *value, Value *scalar) {
    return builder.mul(value, builder.splat(value->type, scalar));
  }

  // Products.

  void addFactors(Product &product, Value *value, unsigned depth = 0) {
    value = resolved(value);
    const unsigned width = value->type->width();
    const bool isOpen = depth < MaxDepth && isOwned(value);
    if (Value *constant = splatConstant(value)) {
      product.constant *= constant->floatValue();
    } else if (Value *scalar = width > 1 ? splatValue(value) : nullptr) {
      product.scalars.push_back(resolved(scalar));
    } else if (isOpen && value->op == Op::Mul) {
      product.oldSteps += width;
      for (Value *operand : value->operands)
        addFactors(product, operand, depth + 1);
    } else if (isOpen && width > 1 && value->op == Op::Div && splatValue(value->operand(1))) {
      product.oldSteps += width;
      addFactors(product, value->operand(0), depth + 1);
      product.divisors.push_back(resolved(splatValue(value->operand(1))));
    } else if (isOpen && width > 1 && value->op == Op::Normalize) {
      product.oldSteps += width;
      product.vectors.push_back(value->operand(0));
      product.normalized.push_back(value->operand(0));
    } else {
      product.vectors.push_back(value);
    }
  }

  Value *productOf(llvm::ArrayRef<Value *> factors) {
    Value *result = factors.front();
    for (Value *factor : factors.drop_front())
      result = builder.mul(result, factor);
    return result;
  }

  /// Of all that is not in `vectors`; there must be something.
  Value *scalarOf(Product product) {
    for (Value *vector : product.normalized) {
      product.scalars.push_back(builder.op(Op::Rsqrt, {builder.op(Op::Dot, {vector, vector})}));
      if (vector->isLocal())
        uses[vector].count += 2;
    }
    if (product.constant != 1 || product.scalars.empty())
      product.scalars.push_back(number(module.floatType(), product.constant));
    Value *result = productOf(product.scalars);
    for (Value *divisor : product.divisors)
      result = builder.div(result, divisor);
    return result;
  }

  Value *regroupProduct() {
    Product product;
    addFactors(product, root);
    const size_t scalars = product.scalarCount();
    if (scalars == 0 || product.vectors.empty() || !isModest(product.constant) ||
        product.vectors.size() * root->type->width() + scalars - 1 >= product.oldSteps)
      return nullptr;
    Value *vector = productOf(product.vectors);
    return scaled(vector, scalarOf(product));
  }

  Value *regroupDot() {
    if (!root->operand(0)->type->isVector() || root->operand(0) == root->operand(1))
      return nullptr;
    Product product;
    addFactors(product, root->operand(0));
    const size_t left = product.vectors.size();
    addFactors(product, root->operand(1));
    const llvm::ArrayRef<Value *> vectors = product.vectors;
    if (left == 0 || left == vectors.size() || product.scalarCount() == 0 || !isModest(product.constant))
      return nullptr;
    Value *first = productOf(vectors.take_front(left));
    Value *dot = builder.op(Op::Dot, {first, productOf(vectors.drop_front(left))});
    return builder.mul(dot, scalarOf(product));
  }

  Value *cornerOf(Value *matrix, unsigned rows, unsigned columns) {
    constexpr unsigned Components[] = {0, 1, 2, 3};
    Values kept;
    for (unsigned row = 0; row < rows; ++row)
      kept.push_back(builder.swizzle(builder.extract(matrix, row), llvm::ArrayRef(Components, columns)));
    return builder.construct(module.matrixType(ScalarKind::F32, rows, columns), kept);
  }

  bool isFreeProduct(const Value *matrix) {
    return matrix->op == Op::MatMul && mayRegroup(matrix) && matrix->parent == root->parent &&
           !uses.lookup(matrix).isFixed;
  }

  /// A corner of a product, as a product of corners. Any other matrix stays as it is.
  Value *asProduct(Value *matrix) {
    const Value *whole = sourceOfCorner(matrix);
    if (!whole || !isFreeProduct(whole) || !matrix->type->isProperMatrix())
      return matrix;
    const unsigned inner = whole->operand(1)->type->rows();
    Value *left = cornerOf(whole->operand(0), matrix->type->rows(), inner);
    return builder.matMul(left, cornerOf(whole->operand(1), inner, matrix->type->columns()));
  }

  /// A product of two matrices takes as many steps as three or four of a matrix and a vector.
  Value *regroupMatrices() {
    const bool isRow = root->operand(0)->type->isVector();
    if (!root->type->isVector() || !root->operand(isRow ? 0 : 1)->type->isVector())
      return nullptr;
    // A motion vector is zero only if the last frame's position is worked out as this one's is.
    Value *vector = root->operand(isRow ? 0 : 1);
    if (givesDepth && vector->type->width() == 4)
      return nullptr;
    auto isOpen = [&](const Value *matrix) {
      return isFreeProduct(matrix) && uses.lookup(matrix).count <= 2;
    };
    Values pending = {asProduct(root->operand(isRow ? 1 : 0))};
    if (!isOpen(pending[0]))
      return nullptr;
    for (size_t opened = 0; !pending.empty();) {
      Value *matrix = resolved(pending.pop_back_val());
      if (isOpen(matrix) && opened++ < MaxDepth)
        pending.append({matrix->operand(isRow ? 1 : 0), matrix->operand(isRow ? 0 : 1)});
      else
        vector = isRow ? builder.matMul(vector, matrix) : builder.matMul(matrix, vector);
    }
    return vector;
  }

  // Sums.

  bool isOwnedProduct(Value *value) { return resolved(value)->op == Op::Mul && isOwned(resolved(value)); }

  /// A difference may be far smaller than its operands, as that of two positions is. It is then worked out
  /// first.
  bool mayCancel(Value *sum) {
    return sum != root && (sum->op == Op::Sub || sum->operand(1)->isConstant()) &&
           llvm::none_of(sum->operands, [&](Value *operand) { return isOwnedProduct(operand); });
  }

  bool isOpenSum(Value *value) { return Sums.contains(value->op) && isOwned(value) && !mayCancel(value); }

  void addProductTerm(Sum &sum, Value *product, double factor, unsigned depth) {
    sum.oldSteps += product->type->width();
    Value *left = product->operand(0), *right = product->operand(1);
    if (const Value *constant = splatConstant(right)) {
      if (sum.distributes || !Sums.contains(left->op))
        return addTerms(sum, left, factor * constant->floatValue(), depth + 1);
      return sum.terms.push_back({left, nullptr, factor * constant->floatValue()});
    }
    if (product->type->isVector() && (splatValue(left) || splatValue(right))) {
      if (!splatValue(right))
        std::swap(left, right);
      return sum.terms.push_back({left, resolved(splatValue(right)), factor});
    }
    sum.terms.push_back({product, nullptr, factor, true});
  }

  void addTerms(Sum &sum, Value *value, double factor, unsigned depth = 0) {
    const unsigned width = value->type->width();
    const bool isOpen = depth < MaxDepth && sum.terms.size() < MaxTerms && isOwned(value);
    if (isOpen)
      forwardOperands(value);
    if (const Value *constant = splatConstant(value)) {
      sum.addConstant(constant->floatValue(), factor);
    } else if (isOpen && isOpenSum(value)) {
      sum.oldSteps += isOwnedProduct(value->operand(0)) || isOwnedProduct(value->operand(1)) ? 0 : width;
      addTerms(sum, value->operand(0), factor, depth + 1);
      addTerms(sum, value->operand(1), value->op == Op::Sub ? -factor : factor, depth + 1);
    } else if (isOpen && value->op == Op::Neg) {
      addTerms(sum, value->operand(0), -factor, depth + 1);
    } else if (isOpen && value->op == Op::Mul) {
      addProductTerm(sum, value, factor, depth);
    } else {
      sum.terms.push_back({value, nullptr, factor});
    }
  }

  static bool isPlain(const Term &term) {
    return !term.scale && !term.isProduct && std::fabs(term.constant) == 1;
  }

  /// The terms that have one base, in order of the first of each.
  using Groups = llvm::SmallVector<llvm::SmallVector<Term, 1>, 8>;

  /// Empty if terms would cancel, since that is how shaders round a number and find the error of a sum.
  static Groups groupTerms(const Sum &sum) {
    Groups groups;
    for (const Term &term : sum.terms) {
      auto *group = llvm::find_if(groups, [&](const auto &known) { return known[0].base == term.base; });
      if (!isModest(term.constant) || (group != groups.end() && (*group)[0].constant * term.constant < 0))
        return {};
      auto *unscaled = group == groups.end() || term.scale
                           ? nullptr
                           : llvm::find_if(*group, [](const Term &known) { return !known.scale; });
      if (group == groups.end())
        groups.push_back({term});
      else if (unscaled && unscaled != group->end())
        unscaled->constant += term.constant;
      else
        group->push_back(term);
    }
    return groups;
  }

  static unsigned stepsOf(llvm::ArrayRef<Term> group) {
    const unsigned width = group[0].base->type->width();
    const bool isWeighed = std::fabs(group[0].constant) != 1;
    return width + group.size() - 1 + (!isWeighed ? 0 : group[0].isProduct ? width : group[0].scale ? 1 : 0);
  }

  /// Appends `value * constant` to a sum, which may be null.
  Value *accumulate(Value *sum, Value *value, double constant) {
    if (sum && constant == -1)
      return builder.sub(sum, value);
    if (constant != 1)
      value =
          constant == -1 ? builder.op(Op::Neg, {value}) : builder.mul(value, number(value->type, constant));
    return sum ? builder.add(sum, value) : value;
  }

  Value *accumulate(Value *sum, llvm::ArrayRef<Term> group) {
    const Term &first = group[0];
    if (group.size() == 1 && !first.scale)
      return accumulate(sum, first.base, first.constant);
    if (group.size() == 1 && std::fabs(first.constant) == 1)
      return accumulate(sum, scaled(first.base, first.scale), first.constant);
    Value *weight = nullptr;
    for (const Term &term : group)
      weight = term.scale ? accumulate(weight, term.scale, term.constant)
                          : accumulate(weight, number(module.floatType(), term.constant), 1);
    return accumulate(sum, scaled(first.base, weight), 1);
  }

  bool isOwnedDot(const Term &term) {
    return isPlain(term) && term.base->op == Op::Dot && isOwned(term.base) &&
           term.base->operand(0)->type->width() <= MaxShortWidth;
  }

  /// A dot product saves a step if its first product has something to be added to.
  Value *accumulateDot(Value *sum, const Term &term) {
    const Values left = builder.parts(term.base->operand(0)), right = builder.parts(term.base->operand(1));
    for (auto [a, b] : llvm::zip(left, right))
      sum = accumulate(sum, builder.mul(a, b), term.constant);
    return sum;
  }

  Value *regroupSum(bool distributes) {
    Sum sum{distributes};
    addTerms(sum, root, 1);
    Groups groups = groupTerms(sum);
    if (groups.empty() || (sum.constant != 0 && !isModest(sum.constant)))
      return nullptr;
    auto isDot = [&](const auto &group) { return group.size() == 1 && isOwnedDot(group[0]); };
    auto *start = llvm::find_if(
        groups, [&](const auto &group) { return group.size() == 1 && isPlain(group[0]) && !isDot(group); });
    // Without a plain term or a constant to start from, a dot product stays whole and does that.
    if (start == groups.end() && sum.constant == 0)
      start = llvm::find_if(groups, isDot);
    const bool endsWithConstant = start != groups.end() && sum.constant != 0;
    if (sum.hasEpsilon && (sum.constantCount > 1 || !(endsWithConstant || llvm::all_of(sum.terms, isSquare))))
      return nullptr;
    const unsigned width = root->type->width();
    unsigned steps = endsWithConstant ? width : 0;
    for (auto &group : groups)
      steps += &group == start || isDot(group) ? 0 : stepsOf(group);
    if (steps >= sum.oldSteps)
      return nullptr;
    Value *result = start != groups.end() ? accumulate(nullptr, *start)
                    : sum.constant != 0   ? number(root->type, sum.constant)
                                          : nullptr;
    for (auto &group : groups)
      if (&group != start)
        result = isDot(group) ? accumulateDot(result, group[0]) : accumulate(result, group);
    return endsWithConstant ? builder.add(result, number(root->type, sum.constant)) : result;
  }

  Value *regroupSum() {
    // One step cannot become fewer, and neither can one with a product in it.
    if (root->op == Op::Mul ? !root->operand(1)->isConstant() || !isOpenSum(root->operand(0))
                            : llvm::none_of(root->operands, [&](Value *operand) { return isOwned(operand); }))
      return nullptr;
    Value *result = regroupSum(true);
    return result ? result : regroupSum(false);
  }

  Module &module;
  FoldingBuilder builder;
  ValueMap<Uses> uses;
  Value *root = nullptr;
  const bool givesDepth;
};

} // namespace

void reassociate(PassContext &context, Function &function) {
  if (const auto positions = findPositionSources(context, function);
      positions && Reassociator(context.module, *positions).run(function))
    removeDeadCode(context.module, function);
}

} // namespace hlslc::ir
