// Random arithmetic on directions gives the same before and after it is regrouped.

#include "ir/passes/passes.h"
#include "ir/passes/test_evaluator.h"

#include <doctest/doctest.h>

#include <random>

using namespace hlslc::ir;

namespace {

class RandomLighting {
public:
  explicit RandomLighting(unsigned seed) : random(seed) {
    builder.appendTo(function.body);
    for (Value *&vector : vectors) {
      vector = module.addParam(function.body, module.vectorType(ScalarKind::F32, 3));
      evaluator.inputs[vector] = module.constantComposite(vector->type, {number(), number(), number()});
    }
    for (unsigned step = 0; step < 6; ++step)
      vectors.push_back(direction());
    Value *sum = scalar();
    for (unsigned terms = random() % 3; terms > 0; --terms)
      sum = builder.add(sum, scalar());
    builder.emit(Op::Return, module.voidType(), {sum});
    removeDeadCode(module, function);
  }

  double result() { return evaluator.valueOf(function.body.last->operand(0))->floatValue(); }
  Value *returned() const { return function.body.last->operand(0); }

  Module module;
  Function &function = *module.createFunction("f", module.floatType(), {});

private:
  Value *number() { return module.number(module.floatType(), (int(random() % 16) - 7.5) / 8); }
  /// Later ones are likelier, so that chains form.
  Value *vector() { return vectors[std::max(random() % vectors.size(), random() % vectors.size())]; }

  Value *direction() {
    Value *first = vector();
    switch (random() % 8) {
    case 0: return builder.op(Op::Neg, {first});
    case 1:
    case 2: return builder.op(Op::Reflect, {first, vector()});
    case 3: return builder.mul(first, builder.splat(first->type, builder.extract(vectors[0], 0)));
    default: return builder.op(Op::Normalize, {first});
    }
  }

  Value *scalar() {
    Value *first = vector();
    switch (random() % 5) {
    case 0: return builder.extract(first, random() % 3);
    case 1: return builder.extract(builder.op(Op::Exp, {first}), random() % 3);
    case 2: return builder.op(Op::Dot, {first, vector()});
    default:
      return builder.op(Op::Max,
                        {builder.op(Op::Dot, {first, vector()}), module.number(module.floatType(), 0)});
    }
  }

  std::mt19937 random;
  Builder builder{module};
  Evaluator evaluator{module};
  Values vectors{nullptr, nullptr, nullptr};
};

} // namespace

TEST_CASE("regrouping directions keeps their values") {
  unsigned changed = 0;
  for (unsigned seed = 0; seed < 2000; ++seed) {
    CAPTURE(seed);
    RandomLighting code(seed);
    const double expected = code.result();
    const Value *before = code.returned();
    Diagnostics diagnostics;
    PassContext context{code.module, diagnostics, {}, {AllOptimizations}};
    regroupDirections(context, code.function);
    reassociate(context, code.function);
    changed += code.returned() != before;
    CHECK(code.result() == doctest::Approx(expected).epsilon(1e-4));
  }
  CHECK(changed > 200);
}
