// Random trees of constructs go through structurize and placeInterlock, and run before and after.

#include "backends/spirv/lower/lowerings.h"
#include "backends/spirv/target.h"
#include "backends/spirv/target_ops.h"
#include "ir/passes/lower/lower.h"

#include <doctest/doctest.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>

#include <random>

using namespace hlslc;
using namespace hlslc::ir;

namespace {

/// Builds a pixel shader that counts its loops' turns, branches on the bits of an input, and stores what it
/// computes to a rasterizer-ordered buffer.
class RandomShader {
public:
  explicit RandomShader(unsigned seed) : random(seed), builder(module) {
    const Type *uint = module.uintType();
    module.options.stage = Stage::Pixel;
    function = module.createFunction("main", module.voidType(), {});
    module.entryPoints.push_back({.name = "main", .stage = Stage::Pixel, .function = function});
    const Type *handleType = module.resourceType({.resourceClass = ResourceClass::UAV,
                                                  .dimension = Dimension::Buffer,
                                                  .rasterizerOrdered = true,
                                                  .contained = uint});
    Global *buffer = module.createGlobal("buffer", handleType, Space::Resource);
    buffer->resource.binding = Binding{};
    builder.appendTo(function->body);
    handle = builder.emit(Op::Handle, handleType, {buffer, module.none()});
    input = builder.load(module.createGlobal("input", uint, Space::SpecConstant));
    record(fill(input, 4));
    builder.terminate(Op::Return);
  }

  Module module;
  Function *function;

private:
  unsigned pick(unsigned count) { return random() % count; }
  void record(Value *value) {
    builder.emit(Op::TexelStore, module.voidType(), {handle, input, value, module.none()});
  }
  Value *someBits(Value *value, unsigned mask) {
    return builder.op(Op::And, {builder.op(Op::Shr, {builder.add(value, input), module.uint32(pick(6))}),
                                module.uint32(mask)});
  }

  Value *fill(Value *value, unsigned depth) {
    for (unsigned count = pick(3); count > 0; --count) {
      value = builder.add(value, module.uint32(1 + pick(50)));
      if (pick(5) == 0)
        record(value);
      if (depth > 0)
        value = addConstruct(value, depth - 1);
    }
    return value;
  }

  void fillRegion(Construct *owner, Region &region, Value *value, unsigned depth) {
    builder.appendTo(region);
    value = fill(value, depth);
    Construct *target = pick(3) ? owner : enclosing[pick(enclosing.size())];
    if (pick(12) == 0)
      builder.terminate(Op::Return);
    else if (target->is(Op::Loop) && pick(3))
      builder.continueLoop(target, {value, target->body().params[1]});
    else
      builder.exit(target, {value});
  }

  /// Goes round at most three times.
  void fillLatch(Construct *loop) {
    Value *value = module.addParam(loop->latch(), module.uintType());
    Value *turn = module.addParam(loop->latch(), module.uintType());
    builder.appendTo(loop->latch());
    builder.terminate(
        Op::NextIf,
        {builder.op(Op::Less, {turn, module.uint32(2)}), value, builder.add(turn, module.uint32(1)), value},
        loop);
  }

  Value *addConstruct(Value *value, unsigned depth) {
    unsigned kind = pick(5);
    Construct *construct =
        kind == 0   ? builder.createBlock()
        : kind == 1 ? builder.createLoop({value, module.uint32(0)})
        : kind == 2 ? builder.createSwitch(someBits(value, 3), 3)
                    : builder.createIf(builder.op(Op::Equal, {someBits(value, 1), module.uint32(0)}));
    Builder::Position after = builder.position();
    Value *result = module.addResult(construct, module.uintType());
    if (construct->is(Op::Switch)) {
      module.setCases(*construct->regions[0], {0});
      module.setCases(*construct->regions[1], {1, 2});
    }
    enclosing.push_back(construct);
    if (construct->is(Op::Loop)) {
      fillRegion(construct, construct->body(), construct->body().params[0], depth);
      fillLatch(construct);
    } else {
      for (Region *region : construct->regions)
        fillRegion(construct, *region, value, depth);
    }
    enclosing.pop_back();
    builder.moveTo(after);
    return result;
  }

  std::mt19937 random;
  Builder builder;
  Value *handle;
  Value *input;
  std::vector<Construct *> enclosing;
};

/// Runs such a shader.
class Run {
public:
  Run(const Function &function, uint32_t input) : input(input) { run(function.body); }

  std::vector<uint32_t> stored;
  std::string events; ///< '(' and ')' for the interlock, and 's' for a store.

private:
  uint32_t get(Value *value) { return value->is(Op::Constant) ? value->bits : values[value]; }
  void assign(llvm::ArrayRef<Value *> to, llvm::ArrayRef<Value *> from) {
    REQUIRE(to.size() == from.size());
    auto results = llvm::map_to_vector(from, [&](Value *value) { return get(value); });
    for (auto [value, result] : llvm::zip(to, results))
      values[value] = result;
  }

  uint32_t evaluate(Value *value) {
    if (value->is(Op::TexelStore)) {
      stored.push_back(get(value->operand(2)));
      events += 's';
    } else if (value->is(Op::Target)) {
      events += value->imm == spv::OpBeginInvocationInterlockEXT ? '(' : ')';
    }
    if (value->operands.size() != 2)
      return input;
    uint32_t a = get(value->operand(0)), b = get(value->operand(1));
    return value->is(Op::Add)    ? a + b
           : value->is(Op::And)  ? a & b
           : value->is(Op::Shr)  ? a >> b
           : value->is(Op::Less) ? a < b
                                 : a == b;
  }

  Value *runLoop(Construct *loop) {
    assign(loop->body().params, loop->operands);
    for (;;) {
      Value *jump = run(loop->body());
      if (!jump->is(Op::Continue) || jump->target != loop)
        return jump;
      assign(loop->latch().params, jump->operands);
      jump = run(loop->latch());
      if (!get(jump->operand(0)))
        return jump;
      assign(loop->body().params, nextValues(jump));
    }
  }

  const Region &choose(Construct *construct) {
    for (Region *region : construct->regions.drop_back())
      if (construct->is(Op::If) ? get(construct->operand(0))
                                : llvm::is_contained(region->cases, get(construct->operand(0))))
        return *region;
    return *construct->regions.back();
  }

  /// Gives the terminator that left the region.
  Value *run(const Region &region) {
    for (Value *instruction : region) {
      if (Construct *construct = instruction->asConstruct()) {
        Value *jump = construct->is(Op::Loop) ? runLoop(construct) : run(choose(construct));
        if (jump->target != construct)
          return jump;
        assign(construct->results, exitValues(jump));
      } else if (!instruction->isTerminator()) {
        uint32_t result = evaluate(instruction);
        values[instruction] = result;
      }
    }
    return region.last;
  }

  uint32_t input;
  llvm::DenseMap<Value *, uint32_t> values;
};

constexpr unsigned Seeds = 150;
constexpr uint32_t Inputs = 24;

} // namespace

TEST_CASE("structurize keeps what a shader does") {
  for (unsigned seed = 0; seed < Seeds; ++seed) {
    CAPTURE(seed);
    RandomShader original(seed), changed(seed);
    structurize(changed.module, *changed.function, {.loopsSeeThroughSwitches = seed % 2 == 0});
    for (uint32_t input = 0; input < Inputs; ++input)
      CHECK(Run(*original.function, input).stored == Run(*changed.function, input).stored);
  }
}

TEST_CASE("every path has one critical section, around all of its accesses") {
  Diagnostics diagnostics;
  spirv::Options options = *spirv::parseOptions({}, {}, diagnostics);
  for (unsigned seed = 0; seed < Seeds; ++seed) {
    CAPTURE(seed);
    RandomShader shader(seed);
    spirv::Compilation compilation(shader.module, options, diagnostics);
    spirv::placeInterlock(compilation, {*shader.function, shader.module.entryPoints.data()});
    for (uint32_t input = 0; input < Inputs; ++input) {
      Run run(*shader.function, input);
      CHECK(run.events == "(" + std::string(run.stored.size(), 's') + ")");
    }
  }
}

TEST_CASE("any tree of constructs gives valid SPIR-V") {
  for (unsigned seed = 0; seed < Seeds; ++seed) {
    CAPTURE(seed);
    RandomShader shader(seed);
    Diagnostics diagnostics;
    TargetOutputs outputs = spirv::target().compile(shader.module, {.validate = true}, diagnostics);
    CHECK_FALSE(outputs.binary.empty());
    for (const Diagnostic &diagnostic : diagnostics.all())
      FAIL_CHECK(diagnostic.message);
  }
}
