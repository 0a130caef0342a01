#include "ir/core/address.h"
#include "ir/passes/flow_index.h"
#include "ir/passes/optimize.h"

namespace hlslc::ir {
namespace {

/// A store into a Var matters only once something reads the Var. A loop with no effect is taken to end.
bool isLiveInItself(Value *instruction) {
  if (instruction->op == Op::Store)
    return rootOf(instruction->operand(0))->op != Op::Var;
  return instruction->effect() == Effect::Write || (instruction->isTerminator() && !instruction->target);
}

class DeadCodeRemover {
public:
  explicit DeadCodeRemover(Function &function)
      : index(function, [this](Value *instruction) {
          if (isLiveInItself(instruction))
            roots.push_back(instruction);
        }) {
    for (Value *root : roots)
      keep(root);
    while (!pending.empty())
      keepWhatItNeeds(pending.pop_back_val());
    sweep(function.body);
  }

private:
  void keep(Value *value) {
    if (value->op >= Op::Param && index.mark(value))
      pending.push_back(value);
  }

  void keepWhatItNeeds(Value *value) {
    auto keepEach = [this](Value *needed) { keep(needed); };
    if (Construct *owner = value->op == Op::Result ? value->target : value->parent->owner)
      keep(owner);
    if (!value->isInstruction())
      return index.forEachIncoming(value, keepEach);
    if (value->isConstruct() || value->op == Op::Var)
      index.forEachWriter(value, keepEach);
    // What is passed to a parameter or a result is needed only if that is.
    bool passesValues = value->op == Op::Loop || (value->isTerminator() && value->target);
    for (Value *operand :
         passesValues ? value->operands.take_front(value->op == Op::NextIf) : value->operands)
      keep(operand);
  }

  /// Closes the gaps in `arguments`, from `kept` on, for the dead among `receivers`.
  void keepArguments(llvm::ArrayRef<Value *> arguments, llvm::ArrayRef<Value *> receivers, Value **&kept) {
    for (size_t position = 0; position < receivers.size(); ++position)
      if (index.isMarked(receivers[position]))
        *kept++ = arguments[position];
  }

  void dropDeadArguments(Value *instruction) {
    Construct *target = instruction->op == Op::Loop ? instruction->asConstruct() : instruction->target;
    Value **kept = instruction->operands.data() + (instruction->op == Op::NextIf);
    if (instruction->op == Op::Loop || instruction->op == Op::Continue)
      keepArguments(instruction->operands,
                    (instruction->op == Op::Loop ? target->body() : target->latch()).params, kept);
    if (instruction->op == Op::Next || instruction->op == Op::NextIf)
      keepArguments(nextValues(instruction), target->body().params, kept);
    if (instruction->op == Op::Exit || instruction->op == Op::NextIf)
      keepArguments(exitValues(instruction), target->results, kept);
    instruction->operands = {instruction->operands.data(), kept};
  }

  void dropDead(llvm::MutableArrayRef<Value *> &merged) {
    uint32_t kept = 0;
    for (Value *value : merged) {
      if (index.isMarked(value)) {
        value->imm = kept;
        merged[kept++] = value;
      }
    }
    merged = merged.take_front(kept);
  }

  void sweep(Region &region) {
    for (Value *instruction : region) {
      if (!index.isMarked(instruction)) {
        region.remove(instruction);
        continue;
      }
      if (instruction->op == Op::Loop || (instruction->isTerminator() && instruction->target))
        dropDeadArguments(instruction);
      if (Construct *construct = instruction->asConstruct()) {
        for (Region *inner : construct->regions)
          sweep(*inner);
        for (Region *inner : construct->regions)
          dropDead(inner->params);
        dropDead(construct->results);
      }
    }
  }

  Values roots, pending;
  FlowIndex index;
};

} // namespace

void removeDeadCode(Module &, Function &function) { DeadCodeRemover remover(function); }

} // namespace hlslc::ir
