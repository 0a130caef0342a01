// Finds the forms that a contract does not allow. Each fault names the pass that removes its form.
#include "ir/core/address.h"
#include "ir/verify/checks.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir::verify {
namespace {

bool isLibrary(const Module &module) { return module.options.stage == Stage::Library; }

/// Such a module keeps some ops for the link.
bool meetsOtherLibraries(const Module &module) {
  return llvm::any_of(module.functions, [](const Function *function) {
    return (function->isExported || function->isExternal) && !function->mangledName.empty();
  });
}

bool isOneOf(const Value &value, const OpSet &ops) { return ops.contains(value.op); }

template <class Predicate>
bool hasOperand(const Value &inst, Predicate holds) {
  return llvm::any_of(inst.operands, [&](const Value *operand) { return holds(*operand); });
}

/// The ops that take composites of any type: those that make and split them, and those at the module's edges.
constexpr OpSet CompositeUsers = {Op::Construct, Op::Extract, Op::Call, Op::Return, Op::Spirv, Op::Target};

bool isWrittenStatic(const Value &value, const Module &module) {
  const Global *global = value.asGlobal();
  return global && global->space() == Space::Private && !global->isConstant && !global->spirvStorageClass &&
         global->decorations.empty() && !isLibrary(module) && !module.keepsFunctions;
}

Fault checkCalls(const Value &inst, const Module &module) {
  return unless(!inst.is(Op::Call) || (inst.callee->isExternal ? isLibrary(module) : module.keepsFunctions),
                "after 'inline', a call is to another library, or to a function that the target keeps");
}

Fault checkStatics(const Value &inst, const Module &module) {
  return unless(!hasOperand(inst, [&](const Value &operand) { return isWrittenStatic(operand, module); }),
                "after 'localize-statics', a Private global is a constant table");
}

Fault checkWholeOperands(const Value &inst, const Module &) {
  return unless(!isOneOf(inst, PayloadOps) ||
                    isOneOf(*inst.operands.back(), {Op::Var, Op::Global, Op::Param}),
                "after 'copy-whole-operands', it takes a whole variable");
}

Fault checkAggregates(const Value &inst, const Module &) {
  auto isLoose = [](const Value &value) {
    return value.type->isAggregate() || (value.type->isMatrix() && !value.type->isProperMatrix());
  };
  // A Precise op goes with its own form.
  if (isOneOf(inst, CompositeUsers) || inst.is(Op::Precise))
    return nullptr;
  return unless(!hasOperand(inst, isLoose) && !(inst.is(Op::Load) && isLoose(inst)),
                "after 'split-aggregates', this op has no array, struct or degenerate matrix");
}

Fault checkStructVariables(const Value &inst, const Module &module) {
  return unless(!isOneOf(inst, {Op::Member, Op::Base}) || module.options.passesHandles ||
                    !inst.type->element->hasHandles || !rootOf(inst.operand(0))->is(Op::Var),
                "after 'split-variables', no variable holds a handle within a struct");
}

Fault checkStreams(const Value &inst, const Module &) {
  return unless(!isOneOf(inst, {Op::EmitVertex, Op::EndPrimitive}) || inst.operand(0)->is(Op::Constant),
                "after 'split-globals', it takes a stream's number");
}

bool hasIndexOutOfRange(const Value &inst) {
  if (!isOneOf(inst, {Op::Element, Op::ExtractDynamic, Op::InsertDynamic}))
    return false;
  const Type *whole = inst.operand(0)->type;
  if (inst.is(Op::Element) && (whole->layout || whole->space == Space::Resource) && whole->element->isArray())
    return false;
  const Value *index = inst.operands.back();
  return index->is(Op::Constant) && index->bits >= (whole->isRef() ? whole->element : whole)->count;
}

Fault checkFolded(const Value &inst, const Module &) {
  if (inst.is(Op::Insert) && !inst.type->isLongVector())
    return "after 'fold', this op has become a construct";
  if (inst.is(Op::Load) && inst.type->isResource() && inst.operand(0)->type->space == Space::Resource)
    return "after 'fold', a load of a resource has become a handle";
  // Until then the handle may have come through a variable or parameter that was declared with another
  // layout.
  if (isOneOf(inst, {Op::BlockRef, Op::RecordRef})) {
    const Layout *layout = inst.operand(0)->type->resource->layout;
    if (inst.type->layout != (inst.is(Op::BlockRef) ? layout : layout->element))
      return "after 'fold', the result has the resource's layout";
  }
  if (hasIndexOutOfRange(inst))
    return "after 'fold', no constant index is out of range";
  constexpr OpSet MatrixUsers = CompositeUsers | OpSet::of({OpFamily::Terminator, OpFamily::Marker}) |
                                OpSet{Op::Store, Op::MatMul, Op::Transpose, Op::Determinant, Op::Loop};
  // Until it is traced to its input, an Interpolate takes any value.
  return unless(isOneOf(inst, MatrixUsers) || inst.is(Op::Interpolate) ||
                    !hasOperand(inst, [](const Value &operand) { return operand.type->isProperMatrix(); }),
                "after 'fold', this op takes no matrix");
}

Fault checkPreciseMarks(const Value &inst, const Module &module) {
  return unless(!inst.is(Op::Precise) || meetsOtherLibraries(module),
                "after 'propagate-precise', this op has become a flag");
}

Fault checkInterpolation(const Value &inst, const Module &) {
  return unless(!inst.is(Op::Interpolate) ||
                    (inst.operand(0)->type->isRef() && inst.operand(0)->type->space == Space::Input &&
                     isScalarOrVector(inst.type)),
                "after 'resolve-interpolation', it takes a ref to a scalar or vector input");
}

Fault checkHandleOperand(const Value &inst, const Value &operand, const Module &module) {
  const Type *type = operand.type;
  if (operand.is(Op::Global) && type->space == Space::Resource)
    return unless(isOneOf(inst, CompositeUsers) || inst.is(Op::Handle),
                  "after 'resolve-handles', only handle takes a resource global");
  if (type->isRef() || !type->hasHandles || module.options.passesHandles)
    return nullptr;
  if (inst.isTerminator() || isOneOf(inst, {Op::Store, Op::Select, Op::Loop}))
    return "after 'resolve-handles', no handle is stored, selected or merged";
  if (type->isResource())
    return unless(isOneOf(operand, {Op::Handle, Op::HeapHandle, Op::Target}) ||
                      (isLibrary(module) && operand.is(Op::Param)),
                  "after 'resolve-handles', a handle comes straight from handle or heap_handle");
  if (type->kind == TypeKind::RayQuery)
    return unless(operand.is(Op::RayQueryCreate),
                  "after 'resolve-handles', a ray query comes straight from ray_query_create");
  return unless(isLibrary(module), "after 'resolve-handles', no composite holds a handle");
}

Fault checkHandles(const Value &inst, const Module &module) {
  for (const Value *operand : inst.operands)
    if (Fault fault = checkHandleOperand(inst, *operand, module))
      return fault;
  if (inst.is(Op::NonUniform) && !meetsOtherLibraries(module))
    return "after 'resolve-handles', this op has become a flag";
  bool isInMemory =
      inst.is(Op::Var) ? inst.type->element->hasHandles : inst.is(Op::Load) && inst.type->hasHandles;
  return unless(!isInMemory || module.options.passesHandles,
                "after 'resolve-handles', no variable holds a handle");
}

Fault checkFinished(const Value &inst, const Module &) {
  if (inst.is(Op::Var))
    return unless(!inst.parent->owner && (!inst.previous || inst.previous->is(Op::Var)),
                  "after 'finish', variables come first in their function");
  if (inst.is(Op::Handle))
    return unless(inst.operand(0)->asGlobal()->resource.used,
                  "after 'finish', the resource is marked as used");
  if (inst.is(Op::Status))
    return unless(inst.operand(0)->has(FlagSparse), "the read is not marked as sparse");
  if (inst.is(Op::Spirv))
    for (auto [index, operand] : llvm::enumerate(inst.operands.take_front(64)))
      if ((inst.spirv->literalOperands >> index & 1) && !operand->isConstant())
        return "a literal operand is no constant";
  const Global *counted =
      isOneOf(inst, {Op::CounterIncrement, Op::CounterDecrement}) ? resourceOf(inst.operand(0)) : nullptr;
  return unless(!counted || counted->resource.hasCounter,
                "after 'finish', the resource is marked as having a counter");
}

Fault checkTargetOps(const Value &inst, const Module &) {
  return unless(!inst.is(Op::Target), "only a target's own lowerings make this op");
}

constexpr std::pair<Form, Fault (*)(const Value &, const Module &)> FormChecks[] = {
    {Form::Calls, checkCalls},
    {Form::Statics, checkStatics},
    {Form::PartialOperands, checkWholeOperands},
    {Form::Aggregates, checkAggregates},
    {Form::StructVariables, checkStructVariables},
    {Form::StructInterface, checkStreams},
    {Form::Unfolded, checkFolded},
    {Form::PreciseMarks, checkPreciseMarks},
    {Form::InterpolatedValues, checkInterpolation},
    {Form::CarriedHandles, checkHandles},
    {Form::Unfinished, checkFinished},
    {Form::TargetOps, checkTargetOps},
};

} // namespace

Fault checkContract(const Value &inst, const Module &module, const Contract &contract) {
  if (contract.refusedOps.contains(inst.op))
    return "an earlier lowering removes this op";
  for (auto [form, check] : FormChecks)
    if (Fault fault = contract.allowed.contains(form) ? nullptr : check(inst, module))
      return fault;
  for (InstructionRule rule : contract.rules)
    if (Fault fault = rule(inst))
      return fault;
  return nullptr;
}

Fault checkContract(const Global &global, const Module &module, const Contract &contract) {
  const Space space = global.space();
  if (global.spirvStorageClass || space == Space::Resource || isTargetVariable(global, contract.allowed))
    return nullptr;
  if (!contract.allowed.contains(Form::Unfinished) &&
      (global.valueType()->hasHandles || isWrittenStatic(global, module)))
    return "after 'finish', only a resource global holds a handle, and a Private global is a constant table";
  if (contract.allowed.contains(Form::StructInterface) || (space != Space::Input && space != Space::Output))
    return nullptr;
  return unless(
      global.interface.role == InterfaceRole::Indices ||
          (global.interface.elements.size() == 1 && global.valueType()->withoutArrays()->isNumeric()),
      "after 'split-globals', an input or output has one element, and holds no struct");
}

} // namespace hlslc::ir::verify
