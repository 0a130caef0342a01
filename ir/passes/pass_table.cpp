// Every shared pass, with its name and its contract. Each has a file of tests, NAME_test.hir, beside its
// code.

#include "ir/passes/passes.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {
namespace {

using enum Form;

void forEachFunction(PassContext &context, llvm::function_ref<void(Function &)> visit) {
  for (Function *function :
       context.scope ? llvm::ArrayRef(context.scope) : llvm::ArrayRef(context.module.functions))
    if (!function->isExternal && !context.diagnostics.hasErrors())
      visit(*function);
}

template <void (*...Steps)(PassContext &, Function &)>
void inEachFunction(PassContext &context) {
  (forEachFunction(context, [&](Function &function) { Steps(context, function); }), ...);
}

/// What a pass leaves behind is folded with the optimisations of the run, if it has any.
void tidy(PassContext &context, Function &function) { simplify(context.module, function, context.folding); }

template <uint8_t Optimizations>
void simplifyWith(PassContext &context, Function &function) {
  simplify(context.module, function, {Optimizations, context.folding.awaitsPrecise});
}

void removeDead(PassContext &context, Function &function) { removeDeadCode(context.module, function); }

void propagatePreciseEverywhere(PassContext &context) {
  inEachFunction<propagatePrecise>(context);
  context.folding.awaitsPrecise = awaitsLink(context);
}

void bind(PassContext &context) { assignBindings(context.module, *context.bindings, context.diagnostics); }

const char *hasOnlyShortVectors(const Value &instruction) {
  auto isLong = [](const Value *value) { return value->type->hasLongVectors; };
  return isLong(&instruction) || llvm::any_of(instruction.operands, isLong)
             ? "after 'split-long-vectors', no vector has more than four components"
             : nullptr;
}

/// One of the optimisations that `simplify` makes in its walk, alone.
template <uint8_t Optimizations>
constexpr SharedPass simplifying(llvm::StringLiteral name) {
  return {{.name = name, .isOptional = true}, {EndingLatches}, inEachFunction<simplifyWith<Optimizations>>};
}

constexpr Forms NotInlined = {Calls, EndingLatches};

constexpr SharedPass Passes[] = {
    {{"order-functions"}, {}, orderFunctions},
    {{.name = "forward-read-only-copies", .brings = {Unfolded}}, {}, inEachFunction<forwardReadOnlyCopies>},
    {{.name = "forward-copies", .isOptional = true, .brings = {Unfolded}}, {}, inEachFunction<forwardCopies>},
    {{.name = "promote-variables", .brings = {Aggregates, Unfolded}}, {}, inEachFunction<promoteVariables>},
    {{.name = "inline", .removes = NotInlined}, {}, inlineCalls},
    {{.name = "localize-statics", .removes = {Statics}, .brings = {Aggregates, StructVariables}},
     NotInlined,
     localizeStatics},
    {{.name = "copy-whole-operands", .removes = {PartialOperands}, .brings = {Aggregates}},
     NotInlined,
     inEachFunction<copyWholeOperands>},
    {{.name = "fold", .removes = {Unfolded}}, {EndingLatches}, inEachFunction<simplifyWith<0>>},
    {{"remove-dead-code"}, {}, inEachFunction<removeDead>},
    simplifying<ApplyRules>("apply-rules"),
    simplifying<MergeValues>("merge-values"),
    simplifying<MergeValues | ForwardLoads>("forward-loads"),
    simplifying<UseKnownConditions>("use-known-conditions"),
    simplifying<NestGuards>("nest-guards"),
    simplifying<FlattenBranches>("flatten-branches"),
    {{.name = "simplify", .isOptional = true, .removes = {Unfolded}},
     {EndingLatches},
     inEachFunction<simplifyWith<AllOptimizations>>},
    {{.name = "split-aggregates", .removes = {Aggregates, Unfolded}},
     NotInlined | Forms{PartialOperands},
     inEachFunction<splitAggregates, tidy>},
    {{.name = "split-variables", .removes = {StructVariables}},
     NotInlined | Forms{Aggregates},
     inEachFunction<splitVariables>},
    {{.name = "forward-array-copies", .isOptional = true, .brings = {Unfolded}},
     NotInlined | Forms{Aggregates},
     inEachFunction<forwardArrayCopies>},
    {{.name = "unroll-required-loops", .brings = {Unfolded}},
     NotInlined,
     inEachFunction<unrollRequiredLoops>},
    {{.name = "unroll-loops", .isOptional = true, .brings = {Unfolded}},
     NotInlined,
     inEachFunction<unrollLoops>},
    {{.name = "split-globals", .removes = {StructInterface}}, NotInlined | Forms{Aggregates}, splitGlobals},
    {{.name = "propagate-precise", .removes = {PreciseMarks}},
     NotInlined | Forms{StructInterface},
     propagatePreciseEverywhere},
    {{"limit-debug-build"}, NotInlined | Forms{Unfolded}, limitDebugBuild},
    {{.name = "resolve-interpolation", .removes = {InterpolatedValues}},
     NotInlined | Forms{Statics, Aggregates, StructInterface, Unfolded, PreciseMarks},
     inEachFunction<resolveInterpolation>},
    {{.name = "resolve-handles", .removes = {CarriedHandles}},
     NotInlined | Forms{Statics, Aggregates, StructVariables, Unfolded, PreciseMarks},
     inEachFunction<resolveHandles>},
    {{.name = "make-tables", .isOptional = true}, {}, inEachFunction<makeTables>},
    {{.name = "propagate-constants", .isOptional = true, .brings = {Unfolded}},
     {},
     inEachFunction<propagateConstants>},
    {{.name = "drop-unread-shared", .isOptional = true}, NotInlined, dropUnreadShared},
    {{.name = "use-ranges", .isOptional = true, .brings = {Unfolded}}, {}, inEachFunction<useRanges>},
    {{.name = "regroup-directions", .isOptional = true, .brings = {Unfolded}},
     {PreciseMarks},
     inEachFunction<regroupDirections>},
    {{.name = "reassociate", .isOptional = true, .brings = {Unfolded}},
     {PreciseMarks},
     inEachFunction<reassociate>},
    {{.name = "hoist-from-loops", .isOptional = true}, {}, inEachFunction<hoistFromLoops>},
    {{.name = "reload-constants", .isOptional = true}, {}, inEachFunction<reloadConstants>},
    {{.name = "drop-dead-components", .isOptional = true}, {}, inEachFunction<dropDeadComponents>},
    {{.name = "finish", .removes = {Unfinished}}, FrontEndForms - Forms{Unfinished}, finishModule},
    {{"assign-bindings"}, FrontEndForms, bind},
    {{.name = "split-long-vectors", .ensures = hasOnlyShortVectors}, FrontEndForms, splitLongVectors},
};

} // namespace

llvm::ArrayRef<SharedPass> sharedPasses() { return Passes; }

const SharedPass *findSharedPass(llvm::StringRef name) {
  const SharedPass *found =
      llvm::find_if(Passes, [&](const SharedPass &pass) { return pass.info.name == name; });
  return found == std::end(Passes) ? nullptr : found;
}

} // namespace hlslc::ir
