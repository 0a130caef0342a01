#pragma once

#include "ir/evaluate/evaluate.h"
#include "ir/evaluate/expand.h"

#include <llvm/ADT/DenseMap.h>

namespace hlslc::ir {

/// Computes every op that it is given, with no help from a rule.
class Evaluator : public Builder {
public:
  using Builder::Builder;
  using Builder::emit;

  Value *emit(const Prototype &op) override {
    if (op.op == Op::Construct || op.op == Op::Extract)
      return Builder::emit(op);
    if (op.op == Op::Select && op.operands[0]->type->isVector())
      return splitByPart(*this, op);
    if (op.op == Op::Select)
      return op.operands[op.operands[0]->bits ? 1 : 2];
    Value *result = evaluate(module, op);
    return result ? result : expand(*this, op);
  }

  Value *valueOf(Value *value) {
    if (value->op == Op::Param)
      return inputs.lookup(value);
    if (!value->isLocal())
      return value;
    Values operands;
    for (Value *operand : value->operands)
      operands.push_back(valueOf(operand));
    return emit(Prototype::of(value, operands));
  }

  llvm::DenseMap<Value *, Value *> inputs;
};

} // namespace hlslc::ir
