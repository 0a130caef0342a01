// Each rule is tried on random instances of its own pattern, and the evaluator must give the same for what it
// replaces and for what it makes.

#include "ir/passes/rewrite/rule.h"

#include "ir/passes/test_evaluator.h"
#include "ir/verify/checks.h"

#include <doctest/doctest.h>

#include <cmath>
#include <random>

using namespace hlslc::ir;

namespace {

/// Makes instances of one rule's pattern, with operands of random types that fit.
class Instances {
public:
  explicit Instances(const Rule &rule) : rule(rule), builder(module) { builder.appendTo(function.body); }

  /// Null if the random choices did not give valid code.
  Value *make() {
    llvm::fill(variables, nullptr);
    inputs.clear();
    isValid = true;
    next = rule.from.nodes.data();
    rootOp = pick(rule.from.roots);
    const Type *shape = rootOp == Op::Transpose ? module.matrixType(ScalarKind::F32, 2, 2)
                                                : module.vectorType(ScalarKind::F32, 1 + below(2));
    Value *root = tree(anyKind(shape));
    return isValid && root->op == rootOp ? root : nullptr;
  }

  /// Inexact rules get small numbers, for which rounding is all that can differ.
  Value *constant(const Type *type) {
    if (!type->isScalar()) {
      Values parts{constant(type->element)};
      while (parts.size() < type->count)
        parts.push_back(below(3) ? parts[0] : constant(type->element));
      return module.constantComposite(type, parts);
    }
    constexpr double Floats[] = {0,   1,    -1,   2,      0.5,      3,         -2.25, 7,
                                 0.3, -0.0, 1e30, -1e-30, INFINITY, -INFINITY, NAN};
    constexpr uint64_t Integers[] = {0, 1, 2, 3, 4, 8, 15, 0xFF, 0xFF00, 0xFFFF, 0x80000000, ~uint64_t{0}};
    if (type->isFloat())
      return module.number(type, Floats[below(rule.accuracy == Accuracy::Fast ? 9 : std::size(Floats))]);
    return module.constant(type, below(5) ? Integers[below(std::size(Integers))] : random());
  }

  Module module;
  Function &function = *module.createFunction("f", module.voidType(), {});
  Values inputs;

private:
  unsigned below(size_t limit) { return random() % limit; }

  Op pick(const OpSet &ops) {
    while (true)
      if (auto op = static_cast<Op>(below(OpCount)); ops.contains(op))
        return op;
  }

  const Type *anyKind(const Type *shape) {
    using enum ScalarKind;
    constexpr ScalarKind Kinds[] = {Bool, Bool, I32, U32, U32, F32, F32,
                                    F32,  I16,  U16, I64, U64, F64, MinU16};
    return module.withScalar(shape, Kinds[below(std::size(Kinds))]);
  }

  Value *emit(Op op, const Type *type, Values operands) {
    // A shift's count is always below the width.
    if ((op == Op::Shl || op == Op::Shr) && operands[1]->isConstant() && type->isInteger())
      isValid &= splatConstant(operands[1]) && splatConstant(operands[1])->bits < bitWidth(type->scalar);
    Value *value = builder.emit(op, type, operands);
    isValid &= !verify::checkOperation(*value, module, {});
    return value;
  }

  /// An input, a constant, or a little code for the rules that look at more than their pattern shows.
  Value *anyValue(const Type *type) {
    if (below(8) == 0)
      return constant(type);
    Value *input = inputs.emplace_back(module.addParam(function.body, type));
    if (type->isVector() && below(4) == 0)
      return builder.construct(type, {anyValue(type->element), anyValue(type->element)});
    constexpr Op Narrowing[] = {Op::And, Op::Shl, Op::Shr};
    return type->isInteger() && below(3) == 0 ? emit(Narrowing[below(3)], type, {input, constant(type)})
                                              : input;
  }

  const Type *operandType(Op op, const Type *result, llvm::ArrayRef<Value *> earlier) {
    if (op == Op::Select)
      return earlier.empty() ? module.withScalar(result, ScalarKind::Bool) : result;
    if (!earlier.empty())
      return earlier[0]->type;
    if (opInfo(op).resultLetter() == 'S')
      return module.vectorType(result->scalar, 1 + below(2));
    const Type *bound = next->kind == PatternNode::Variable && variables[next->value]
                            ? variables[next->value]->type
                            : nullptr;
    return isOperatingLetter(opInfo(op).resultLetter()) || op == Op::Transpose ? result
           : bound                                                             ? bound
                                                                               : anyKind(result);
  }

  Value *operation(Op op, const Type *type, unsigned count) {
    if (familyOf(op) == OpFamily::Comparison)
      type = module.withScalar(type, ScalarKind::Bool);
    Values operands;
    while (operands.size() < count)
      operands.push_back(tree(operandType(op, type, operands)));
    return emit(op, type, operands);
  }

  Value *tree(const Type *type) {
    const bool isRoot = next == rule.from.nodes.data();
    const PatternNode &node = *next++;
    switch (node.kind) {
    case PatternNode::Operation: return operation(node.op(), type, node.operandCount);
    case PatternNode::Same: return operation(rootOp, type, node.operandCount);
    case PatternNode::Family:
      return operation(isRoot ? rootOp : pick(OpSet::of({node.family()})), type, node.operandCount);
    case PatternNode::Negation:
      return below(2) ? operation(Op::Neg, type, 1)
                      : emit(Op::Sub, type, {module.number(type, -0.0), tree(type)});
    case PatternNode::Complement:
      return below(2) ? operation(Op::Not, type, 1)
                      : emit(Op::Xor, type, {tree(type), module.constant(type, ~uint64_t{0})});
    case PatternNode::Variable:
    case PatternNode::Constant:
      if (!variables[node.value])
        variables[node.value] = node.kind == PatternNode::Constant ? constant(type) : anyValue(type);
      return variables[node.value];
    case PatternNode::Number: return module.number(type, node.value);
    case PatternNode::AllOnes: return module.constant(type, ~uint64_t{0});
    case PatternNode::Undef:
    case PatternNode::Operand: break;
    }
    return module.undef(type);
  }

  const Rule &rule;
  Builder builder;
  std::mt19937_64 random{1};
  const PatternNode *next = nullptr;
  Op rootOp = Op::None;
  Value *variables[4] = {};
  bool isValid = true;
};

bool agree(const Value *expected, const Value *got, const Rule &rule, Op op) {
  if (expected == got || expected->op == Op::Undef)
    return true;
  if (expected->type != got->type || expected->op != got->op)
    return false;
  if (expected->op == Op::ConstantComposite)
    return llvm::equal(expected->operands, got->operands,
                       [&](Value *a, Value *b) { return agree(a, b, rule, op); });
  if (!expected->type->isFloat())
    return false;
  const double a = expected->floatValue(), b = got->floatValue();
  if (rule.accuracy == Accuracy::Fast)
    return !std::isfinite(a) || std::fabs(a - b) <= 1e-5 * std::max(1.0, std::fabs(a));
  // These may give either of two zeros.
  constexpr OpSet Choosing = {Op::Min, Op::Max, Op::Clamp, Op::Saturate};
  return (std::isnan(a) && std::isnan(b)) || (a == b && Choosing.contains(op));
}

struct Verdict {
  unsigned applied = 0;
  unsigned wrong = 0;
};

Verdict tryRule(const Rule &rule) {
  Instances instances(rule);
  Module &module = instances.module;
  Verdict verdict;
  for (unsigned attempt = 0; attempt < 100'000 && verdict.applied < 60; ++attempt) {
    Value *original = instances.make();
    if (!original)
      continue;
    // Half of the time, the target has none of the optional ops.
    auto canEmit = [&](Op op) { return attempt % 2 == 0 || (op != Op::Neg && op != Op::Not); };
    FoldingBuilder builder(module, {.canEmit = canEmit});
    builder.insertBefore(original);
    Value *rewritten = rule.apply(builder, Prototype::of(original, original->operands));
    if (!rewritten)
      continue;
    ++verdict.applied;
    verdict.wrong += rewritten->type != original->type ||
                     (rewritten->isInstruction() && verify::checkOperation(*rewritten, module, {}));
    for (unsigned round = 0; round < 12; ++round) {
      Evaluator evaluator(module);
      for (Value *input : instances.inputs)
        evaluator.inputs[input] = instances.constant(input->type);
      verdict.wrong += !agree(evaluator.valueOf(original), evaluator.valueOf(rewritten), rule, original->op);
    }
  }
  return verdict;
}

} // namespace

TEST_CASE("each rule agrees with the evaluator") {
  for (const RuleTable *table : {&LegalizingRules, &ArithmeticRules, &LogicRules}) {
    for (const Rule &rule : table->rules) {
      const Verdict verdict = tryRule(rule);
      const std::string pattern = rule.from.text;
      CAPTURE(pattern);
      CHECK(verdict.applied >= 20);
      CHECK(verdict.wrong == 0);
    }
  }
}

TEST_CASE("a wrong rule is caught") {
  static constexpr Rule Wrong[] = {{Accuracy::Exact, "add(a, 0)", "a"}, // -0 + 0 is 0.
                                   {Accuracy::Exact, "~lt(a, b)", "ge(a, b)"},
                                   {Accuracy::Fast, "sub(a, sub(b, c))", "sub(sub(a, b), c)"}};
  for (const Rule &rule : Wrong)
    CHECK(tryRule(rule).wrong > 0);
}

TEST_CASE("an inexact rule leaves precise code alone") {
  for (const Rule &rule : ArithmeticRules.rules) {
    Instances instances(rule);
    for (unsigned attempt = 0; attempt < 200 && rule.accuracy == Accuracy::Fast; ++attempt) {
      Value *original = instances.make();
      if (!original || !original->type->isFloat())
        continue;
      FoldingBuilder builder(instances.module, {.awaitsPrecise = attempt % 2 == 0});
      builder.flags = attempt % 2 == 0 ? 0 : FlagPrecise;
      builder.insertBefore(original);
      CHECK(rule.apply(builder, Prototype::of(original, original->operands)) == nullptr);
    }
  }
}
