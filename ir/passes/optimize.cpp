#include "ir/passes/optimize.h"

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

/// Which of the optional passes a set of functions has any work for.
struct Features {
  bool precise = false;
  bool interpolation = false;
  bool loops = false;

  explicit Features(const Module &module) : precise(module.options.ieeeStrict) {
    for (const Global *global : module.globals)
      for (const SignatureElement &element : global->interface.elements)
        precise |= element.precise;
    for (const Function *function : module.functions) {
      forEachInstruction(function->body, [&](const Value *instruction) {
        precise |= instruction->op == Op::Precise || instruction->has(FlagPrecise);
        interpolation |= instruction->op == Op::Interpolate;
        loops |= instruction->op == Op::Loop;
      });
    }
  }
};

class Pipeline {
public:
  Pipeline(Module &module, Diagnostics &diagnostics, PassObserver observer, OptimizeOptions options)
      : module(module), context{module, diagnostics, options}, observer(observer) {}

  bool run() {
    std::vector<Function *> roots = rootsOf(module);
    module.functions = orderFunctions(context, roots);
    eachFunction("promote", [&](Function &function) { promote(function); });
    Features features(module);
    bool allowsInexact = module.options.optimizationLevel > 0;
    context.folding.inexact = allowsInexact && !features.precise;

    inlineInto(roots);
    step("localize-statics", [&] { localizeStatics(module); });
    eachFunction("promote", [&](Function &function) {
      copyWholeOperands(module, function);
      promote(function);
    });
    simplifyAll();
    eachFunction("split-aggregates", [&](Function &function) { splitAggregates(context, function); });
    simplifyAll();
    eachFunction("unroll", [&](Function &function) { unrollAndPromote(function, features.loops); });
    step("split-globals", [&] { splitGlobals(module); });
    if (features.precise)
      eachFunction("precise", [&](Function &function) { propagatePrecise(module, function); });
    context.folding.inexact = allowsInexact;
    if (features.interpolation)
      eachFunction("interpolation", [&](Function &function) { resolveInterpolation(context, function); });
    eachFunction("resolve-handles", [&](Function &function) { resolveHandles(context, function); });
    eachFunction("simplify", [&](Function &function) {
      makeTables(module, function);
      propagateConstants(function);
      dropDeadComponents(function);
      simplify(module, function, context.folding);
    });
    step("finish", [&] {
      checkStages(context);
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
  void unrollAndPromote(Function &function, bool hasLoops) {
    splitVariables(module, function);
    bool isFirstUnrolling = true;
    for (unsigned round = 0; round < MostRounds; ++round) {
      bool changed = promoteVariables(module, function);
      if (changed)
        splitAggregates(context, function);
      else if (hasLoops)
        changed = unrollLoops(context, function, std::exchange(isFirstUnrolling, false));
      if (!changed || context.diagnostics.hasErrors())
        return;
      simplify(module, function, context.folding);
    }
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
