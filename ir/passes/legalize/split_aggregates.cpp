#include "ir/core/address.h"
#include "ir/passes/analysis/memory.h"
#include "ir/passes/analysis/regions.h"
#include "ir/passes/passes.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {
namespace {

/// An array with more leaves than this is filled by a loop, where its value allows.
constexpr uint64_t MaxUnrolledLeaves = 256;

bool isSplit(const Type *type) {
  return type->isAggregate() || (type->isMatrix() && !type->isProperMatrix());
}

bool holdsSplitMatrix(const Type *type) {
  if (type->isStruct())
    return llvm::any_of(type->members(),
                        [](const StructMember &member) { return holdsSplitMatrix(member.type); });
  return type->isArray() ? holdsSplitMatrix(type->element) : isSplit(type);
}

bool canSplit(PassContext &context, const Type *type, SourceLoc loc) {
  return context.spend(uint64_t{type->count} * 4, loc, "copying aggregates");
}

bool isLargeArray(const Type *type) { return type->isArray() && type->leafCount > MaxUnrolledLeaves; }

/// The store that takes a large loaded value before anything else can be written, or null. Raw addresses are
/// left out, as only they can overlap in part.
Value *largeCopyOf(Value *load) {
  Op root = rootOf(load->operand(0))->op;
  if (load->type->leafCount <= MaxUnrolledLeaves || root == Op::RawRef || root == Op::DeviceRef)
    return nullptr;
  Value *next = load->next;
  while (isStateless(next->effect()) || next->op == Op::Var)
    next = next->next;
  return next->op == Op::Store && next->operand(1) == load ? next : nullptr;
}

/// Its own folding takes apart what it loads, but it merges nothing, as it also builds loops.
class AggregateSplitter : FoldingBuilder {
public:
  explicit AggregateSplitter(PassContext &context) : FoldingBuilder(context.module, {}), context(context) {}

  void visit(Value *instruction) {
    forwardOperands(instruction);
    insertBefore(instruction);
    loc = instruction->loc;
    if (instruction->op == Op::Load) {
      // The parts of an invariant load are loaded where they are used, but a variable may be all that holds
      // it.
      const bool mayBeShown = module.debug.keepsValues && holdsSplitMatrix(instruction->type);
      if (!isSplit(instruction->type) || (!mayBeShown && isInvariantLoad(module, instruction)))
        return;
      if (Value *copying = largeCopyOf(instruction))
        copySources[copying] = instruction->operand(0);
      replace(instruction, loadParts(instruction->operand(0)));
    } else if (instruction->op == Op::Store) {
      if (isSplit(instruction->operand(1)->type)) {
        if (Value *source = copySources.lookup(instruction))
          copyParts(instruction->operand(0), source);
        else
          storeParts(instruction->operand(0), instruction->operand(1));
        replace(instruction, module.none());
      }
    } else if (instruction->op == Op::Call || instruction->op == Op::Return ||
               instruction->family() == OpFamily::Vulkan) {
      for (Value *&operand : instruction->operands)
        operand = rebuild(operand);
    }
  }

private:
  bool afford(const Type *type) { return type->leafCount > 0 && canSplit(context, type, loc); }

  Value *loadParts(Value *ref) {
    const Type *type = ref->type->element;
    if (!isSplit(type))
      return load(ref);
    if (!afford(type))
      return module.undef(type);
    Values all;
    for (unsigned index = 0; index < type->count; ++index)
      all.push_back(loadParts(partRef(ref, index)));
    return construct(type, all);
  }

  /// Emits `each` for every part of an aggregate: in a loop if it is a large array, or else one by one.
  void forEachPart(const Type *type,
                   llvm::function_ref<void(llvm::function_ref<Value *(Value *)> partOf)> each) {
    if (!isLargeArray(type)) {
      if (afford(type))
        for (unsigned index = 0; index < type->count; ++index)
          each([&](Value *ref) { return partRef(ref, index); });
      return;
    }
    Position after = position();
    Construct *loop = createLoop({module.uint32(0)});
    Value *index = loop->body().params[0];
    appendTo(loop->body());
    each([&](Value *ref) { return element(ref, index); });
    continueLoop(loop, {index});
    appendTo(loop->latch());
    Value *next = add(module.addParam(loop->latch(), index->type), module.uint32(1));
    terminate(Op::NextIf, {op(Op::Less, {next, module.uint32(type->count)}), next}, loop);
    moveTo(after);
  }

  void copyParts(Value *to, Value *from) {
    if (!isSplit(to->type->element))
      return store(to, load(from));
    forEachPart(to->type->element, [&](auto partOf) {
      Value *destination = partOf(to);
      copyParts(destination, partOf(from));
    });
  }

  void storeParts(Value *ref, Value *value) {
    const Type *type = value->type;
    if (!isSplit(type) || value->op == Op::Undef)
      return store(ref, value);
    if (isLargeArray(type) && isInvariantLoad(module, value))
      return copyParts(ref, value->operand(0));
    if (isLargeArray(type) && value->op == Op::ConstantComposite && llvm::all_equal(value->operands))
      return forEachPart(type, [&](auto partOf) { storeParts(partOf(ref), value->operand(0)); });
    if (afford(type))
      for (unsigned index = 0; index < type->count; ++index)
        storeParts(partRef(ref, index), extract(value, index));
  }

  /// The same value, as Constructs of its leaves.
  Value *rebuild(Value *value) {
    if (!isSplit(value->type) || !value->isLocal() || !afford(value->type))
      return value;
    Values all;
    for (unsigned index = 0; index < value->type->count; ++index)
      all.push_back(rebuild(extract(value, index)));
    return construct(value->type, all);
  }

  PassContext &context;
  llvm::DenseMap<Value *, Value *> copySources;
};

} // namespace

void splitAggregates(PassContext &context, Function &function) {
  forEachInstruction(function.body, [&](Value *instruction) {
    forwardOperands(instruction);
    splitMerges(context.module, instruction,
                [&](const Type *type) { return isSplit(type) && canSplit(context, type, instruction->loc); });
  });
  AggregateSplitter splitter(context);
  forEachInstruction(function.body, [&](Value *instruction) { splitter.visit(instruction); });
}

} // namespace hlslc::ir
