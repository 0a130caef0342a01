#include "ir/passes/optimize.h"

#include "ir/passes/analysis/kept_calls.h"
#include "ir/passes/legalize/keep_only_names.h"
#include "ir/passes/legalize/loop_warnings.h"
#include "ir/passes/passes.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {

bool PassContext::spend(uint64_t steps, SourceLoc loc, llvm::StringRef work) {
  if (module.meter.spendSteps(steps))
    return true;
  if (!diagnostics.hasErrors())
    diagnostics.error(loc, Meter::tooLarge(work));
  return false;
}

namespace {

/// Each round can unroll one more level of loops whose bounds depend on outer ones.
constexpr unsigned MaxRounds = 64;

bool hasPreciseResults(const Module &module) {
  auto isPrecise = [](const Global *global) {
    return llvm::any_of(global->interface.elements,
                        [](const SignatureElement &element) { return element.precise; });
  };
  return module.options.ieeeStrict || llvm::any_of(module.globals, isPrecise);
}

/// What the code holds once it is inlined. As with Module::mayHave, one walk saves those of the passes that
/// have nothing to do.
struct Census {
  explicit Census(const Module &module) {
    for (const Function *function : module.functions)
      forEachInstruction(function->body, [&](Value *instruction) { count(*instruction); });
  }

  void count(const Value &instruction) {
    auto isSplit = [](const Type *type) {
      return type->isAggregate() || (type->isMatrix() && !type->isProperMatrix());
    };
    ops.add(instruction.op);
    // In a debug build, a variable may be all that holds it.
    hasAggregates |= instruction.op == Op::Load && isSplit(instruction.type);
    for (const Value *operand : instruction.operands) {
      const Type *type = operand->type;
      hasAggregates |= isSplit(type);
      hasCarriedHandles |= type->hasHandles && (instruction.op == Op::Store ||
                                                (operand->op != Op::Handle && operand->op != Op::HeapHandle));
    }
  }

  OpSet ops;
  bool hasAggregates = false;
  bool hasCarriedHandles = false; ///< Any that are stored, or not straight from a Handle or HeapHandle op.
};

/// Legalising and optimising take turns, since each shrinks the code that the other has to walk. At level 0
/// every optional pass is left out, or gives way to its legalising part.
class Pipeline {
public:
  Pipeline(Module &module, Diagnostics &diagnostics, const PassControl &control, OptimizeOptions options)
      : module(module), context{module, diagnostics, options, FoldOptions::of(module)},
        runner(module, diagnostics, control, {FrontEndForms}),
        optimizes(module.options.optimizationLevel > 0) {
    context.hasPrecise = hasPreciseResults(module);
    context.folding.awaitsPrecise = context.hasPrecise || awaitsLink(context);
  }

  void run() {
    inlineAndPromote();
    if (context.diagnostics.hasErrors())
      return;
    const Census census(module);
    const OpSet &ops = census.ops;
    step("split-aggregates", census.hasAggregates);
    step("split-variables", ops.contains(Op::Var));
    step("forward-array-copies", ops.contains(Op::Var));
    if (ops.overlaps({Op::Var, Op::Loop}))
      for (Function *function : module.functions)
        unrollAndPromote(*function, ops);
    step("split-globals");
    step("propagate-precise", context.folding.awaitsPrecise);
    step("limit-debug-build", module.debug.keepsValues);
    step("resolve-interpolation", ops.contains(Op::Interpolate));
    step("resolve-handles", census.hasCarriedHandles || census.hasAggregates || ops.contains(Op::NonUniform));
    step("make-tables", ops.contains(Op::Var));
    constexpr OpSet Merging = OpSet::of({OpFamily::Control}) | OpSet{Op::Select};
    step("propagate-constants", ops.overlaps(Merging));
    step("drop-unread-shared");
    step("use-ranges", ops.overlaps({Op::Loop, Op::If, Op::Switch, Op::Select, Op::Div, Op::Rem}));
    step("regroup-directions", ops.overlaps({Op::Normalize, Op::Reflect}));
    step("reassociate", ops.overlaps({Op::Mul, Op::Div, Op::Dot, Op::MatMul}));
    step("hoist-from-loops", ops.contains(Op::Loop));
    step("reload-constants", ops.contains(Op::Loop) && ops.contains(Op::BlockRef));
    step("drop-dead-components", ops.contains(Op::Construct));
    step(simplifying());
    step("finish");
  }

private:
  void step(llvm::StringRef name, bool hasWork = true) {
    const SharedPass &pass = *findSharedPass(name);
    if (hasWork && (optimizes || !pass.info.isOptional))
      runner.run(pass.info, [&] { pass.run(context); });
    else if (!hasWork)
      runner.skip(pass.info);
  }

  llvm::StringRef simplifying() const { return optimizes ? "simplify" : "fold"; }

  void inlineAndPromote() {
    const llvm::StringRef forwarding = optimizes ? "forward-copies" : "forward-read-only-copies";
    step("order-functions");
    step(forwarding, context.hasAggregateVariables);
    step("promote-variables");
    step("inline");
    step("localize-statics");
    step("copy-whole-operands", module.mayHave(PayloadOps | OpSet{Op::Call, Op::DispatchMesh}));
    step(forwarding, module.mayHave({Op::Var}));
    step("promote-variables", module.mayHave({Op::Var}));
    step(simplifying());
  }

  /// Unrolling makes indices constant, which frees variables, which makes trip counts constant.
  void unrollAndPromote(Function &function, const OpSet &ops) {
    context.scope = &function;
    context.hasUnrolled = false;
    for (unsigned round = 0; round < MaxRounds; ++round) {
      context.hasProgress = false;
      step("promote-variables", ops.contains(Op::Var));
      step("split-aggregates", context.hasProgress);
      if (context.hasProgress)
        continue;
      step(optimizes ? "unroll-loops" : "unroll-required-loops", ops.contains(Op::Loop));
      step(simplifying(), context.hasProgress);
      if (!context.hasProgress)
        break;
    }
    if (std::exchange(context.hasRolledMarkedLoops, false) && !context.diagnostics.hasErrors())
      checkRolledLoops(context, function);
    context.scope = nullptr;
  }

  Module &module;
  PassContext context;
  PassRunner runner;
  const bool optimizes;
};

} // namespace

OptimizeOptions OptimizeOptions::of(const TargetDescription &target, const ModuleOptions &options) {
  const bool keepsAll =
      target.has(Feature::AllCalls) || (target.has(Feature::DebugCalls) && options.optimizationLevel == 0);
  return {.keepsUnrollHints = target.keepsUnrollHints,
          .keptCalls = keepsAll                             ? KeptCalls::All
                       : target.has(Feature::NoInlineCalls) ? KeptCalls::NoInline
                                                            : KeptCalls::None,
          .passesOnlyScalars = target.has(Feature::ScalarCallsInShaders) && options.stage != Stage::Library,
          .keepsSteps = target.has(Feature::DebugSteps),
          .packsRegisters = !target.hasDescriptorSets(),
          .mayBeLinked = target.has(Feature::Linking) && options.stage == Stage::Library};
}

bool needsOptimizing(const Module &module, OptimizeOptions options) {
  if (!module.isOptimized || (module.debug.keepsValues && !options.keepsSteps))
    return true;
  if (!module.keepsFunctions || options.keptCalls == KeptCalls::All)
    return false;
  const std::vector<Function *> roots = rootsOf(module);
  return options.keptCalls == KeptCalls::None || llvm::any_of(module.functions, [&](Function *function) {
           return !function->isExternal && !llvm::is_contained(roots, function) &&
                  (!function->noInline || (options.passesOnlyScalars && !passesOnlyScalars(*function)));
         });
}

bool optimize(Module &module, Diagnostics &diagnostics, const PassControl &control, OptimizeOptions options) {
  Pipeline(module, diagnostics, control, options).run();
  if (!module.options.debugInfo && !module.debug.isEmpty() && !diagnostics.hasErrors())
    keepOnlyNames(module);
  return !diagnostics.hasErrors();
}

void keepingResourcesUsed(Module &module, llvm::function_ref<void()> change) {
  const auto used = llvm::to_vector(llvm::make_filter_range(module.globals, [](const Global *global) {
    return global->space() == Space::Resource && global->resource.used;
  }));
  change();
  for (Global *resource : used)
    resource->resource.used = true;
}

bool splitLongVectors(Module &module, Diagnostics &diagnostics, const PassControl &control) {
  if (module.mayHaveLongVectors()) {
    PassContext context{module, diagnostics};
    const SharedPass &pass = *findSharedPass("split-long-vectors");
    PassRunner(module, diagnostics, control).run(pass.info, [&] { pass.run(context); });
  }
  return !diagnostics.hasErrors();
}

std::vector<llvm::StringRef> sharedPassNames() { return namesOf(sharedPasses()); }

bool runSharedPasses(Module &module, Diagnostics &diagnostics, const PassControl &control,
                     OptimizeOptions options, const BindingOptions &bindings) {
  PassContext context{module, diagnostics, options, {}, &bindings};
  if (!module.isOptimized) {
    context.folding.awaitsPrecise = hasPreciseResults(module);
    for (const Function *function : module.functions)
      forEachInstruction(function->body, [&](Value *instruction) {
        context.folding.awaitsPrecise |= isPrecise(*instruction);
      });
    context.hasPrecise = context.folding.awaitsPrecise;
  }
  PassRunner runner(module, diagnostics, control);
  for (const std::string &name : control.only) {
    const SharedPass &pass = *findSharedPass(name);
    runner.runAlone(pass.info, {FrontEndForms - pass.refuses}, [&] { pass.run(context); });
    // What a pass leaves in a legal module, such as undefined operands, is for `finish` to clear up.
    module.isOptimized &= pass.refuses.contains(Form::CarriedHandles);
  }
  return !diagnostics.hasErrors();
}

} // namespace hlslc::ir
