#include "ir/core/address.h"
#include "ir/passes/analysis/regions.h"
#include "ir/passes/passes.h"

#include <llvm/ADT/DenseMap.h>

namespace hlslc::ir {
namespace {

class Interpolator {
public:
  Interpolator(Builder &builder, const Value &request) : builder(builder), request(request) {}

  /// Rebuilds `value` with each read of an input replaced by an interpolation of it. Null if it is computed.
  Value *interpolate(Value *value) {
    if (!value->isLocal())
      return value;
    if (Value *known = rebuilt.lookup(value))
      return known;
    bool readsInput = value->op == Op::Load && value->operand(0)->type->space == Space::Input;
    Value *result = readsInput ? interpolateInput(value->operand(0)) : rebuild(value);
    return rebuilt[value] = result;
  }

private:
  Value *interpolateInput(Value *ref) {
    const Type *type = ref->type->element;
    if (type->isMatrix()) {
      Values rows;
      for (unsigned row = 0; row < type->rows(); ++row)
        rows.push_back(interpolateInput(builder.partRef(ref, row)));
      return builder.construct(type, rows);
    }
    if (request.immAs<InterpolateAt>() == InterpolateAt::Vertex)
      for (SignatureElement &element : rootOf(ref)->asGlobal()->interface.elements)
        element.readAtVertices = true;
    return builder.emit(Op::Interpolate, type, {ref, request.operand(1)}, request.imm);
  }

  Value *rebuild(Value *value) {
    Values operands(value->operands);
    llvm::MutableArrayRef<Value *> traced = operands;
    if (value->op == Op::ExtractDynamic)
      traced = traced.take_front();
    else if (value->op == Op::Select)
      traced = traced.drop_front();
    else if (value->op != Op::Extract && value->op != Op::Construct && value->op != Op::Convert &&
             value->op != Op::Bitcast && value->op != Op::Precise)
      return nullptr;
    for (Value *&operand : traced) {
      operand = interpolate(operand);
      if (!operand)
        return nullptr;
    }
    return builder.emit(Prototype::of(value, operands));
  }

  Builder &builder;
  const Value &request;
  llvm::SmallDenseMap<Value *, Value *> rebuilt;
};

} // namespace

void resolveInterpolation(PassContext &context, Function &function) {
  Builder builder(context.module);
  forEachInstruction(function.body, [&](Value *instruction) {
    forwardOperands(instruction);
    if (instruction->op != Op::Interpolate || instruction->operand(0)->type->isRef())
      return;
    builder.insertBefore(instruction);
    builder.loc = instruction->loc;
    if (Value *result = Interpolator(builder, *instruction).interpolate(instruction->operand(0)))
      replace(instruction, result);
    else
      context.diagnostics.error(
          instruction->loc, "only a pixel shader's input can be interpolated, and this value is computed; "
                            "interpolate the input, and compute afterwards");
  });
}

} // namespace hlslc::ir
