#include "ir/core/address.h"
#include "ir/passes/passes.h"
#include "ir/passes/regions.h"

namespace hlslc::ir {
namespace {

/// Rebuilds `value` with each read of an input replaced by an interpolation of it. Null if it is computed.
Value *interpolate(Builder &builder, const Value &request, Value *value) {
  if (value->op < Op::Param)
    return value;
  if (value->op == Op::Load && value->operand(0)->type->space == Space::Input) {
    Value *ref = value->operand(0);
    if (value->type->isMatrix()) {
      Values rows;
      for (unsigned row = 0; row < value->type->rows(); ++row)
        rows.push_back(interpolate(builder, request, builder.load(builder.partRef(ref, row))));
      return builder.construct(value->type, rows);
    }
    if (request.immAs<InterpolateAt>() == InterpolateAt::Vertex)
      for (SignatureElement &element : rootOf(ref)->asGlobal()->interface.elements)
        element.readAtVertices = true;
    return builder.emit(Op::Interpolate, value->type, {ref, request.operand(1)}, request.imm);
  }

  Values operands(value->operands);
  llvm::MutableArrayRef<Value *> traced = operands;
  if (value->op == Op::ExtractDynamic)
    traced = traced.take_front();
  else if (value->op == Op::Select)
    traced = traced.drop_front();
  else if (value->op != Op::Extract && value->op != Op::Construct && value->op != Op::Convert &&
           value->op != Op::Bitcast)
    return nullptr;
  for (Value *&operand : traced) {
    operand = interpolate(builder, request, operand);
    if (!operand)
      return nullptr;
  }
  return builder.emit(Prototype::of(value, operands));
}

} // namespace

void resolveInterpolation(PassContext &context, Function &function) {
  Builder builder(context.module);
  forEachInstruction(function.body, [&](Value *instruction) {
    forwardOperands(instruction);
    if (instruction->op != Op::Interpolate || instruction->operand(0)->type->isRef())
      return;
    builder.insertBefore(instruction);
    builder.loc = instruction->loc;
    if (Value *result = interpolate(builder, *instruction, instruction->operand(0)))
      replace(instruction, result);
    else
      context.diagnostics.error(instruction->loc,
                                "attribute evaluation can only be done on values taken directly from inputs");
  });
}

} // namespace hlslc::ir
