#include "ir/passes/optimize.h"

#include "ir/passes/legalize/stage_rules.h"
#include "ir/passes/passes.h"

#include <fmt/core.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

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

bool PassContext::spendMoves(uint64_t count, SourceLoc loc) {
  if (count <= movesLeft) {
    movesLeft -= count;
    return true;
  }
  if (!diagnostics.hasErrors())
    diagnostics.error(loc,
                      fmt::format("the shader moves more than the limit of {} values, in copying aggregates "
                                  "and in merging variables where branches meet",
                                  MaxMovedValues));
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

/// What the code holds before it is inlined. As with Module::mayHave, one walk saves those of the passes that
/// have nothing to do.
struct SourceCensus {
  explicit SourceCensus(const Module &module)
      : usesPrecise(module.options.ieeeStrict || llvm::any_of(module.globals, isPreciseOutput)) {}

  static bool isPreciseOutput(const Global *global) {
    return llvm::any_of(global->interface.elements,
                        [](const SignatureElement &element) { return element.precise; });
  }

  void count(const Value &instruction) {
    usesPrecise |= instruction.op == Op::Precise || instruction.has(FlagPrecise);
    hasAggregateVariables |= instruction.op == Op::Var && instruction.type->element->isAggregate();
  }

  bool usesPrecise;
  bool hasAggregateVariables = false;
};

/// What it holds afterwards.
struct Census {
  explicit Census(const Module &module) {
    for (const Function *function : module.functions)
      forEachInstruction(function->body, [&](Value *instruction) { count(*instruction); });
  }

  void count(const Value &instruction) {
    ops.add(instruction.op);
    for (const Value *operand : instruction.operands) {
      const Type *type = operand->type;
      hasAggregates |= type->isAggregate() || (type->isMatrix() && !type->isProperMatrix());
      hasCarriedHandles |= type->hasHandles && (instruction.op == Op::Store ||
                                                (operand->op != Op::Handle && operand->op != Op::HeapHandle));
    }
  }

  OpSet ops;
  bool hasAggregates = false;
  bool hasCarriedHandles = false; ///< Any that are stored, or not straight from a Handle or HeapHandle op.
};

class Pipeline {
public:
  Pipeline(Module &module, Diagnostics &diagnostics, PassObserver observer, OptimizeOptions options)
      : module(module), context{module, diagnostics, options}, observer(observer) {}

  bool run() {
    std::vector<Function *> roots = rootsOf(module);
    SourceCensus source(module);
    module.functions =
        orderFunctions(context, roots, [&](Value *instruction) { source.count(*instruction); });
    if (module.mayHave(ShaderEndingOps))
      step("empty-latches", [&] { emptyLatches(module); });
    eachFunction("promote", [&](Function &function) {
      if (source.hasAggregateVariables)
        forwardCopies(context, function);
      promoteVariables(context, function);
    });
    bool allowsInexact = module.options.optimizationLevel > 0;
    context.folding.inexact = allowsInexact && !source.usesPrecise;

    inlineInto(roots);
    step("localize-statics", [&] { localizeStatics(module); });
    eachFunction("promote", [&](Function &function) {
      if (module.mayHave({Op::Call, Op::TraceRay, Op::CallShader, Op::ReportHit, Op::DispatchMesh}))
        copyWholeOperands(module, function);
      if (module.mayHave({Op::Var})) {
        forwardCopies(context, function);
        promoteVariables(context, function);
      }
    });
    simplifyAll();
    if (context.diagnostics.hasErrors())
      return false;

    Census inlined(module);
    if (inlined.hasAggregates) {
      eachFunction("split-aggregates", [&](Function &function) { splitAggregates(context, function); });
      simplifyAll();
    }
    if (inlined.ops.overlaps({Op::Var, Op::Loop}))
      eachFunction("unroll", [&](Function &function) { unrollAndPromote(function, inlined); });
    step("split-globals", [&] { splitGlobals(module); });
    if (source.usesPrecise)
      eachFunction("precise", [&](Function &function) { propagatePrecise(module, function); });
    context.folding.inexact = allowsInexact;
    if (inlined.ops.contains(Op::Interpolate))
      eachFunction("interpolation", [&](Function &function) { resolveInterpolation(context, function); });
    if (inlined.hasCarriedHandles || inlined.hasAggregates || inlined.ops.contains(Op::NonUniform))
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

  void inlineInto(llvm::ArrayRef<Function *> roots) {
    step("inline", [&] {
      llvm::DenseSet<Function *> isRoot(roots.begin(), roots.end());
      llvm::erase_if(module.functions,
                     [&](Function *function) { return !function->isExternal && !isRoot.contains(function); });
      module.recreateCode([&] {
        for (Function *function : module.functions)
          if (!function->isExternal)
            inlineCalls(context, *function);
      });
    });
  }

  /// Unrolling makes indices constant, which frees variables, which makes trip counts constant.
  void unrollAndPromote(Function &function, const Census &census) {
    if (census.ops.contains(Op::Var))
      splitVariables(module, function);
    bool isFirstUnrolling = true;
    for (unsigned round = 0; round < MostRounds; ++round) {
      bool changed = census.ops.contains(Op::Var) && promoteVariables(context, function);
      if (changed)
        splitAggregates(context, function);
      else if (census.ops.contains(Op::Loop))
        changed = unrollLoops(context, function, std::exchange(isFirstUnrolling, false));
      if (!changed || context.diagnostics.hasErrors())
        return;
      simplify(module, function, context.folding);
    }
  }

  void polish(Function &function, const Census &census) {
    if (census.ops.contains(Op::Var))
      makeTables(module, function);
    if (census.ops.overlaps({Op::If, Op::Switch, Op::Loop, Op::Block, Op::Select}))
      propagateConstants(function);
    if (census.ops.contains(Op::Construct))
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
