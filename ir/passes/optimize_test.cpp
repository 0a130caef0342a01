// Random structured programs must print the same before and after the optimiser, and verify after each pass.

#include "ir/passes/optimize.h"

#include "ir/passes/lowerings.h"
#include "ir/passes/passes.h"
#include "ir/passes/test_interpreter.h"
#include "ir/text/text.h"
#include "ir/verify/verify.h"

#include <doctest/doctest.h>

#include <random>

using namespace hlslc::ir;

namespace {

class ProgramGenerator {
public:
  ProgramGenerator(Module &module, unsigned seed) : module(module), b(module), random(seed) {
    const Type *pair = module.structType({"Pair", {{"a", word}, {"b", module.arrayType(word, 2)}}});
    types = {word,
             word,
             word,
             module.vectorType(ScalarKind::U32, 2),
             module.arrayType(word, 4),
             pair,
             module.arrayType(pair, 2)};
  }

  Function *generate() {
    Global *shared = module.createGlobal("shared", anyType(), Space::Private);
    shared->initializer = module.zero(shared->valueType());
    for (unsigned count = below(3); count > 0; --count) {
      Function *function = module.createFunction("f", word, {word, module.refType(word, Space::Function)});
      fill(*function, {shared, function->body.params[1]});
      callees.push_back(function);
    }
    Function *main = module.createFunction("main", module.voidType(), {});
    fill(*main, {shared});
    module.entryPoints.push_back({.name = "main", .function = main, .threadGroupSize = {1, 1, 1}});
    return main;
  }

private:
  unsigned below(size_t limit) { return random() % limit; }
  const Type *anyType() { return types[below(types.size())]; }

  void fill(Function &function, const Values &outerVariables) {
    current = &function;
    variables = outerVariables;
    b.appendTo(function.body);
    input = function.body.params.empty() ? b.emit(Op::SystemQuery, word, {}, Query::WaveLaneIndex)
                                         : function.body.params[0];
    declare();
    declare();
    statements(3, 5);
    for (Value *variable : variables)
      print(b.load(place(variable)));
    leaveFunction();
  }

  void leaveFunction() {
    b.terminate(Op::Return, current->returnType->isVoid() ? Values() : Values{number(1)});
  }
  void print(Value *value) { b.emit(Op::Printf, module.voidType(), {value})->text = "%u"; }

  Value *anyValue(const Type *type, bool isConstant) {
    if (type == word)
      return isConstant ? module.uint32(below(9)) : number(0);
    Values parts;
    for (unsigned index = 0; index < type->count; ++index)
      parts.push_back(anyValue(type->part(index), isConstant));
    return b.construct(type, parts);
  }

  void declare() {
    const Type *type = anyType();
    Value *copied = variables[below(variables.size())];
    Value *value = copied->type->element == type ? b.load(copied) : anyValue(type, below(2));
    variables.push_back(b.variable(type));
    b.store(variables.back(), value);
  }

  Value *place(Value *ref) {
    while (ref->type->element != word) {
      const Type *type = ref->type->element;
      bool isDynamic = !type->isStruct() && below(4) == 0;
      ref = isDynamic ? b.element(ref, b.op(Op::And, {number(0), module.uint32(type->count - 1)}))
                      : b.partRef(ref, below(type->count));
    }
    return ref;
  }
  Value *place() { return place(variables[below(variables.size())]); }

  Value *number(unsigned depth) {
    constexpr Op Binaries[] = {Op::Add, Op::Sub, Op::Mul, Op::And, Op::Or,
                               Op::Xor, Op::Min, Op::Max, Op::Div, Op::Rem};
    unsigned choice = below(depth == 0 ? 5 : 12);
    if (choice < 5)
      return choice == 0 ? input : choice < 3 ? module.uint32(below(5)) : b.load(place());
    Value *left = number(depth - 1), *right = number(depth - 1);
    switch (choice) {
    case 5: return b.select(condition(depth - 1), left, right);
    case 6: return b.convert(condition(depth - 1), ScalarKind::U32);
    case 7: return b.shift(below(2) ? Op::Shl : Op::Shr, left, right);
    default: return b.op(Binaries[below(std::size(Binaries))], {left, right});
    }
  }

  Value *condition(unsigned depth) {
    if (depth > 0 && below(4) == 0)
      return b.op(Op::Not, {condition(depth - 1)});
    constexpr Op Comparisons[] = {Op::Equal,     Op::NotEqual, Op::Less,
                                  Op::LessEqual, Op::Greater,  Op::GreaterEqual};
    ScalarKind kind = below(2) ? ScalarKind::U32 : ScalarKind::I32;
    Value *left = b.bitcast(number(depth), kind), *right = b.bitcast(number(0), kind);
    return b.op(Comparisons[below(std::size(Comparisons))], {left, right});
  }

  /// Fills a region, and ends it with `usual` unless it chooses to jump further.
  void nested(Region &region, unsigned depth, Op usual) {
    size_t outerCount = variables.size();
    b.appendTo(region);
    open.push_back(region.owner);
    statements(depth, 3);
    Construct *target = open[below(open.size())];
    unsigned choice = below(usual == Op::Continue ? 30 : 10);
    if (choice == 0)
      leaveFunction();
    else if (choice < 4)
      b.terminate(target->op == Op::Loop && below(2) ? Op::Continue : Op::Exit, {}, target);
    else
      b.terminate(usual, {}, region.owner);
    open.pop_back();
    variables.resize(outerCount);
    b.appendTo(*region.owner->parent);
  }

  void loop(unsigned depth) {
    Value *counter = b.variable(word);
    b.store(counter, module.uint32(0));
    Value *bound = below(3) ? module.uint32(below(4)) : b.op(Op::And, {number(1), module.uint32(3)});
    Construct *loop = b.createLoop({}, below(2) ? ControlHint::Unroll : ControlHint::None);
    bool testsFirst = below(2);
    Value *outerInput = input;
    b.appendTo(loop->body());
    if (testsFirst) {
      Construct *test = b.createIf(b.op(Op::Less, {b.load(counter), bound}));
      for (Construct *target : {test, loop}) {
        b.appendTo(target == test ? test->thenRegion() : test->elseRegion());
        b.exit(target);
      }
      b.appendTo(loop->body());
    }
    if (below(2))
      input = b.load(counter);
    nested(loop->body(), depth, Op::Continue);
    input = outerInput;
    b.appendTo(loop->latch());
    Value *next = b.add(b.load(counter), module.uint32(1));
    b.store(counter, next);
    b.terminate(testsFirst ? Op::Next : Op::NextIf,
                testsFirst ? Values() : Values{b.op(Op::Less, {next, bound})}, loop);
    b.appendTo(*loop->parent);
  }

  void branch(unsigned depth) {
    unsigned choice = below(6);
    Construct *construct = choice == 0   ? b.createBlock()
                           : choice == 1 ? b.createSwitch(number(1), 3)
                                         : b.createIf(condition(1));
    for (uint64_t arm = 0; arm < construct->regions.size(); ++arm) {
      if (choice == 1 && arm < 2)
        module.setCases(*construct->regions[arm], {arm, arm + 2});
      nested(*construct->regions[arm], depth, Op::Exit);
    }
  }

  void statements(unsigned depth, unsigned most) {
    for (unsigned count = below(most + 1); count > 0; --count) {
      unsigned choice = below(depth == 0 ? 7 : 12);
      Value *value = choice < 7 ? number(2) : nullptr;
      if (choice == 0 || (choice == 3 && below(2)))
        declare();
      else if (choice == 1)
        print(value);
      else if (choice == 2 && !callees.empty())
        print(b.call(callees[below(callees.size())], {value, place()}));
      else if (choice < 7)
        b.store(place(), value);
      else if (choice < 9)
        loop(depth - 1);
      else
        branch(depth - 1);
    }
  }

  Module &module;
  Builder b;
  std::mt19937 random;
  const Type *word = module.uintType();
  std::vector<const Type *> types;
  std::vector<Function *> callees;
  std::vector<Construct *> open;
  Values variables;
  Function *current = nullptr;
  Value *input = nullptr;
};

std::vector<uint64_t> outputs(Module &module, const Function &main) {
  std::vector<uint64_t> all;
  for (uint32_t input : {0U, 1U, 2U, 3U, 0xFFFFFFF7U})
    for (uint64_t value : TestInterpreter(module, input).run(main))
      all.push_back(value);
  return all;
}

/// Watches one random program through its passes.
struct Trial {
  explicit Trial(unsigned seed)
      : main(*ProgramGenerator(module, seed).generate()), expected(outputs(module, main)) {
    module.options.optimizationLevel = seed % 4;
    control.verifies = true;
    // The verifier runs first, as the interpreter needs valid code.
    control.observer = [this](llvm::StringRef step) {
      if (step != "verify")
        lastPass = step;
      else if (!diagnostics.hasErrors() && outputs(module, main) != expected)
        diagnostics.error({}, "the output has changed");
    };
  }

  /// Empty if there is none.
  std::string fault() {
    return diagnostics.hasErrors()
               ? lastPass + ": " + diagnostics.all()[0].message + "\n" + printModule(module)
               : "";
  }

  Module module;
  Function &main;
  const std::vector<uint64_t> expected;
  Diagnostics diagnostics;
  PassControl control;
  std::string lastPass;
};

} // namespace

TEST_CASE("random programs keep their meaning through the pipeline and the shared lowerings") {
  for (unsigned seed = 0; seed < 300; ++seed) {
    Trial trial(seed);
    optimize(trial.module, trial.diagnostics, trial.control);
    PassRunner(trial.module, trial.diagnostics, trial.control).run({"scalarize"}, [&] {
      expandOps(trial.module, trial.main, [](const Prototype &) { return false; });
      scalarize(trial.module, trial.main);
      simplify(trial.module, trial.main, [](Op) { return false; });
    });
    std::string fault = trial.fault();
    CHECK_MESSAGE(fault.empty(), "seed ", seed, ": ", fault);
    if (!fault.empty())
      break;
  }
}

TEST_CASE("random programs keep their meaning through passes in any order that the contracts allow") {
  for (unsigned seed = 0; seed < 150; ++seed) {
    Trial trial(seed);
    std::mt19937 random(seed);
    for (unsigned step = 0; step < 16 && !trial.diagnostics.hasErrors(); ++step) {
      const SharedPass &pass = sharedPasses()[random() % sharedPasses().size()];
      trial.control.only = {pass.info.name.str()};
      if (Diagnostics unmet; verifyModule(trial.module, unmet, {FrontEndForms - pass.refuses}))
        runSharedPasses(trial.module, trial.diagnostics, trial.control, {}, {});
    }
    trial.control.only = {};
    optimize(trial.module, trial.diagnostics, trial.control);
    std::string fault = trial.fault();
    CHECK_MESSAGE(fault.empty(), "seed ", seed, ": ", fault);
    if (!fault.empty())
      break;
  }
}
