#include "ir/core/address.h"
#include "ir/passes/passes.h"
#include "ir/passes/regions.h"
#include "ir/passes/value_map.h"

#include <llvm/ADT/DenseMap.h>

namespace hlslc::ir {
namespace {

class CopyForwarder {
public:
  explicit CopyForwarder(Module &module) : module(module), builder(module) {}

  void run(Function &function) {
    forEachInstruction(function.body, [&](Value *instruction) { analyze(instruction); });
    if (hasCandidates)
      forEachInstruction(function.body, [&](Value *instruction) { forward(instruction); });
  }

private:
  struct Copy {
    Value *store = nullptr;
    bool isRuledOut = false;
    bool isIndexed = false;  ///< An array in it has a dynamic index.
    Value *source = nullptr; ///< A ref to the same contents, or the value.
  };

  Copy *copyBehind(Value *ref) {
    Copy *copy = ref->type->isRef() ? copies.find(rootOf(ref)) : nullptr;
    return copy && !copy->isRuledOut ? copy : nullptr;
  }

  void analyze(Value *instruction) {
    forwardOperands(instruction);
    if (instruction->op == Op::Var && instruction->type->element->isAggregate())
      copies[instruction] = {};
    for (Value *operand : instruction->operands) {
      Copy *copy = copyBehind(operand);
      if (!copy || instruction->op == Op::Member)
        continue;
      if (instruction->op == Op::Element) {
        copy->isIndexed |= operand->type->element->isArray() &&
                           (instruction->operand(1)->op != Op::Constant ||
                            instruction->operand(1)->bits >= operand->type->element->count);
      } else if (instruction->op == Op::Store && operand->op == Op::Var && !copy->store &&
                 instruction->parent == operand->parent) {
        copy->store = instruction;
        hasCandidates = true;
      } else {
        copy->isRuledOut = instruction->op != Op::Load || !copy->store;
      }
    }
  }

  Value *sourceOf(const Copy &copy, Value &store) {
    Value *value = store.operand(1);
    if (value->op == Op::Load && FoldingBuilder::isInvariantRead(Prototype::of(value, value->operands)))
      return value->operand(0);
    if (!copy.isIndexed)
      return value;
    if (!value->isConstant() || value->type->hasHandles)
      return nullptr;
    Global *&table = tables[value];
    if (!table) {
      const char *name = store.operand(0)->text;
      table = module.createGlobal(name ? name : "table", value->type, Space::Private, store.operand(0)->loc);
      table->initializer = value;
      table->isConstant = true;
    }
    return table;
  }

  Value *read(Value *source, Value *ref) {
    for (Value *step : accessPath(ref)) {
      if (source->type->isRef())
        source = step->op == Op::Member ? builder.member(source, step->imm)
                                        : builder.element(source, step->operand(1));
      else if (source->type->isAggregate())
        source = builder.extract(source, step->op == Op::Member ? step->imm : step->operand(1)->bits);
      else
        source = builder.extractDynamic(source, step->operand(1));
    }
    return source->type->isRef() ? builder.load(source) : source;
  }

  void forward(Value *instruction) {
    forwardOperands(instruction);
    Copy *copy = instruction->op == Op::Load || instruction->op == Op::Store
                     ? copyBehind(instruction->operand(0))
                     : nullptr;
    if (!copy)
      return;
    if (instruction->op == Op::Store) {
      copy->source = sourceOf(*copy, *instruction);
      if (copy->source)
        instruction->parent->remove(instruction);
    } else if (copy->source) {
      builder.insertBefore(instruction);
      builder.loc = instruction->loc;
      replace(instruction, read(copy->source, instruction->operand(0)));
    }
  }

  Module &module;
  Builder builder;
  ValueMap<Copy> copies;
  llvm::DenseMap<Value *, Global *> tables;
  bool hasCandidates = false;
};

} // namespace

void forwardCopies(PassContext &context, Function &function) { CopyForwarder(context.module).run(function); }

} // namespace hlslc::ir
