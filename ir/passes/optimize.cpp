#include "ir/passes/optimize.h"

#include "ir/core/stage_rules.h"
#include "ir/passes/passes.h"

#include <fmt/core.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include <bitset>

namespace hlslc::ir {

bool PassContext::spend(uint64_t count, SourceLoc loc) {
  if (count <= budget) {
    budget -= count;
    return true;
  }
  if (!diagnostics.hasErrors())
    diagnostics.error(
        loc, fmt::format("the shader is larger than the limit of {} instructions, once calls are inlined, "
                         "loops unrolled and aggregates copied",
                         MaxInstructions));
  return false;
}

namespace {

/// Each round can unroll one more level of loops whose bounds depend on outer ones.
constexpr unsigned MostRounds = 64;

std::vector<Function *> rootsOf(const Module &module) {
  std::vector<Function *> roots;
  for (const EntryPoint &entry : module.entryPoints)
    for (Function *function : {entry.function, entry.patchConstantFunction})
      if (function)
        roots.push_back(function);
  llvm::copy_if(module.functions, std::back_inserter(roots),
                [](Function *function) { return function->isExported; });
  return roots;
}

/// What a module's code holds. A walk of a large function is mostly cache misses, so one walk is spent to
/// save those of the passes that have nothing to do.
class Census {
public:
  explicit Census(const Module &module) {
    for (const Function *function : module.functions)
      forEachInstruction(function->body, [&](Value *instruction) { count(*instruction); });
  }

  bool has(Op op) const { return ops[static_cast<unsigned>(op)]; }
  bool hasAny(std::initializer_list<Op> wanted) const {
    return llvm::any_of(wanted, [&](Op op) { return has(op); });
  }

  bool hasPreciseFlags = false;
  bool hasAggregates = false;
  bool hasCarriedHandles = false; ///< Any but those straight from a Handle or HeapHandle op.

private:
  void count(const Value &instruction) {
    ops.set(static_cast<unsigned>(instruction.op));
    hasPreciseFlags |= instruction.has(FlagPrecise);
    for (const Value *operand : instruction.operands) {
      const Type *type = operand->type;
      hasAggregates |= type->isAggregate() || (type->isMatrix() && !type->isProperMatrix());
      hasCarriedHandles |= type->hasHandles && operand->op != Op::Handle && operand->op != Op::HeapHandle;
    }
    bool storesHandle = instruction.op == Op::Store && instruction.operand(1)->type->hasHandles;
    hasCarriedHandles |= storesHandle;
  }

  std::bitset<OpCount> ops;
};

bool usesPrecise(const Module &module, const Census &census) {
  auto isPrecise = [](const Global *global) {
    return llvm::any_of(global->interface.elements,
                        [](const SignatureElement &element) { return element.precise; });
  };
  return module.options.ieeeStrict || census.has(Op::Precise) || census.hasPreciseFlags ||
         llvm::any_of(module.globals, isPrecise);
}

class Pipeline {
public:
  Pipeline(Module &module, Diagnostics &diagnostics, PassObserver observer, OptimizeOptions options)
      : module(module), context{module, diagnostics, options}, observer(observer) {}

  bool run() {
    std::vector<Function *> roots = rootsOf(module);
    module.functions = orderFunctions(context, roots);
    eachFunction("promote", [&](Function &function) { promote(function); });
    Census source(module);
    bool isPrecise = usesPrecise(module, source);
    bool allowsInexact = module.options.optimizationLevel > 0;
    context.folding.inexact = allowsInexact && !isPrecise;

    inlineInto(roots);
    step("localize-statics", [&] { localizeStatics(module); });
    eachFunction("promote", [&](Function &function) {
      if (source.hasAny({Op::TraceRay, Op::CallShader, Op::ReportHit, Op::DispatchMesh}) ||
          module.functions.size() > 1)
        copyWholeOperands(module, function);
      promote(function);
    });
    simplifyAll();
    if (context.diagnostics.hasErrors())
      return false;

    Census inlined(module);
    if (inlined.hasAggregates) {
      eachFunction("split-aggregates", [&](Function &function) { splitAggregates(context, function); });
      simplifyAll();
    }
    if (inlined.hasAny({Op::Var, Op::Loop}))
      eachFunction("unroll", [&](Function &function) { unrollAndPromote(function, inlined); });
    step("split-globals", [&] { splitGlobals(module); });
    if (isPrecise)
      eachFunction("precise", [&](Function &function) { propagatePrecise(module, function); });
    context.folding.inexact = allowsInexact;
    if (inlined.has(Op::Interpolate))
      eachFunction("interpolation", [&](Function &function) { resolveInterpolation(context, function); });
    if (inlined.hasCarriedHandles || inlined.hasAggregates || inlined.has(Op::NonUniform))
      eachFunction("resolve-handles", [&](Function &function) { resolveHandles(context, function); });
    eachFunction("simplify", [&](Function &function) { polish(function, inlined); });
    step("finish", [&] {
      checkStages(context.module, context.diagnostics);
      finishModule(context);
    });
    return !context.diagnostics.hasErrors();
  }

private:
  void step(llvm::StringRef name, llvm::function_ref<void()> pass) {
    if (context.diagnostics.hasErrors())
      return;
    pass();
    if (observer && !context.diagnostics.hasErrors())
      observer(name, module);
  }

  void eachFunction(llvm::StringRef name, llvm::function_ref<void(Function &)> pass) {
    step(name, [&] {
      for (Function *function : module.functions)
        if (!function->isExternal && !context.diagnostics.hasErrors())
          pass(*function);
    });
  }

  void simplifyAll() {
    eachFunction("simplify", [&](Function &function) { simplify(module, function, context.folding); });
  }

  bool promote(Function &function) {
    forwardCopies(context, function);
    return promoteVariables(module, function);
  }

  void inlineInto(llvm::ArrayRef<Function *> roots) {
    step("inline", [&] {
      llvm::DenseSet<Function *> isRoot(roots.begin(), roots.end());
      llvm::erase_if(module.functions,
                     [&](Function *function) { return !function->isExternal && !isRoot.contains(function); });
      for (Function *function : module.functions)
        if (!function->isExternal)
          inlineCalls(context, *function);
    });
  }

  /// Unrolling makes indices constant, which frees variables, which makes trip counts constant.
  void unrollAndPromote(Function &function, const Census &census) {
    if (census.has(Op::Var))
      splitVariables(module, function);
    bool isFirstUnrolling = true;
    for (unsigned round = 0; round < MostRounds; ++round) {
      bool changed = census.has(Op::Var) && promoteVariables(module, function);
      if (changed)
        splitAggregates(context, function);
      else if (census.has(Op::Loop))
        changed = unrollLoops(context, function, std::exchange(isFirstUnrolling, false));
      if (!changed || context.diagnostics.hasErrors())
        return;
      simplify(module, function, context.folding);
    }
  }

  void polish(Function &function, const Census &census) {
    if (census.has(Op::Var))
      makeTables(module, function);
    if (census.hasAny({Op::If, Op::Switch, Op::Loop, Op::Block, Op::Select}))
      propagateConstants(function);
    if (census.has(Op::Construct))
      dropDeadComponents(function);
    simplify(module, function, context.folding);
  }

  Module &module;
  PassContext context;
  PassObserver observer;
};

} // namespace

bool optimize(Module &module, Diagnostics &diagnostics, PassObserver observer, OptimizeOptions options) {
  return Pipeline(module, diagnostics, observer, options).run();
}

} // namespace hlslc::ir
