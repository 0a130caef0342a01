// WGSL takes whatever is read from writable memory to differ between threads. So a loop whose count the group
// shares through groupshared memory could hold no barrier, but for workgroupUniformLoad: a load between two
// barriers, which it trusts. A load that all threads make together, from one address, can always become one.
#include "backends/wgsl/lower/lowerings.h"
#include "ir/core/address.h"
#include "ir/passes/analysis/uniformity.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::wgsl {
namespace {

using namespace ir;

class UniformityChecker {
public:
  explicit UniformityChecker(Compilation &compilation)
      : compilation(compilation), module(compilation.module) {}

  void run() {
    for (const Function *function : module.functions)
      forEachInstruction(function->body, [&](Value *instruction) { collect(instruction); });
    if (barriers.empty() && collectives.empty())
      return;
    if (!barriers.empty())
      defineMerges();
    const Uniformity plain = analyze();
    for (const Value *instruction : collectives)
      if (plain.divergenceAt(instruction))
        compilation.silencedRules.insert(instruction->effect() == Effect::Wave ? "subgroup_uniformity"
                                                                               : "derivative_uniformity");
    if (!firstDivergentBarrier(plain))
      return;
    trustEveryLoadThatCanBe();
    const Uniformity best = analyze();
    if (const Value *barrier = firstDivergentBarrier(best)) {
      compilation.hasUnprovenBarrier = true;
      compilation.refuse(barrier,
                         "needs every thread of the group to reach a barrier, and cannot prove that they do");
      return compilation.diagnostics.note(
          best.divergenceAt(barrier)->loc,
          "WGSL's rules cannot show that all threads agree on this condition");
    }
    trustOnlyWhatIsNeeded();
    for (Value *load : loads)
      if (trusted.contains(load))
        makeUniform(load);
  }

private:
  /// Each of these costs an analysis.
  static constexpr size_t MaxLoadsToSpare = 64;

  void collect(Value *instruction) {
    if (compilation.patternOf(instruction).ends_with("Barrier()"))
      barriers.push_back(instruction);
    else if (instruction->effect() == Effect::Wave || instruction->effect() == Effect::Derivative)
      collectives.push_back(instruction);
    else if (instruction->effect() == Effect::Read && instruction->operand(0)->type->isRef() &&
             !instruction->type->isMatrix() &&
             llvm::is_contained({Space::Workgroup, Space::Buffer}, instruction->operand(0)->type->space))
      loads.push_back(instruction);
  }

  /// A variable that is given no value keeps its last, which the analysis here does not follow.
  void defineMerges() {
    for (const Function *function : module.functions)
      forEachInstruction(function->body, [&](Value *instruction) {
        for (Value *&operand : instruction->operands)
          if (operand->is(Op::Undef))
            operand = module.zero(operand->type);
      });
  }

  Uniformity analyze() const {
    return {module, [&](const Value &read) {
              if (trusted.contains(&read))
                return true;
              const Value *root = read.is(Op::Load) ? rootOf(read.operand(0)) : nullptr;
              return llvm::any_of(compilation.inputs, [&](const StageVariable &input) {
                return input.global == root &&
                       (input.builtin == "workgroup_id" || input.builtin == "num_workgroups" ||
                        (input.builtin == "subgroup_size" && compilation.entry.stage == Stage::Compute));
              });
            }};
  }

  const Value *firstDivergentBarrier(const Uniformity &uniformity) const {
    const auto *found =
        llvm::find_if(barriers, [&](const Value *barrier) { return uniformity.divergenceAt(barrier); });
    return found == barriers.end() ? nullptr : *found;
  }

  /// Drops the loads that still vary when all are trusted: their address does, or not all threads make them.
  void dropVaryingLoads(const Uniformity &uniformity) {
    for (const Value *load : loads)
      if (!uniformity.isUniform(load))
        trusted.erase(load);
  }

  void trustEveryLoadThatCanBe() {
    trusted.insert(loads.begin(), loads.end());
    dropVaryingLoads(analyze());
  }

  void trustOnlyWhatIsNeeded() {
    size_t tries = 0;
    for (const Value *load : loads) {
      if (!trusted.contains(load) || ++tries > MaxLoadsToSpare)
        continue;
      trusted.erase(load);
      if (const Uniformity without = analyze(); firstDivergentBarrier(without))
        trusted.insert(load);
      else
        dropVaryingLoads(without);
    }
  }

  /// What is no plain groupshared variable goes through one, which the first thread fills.
  void makeUniform(Value *load) {
    Builder builder(module);
    builder.loc = load->loc;
    builder.insertBefore(load);
    Value *ref = load->operand(0);
    const bool isComponent = ref->is(Op::Element) && ref->operand(0)->type->element->isVector();
    if (!load->is(Op::Load) || ref->type->space != Space::Workgroup || isComponent) {
      ref = module.createGlobal("broadcast", load->type, Space::Workgroup, load->loc);
      Value *thread = compilation.loadBuiltin(builder, "local_invocation_index", module.uintType());
      Construct *test = builder.createIf(builder.op(Op::Equal, {thread, module.uint32(0)}));
      builder.appendTo(test->thenRegion());
      builder.store(ref, builder.emit(Prototype::of(load, load->operands)));
      builder.exit(test);
      builder.appendTo(test->elseRegion());
      builder.exit(test);
      builder.insertBefore(load);
    }
    Value *uniform =
        compilation.spell(builder, "workgroupUniformLoad(&{0})", Effect::Write, load->type, {ref});
    uniform->parent->remove(uniform);
    module.changeOp(load, Op::Target);
    module.setOperands(load, {ref});
    load->imm = uniform->imm;
    load->targetEffect = Effect::Write;
  }

  Compilation &compilation;
  Module &module;
  Values barriers, collectives, loads;
  llvm::DenseSet<const Value *> trusted;
};

} // namespace

void checkUniformity(Compilation &compilation) { UniformityChecker(compilation).run(); }

} // namespace hlslc::wgsl
