// The guarantees that ir/passes/optimize.h lists, as far as a target could be harmed by their absence.
#include "ir/core/address.h"
#include "ir/verify/checks.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir::verify {
namespace {

bool isLibrary(const Module &module) { return module.options.stage == Stage::Library; }

bool isOneOf(const Value &value, std::initializer_list<Op> ops) { return llvm::is_contained(ops, value.op); }

/// A composite that targets meet only at the edges: calls, inline SPIR-V and transform queries.
bool isLooseComposite(const Type *type) {
  return type->isAggregate() || (type->isMatrix() && !type->isProperMatrix());
}

Fault checkHandle(const Value &handle, const Module &module) {
  if (handle.type->isResource())
    return unless(isOneOf(handle, {Op::Handle, Op::HeapHandle}) ||
                      (isLibrary(module) && handle.is(Op::Param)),
                  "after optimisation, a handle comes straight from handle or heap_handle");
  if (handle.type->kind == TypeKind::RayQuery)
    return unless(handle.is(Op::RayQueryCreate),
                  "after optimisation, a ray query comes straight from ray_query_create");
  return unless(isLibrary(module) || handle.type->isRef() || !handle.type->hasHandles,
                "after optimisation, no composite holds a handle");
}

Fault checkOperand(const Value &inst, const Value &operand, const Module &module) {
  if (Fault fault = checkHandle(operand, module))
    return fault;
  const Type *type = operand.type;
  if (!type->isRef() && type->hasHandles &&
      (inst.isTerminator() || isOneOf(inst, {Op::Store, Op::Select, Op::Loop})))
    return "after optimisation, no handle is stored, selected or merged";
  if (isOneOf(inst, {Op::Construct, Op::Extract, Op::Call, Op::Return, Op::Spirv}))
    return nullptr;
  if (isLooseComposite(type))
    return "after optimisation, this op takes no array, struct or degenerate matrix";
  if (type->isMatrix() && !inst.isTerminator() &&
      !isOneOf(inst, {Op::Store, Op::MatMul, Op::Transpose, Op::Determinant, Op::Loop}))
    return "after optimisation, this op takes no matrix";
  return unless(operand.is(Op::Global) && type->space == Space::Resource ? inst.is(Op::Handle) : true,
                "after optimisation, only handle takes a resource global");
}

Fault checkIndex(const Type *composite, const Value *index) {
  return unless(!index->is(Op::Constant) || index->bits < composite->count,
                "a constant index is out of range");
}

Fault checkOp(const Value &inst, const Module &module) {
  switch (inst.op) {
  case Op::NonUniform:
  case Op::Precise: return "after optimisation, this op has become a flag";
  case Op::Call: return unless(isLibrary(module), "after optimisation, only a library has calls");
  case Op::Var:
    if (inst.parent->owner || (inst.previous && !inst.previous->is(Op::Var)))
      return "after optimisation, variables come first in their function";
    return unless(!inst.type->element->hasHandles, "after optimisation, no variable holds a handle");
  case Op::Load:
    return unless(!isLooseComposite(inst.type) && !inst.type->hasHandles,
                  "after optimisation, no array, struct, degenerate matrix or handle is loaded");
  case Op::Element: {
    const Type *ref = inst.operand(0)->type;
    return ref->layout && ref->element->isArray() ? nullptr : checkIndex(ref->element, inst.operand(1));
  }
  case Op::Insert: return "after optimisation, this op has become a construct";
  case Op::ExtractDynamic:
  case Op::InsertDynamic: return checkIndex(inst.operand(0)->type, inst.operands.back());
  case Op::Handle:
    return unless(inst.operand(0)->asGlobal()->resource.used, "the resource is not marked as used");
  case Op::CounterIncrement:
  case Op::CounterDecrement: {
    const Global *buffer = resourceOf(inst.operand(0));
    return unless(!buffer || buffer->resource.hasCounter, "the resource is not marked as having a counter");
  }
  case Op::Status: return unless(inst.operand(0)->has(FlagSparse), "the read is not marked as sparse");
  case Op::Interpolate:
    return unless(inst.operand(0)->type->isRef() && inst.operand(0)->type->space == Space::Input &&
                      isScalarOrVector(inst.type),
                  "after optimisation, it takes a ref to a scalar or vector input");
  case Op::EmitVertex:
  case Op::EndPrimitive:
    return unless(inst.operand(0)->is(Op::Constant), "after optimisation, it takes a stream's number");
  case Op::TraceRay:
  case Op::CallShader:
  case Op::ReportHit:
    return unless(isOneOf(*inst.operands.back(), {Op::Var, Op::Global, Op::Param}),
                  "it takes a whole variable");
  default: return nullptr;
  }
}

} // namespace

Fault checkOptimized(const Value &inst, const Module &module) {
  for (const Value *operand : inst.operands)
    if (Fault fault = checkOperand(inst, *operand, module))
      return fault;
  return checkOp(inst, module);
}

Fault checkOptimized(const Global &global, const Module &module) {
  const Space space = global.space();
  if (global.spirvStorageClass || space == Space::Resource)
    return nullptr;
  if (global.valueType()->hasHandles)
    return "after optimisation, only a resource global holds a handle";
  if (space == Space::Private && !global.isConstant && global.decorations.empty() && !isLibrary(module))
    return "after optimisation, a Private global is a constant table";
  if (space != Space::Input && space != Space::Output)
    return nullptr;
  return unless(
      global.interface.role == InterfaceRole::Indices ||
          (global.interface.elements.size() == 1 && global.valueType()->withoutArrays()->isNumeric()),
      "after optimisation, an input or output has one element, and holds no struct");
}

} // namespace hlslc::ir::verify
