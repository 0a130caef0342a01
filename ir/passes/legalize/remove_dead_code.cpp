#include "ir/core/debug_records.h"
#include "ir/core/value_map.h"
#include "ir/passes/analysis/memory.h"
#include "ir/passes/analysis/regions.h"
#include "ir/passes/passes.h"

// One walk goes from the end of a function to its start, so it meets most values after all their uses, and
// knows then whether they are live. The others, such as what a latch passes on, wait for what they serve.

namespace hlslc::ir {
namespace {

class DeadCodeRemover {
public:
  DeadCodeRemover(Module &module, bool servesDebugger, bool ownsSharedMemory = false)
      : module(module), servesDebugger(servesDebugger), ownsSharedMemory(ownsSharedMemory) {}

  void run(Function &function) {
    findLive(function);
    sweep();
    function.sizeHint = nodes.size() - unused.size();
  }

  void forEachLive(Function &function, llvm::function_ref<void(Value *)> visit) {
    findLive(function);
    for (uint32_t number = 0; number < nodes.size(); ++number)
      if (nodes.item(number).isLive)
        visit(nodes.key(number));
  }

private:
  struct Node {
    uint32_t lastWaiter : 30 = 0; ///< From 1.
    uint32_t isLive : 1 = 0;
    uint32_t isBehind : 1 = 0; ///< The walk will not come to it, or not again.
  };
  /// A value that is live if another is.
  struct Waiter {
    Value *value;
    uint32_t previous;
  };

  void findLive(Function &function) {
    nodes.expect(function.sizeHint + function.sizeHint / 2);
    waiters.reserve(function.sizeHint / 2);
    visitRegion(function.body, nullptr);
    catchUp();
  }

  void catchUp() {
    while (!late.empty()) {
      Value *value = late.pop_back_val();
      keepWaiters(value);
      if (value->isInstruction())
        keepOperands(value);
      if (Value *owner = ownerOf(value))
        keep(owner);
    }
  }

  /// The construct that holds it, or whose result it is.
  static Value *ownerOf(const Value *value) {
    return value->op == Op::Result ? value->target : value->parent ? value->parent->owner : nullptr;
  }

  bool isOwnMemory(Value *value) const {
    return ownsSharedMemory && value->op == Op::Global && value->type->space == Space::Workgroup &&
           !value->asGlobal()->isExternal && isSteady(value);
  }

  void keep(Value *value) {
    if (!value->isLocal() && !isOwnMemory(value))
      return;
    if (Node &node = nodes[value]; !node.isLive) {
      node.isLive = true;
      if (node.isBehind || !value->isInstruction())
        late.push_back(value);
    }
  }

  void keepOperands(const Value *instruction) {
    for (Value *operand : usedOperands(instruction))
      keep(operand);
  }

  void keepWaiters(Value *value) {
    for (uint32_t at = nodes[value].lastWaiter; at != 0; at = waiters[at - 1].previous)
      keep(waiters[at - 1].value);
  }

  void keepWith(Value *served, Value *value) {
    Node &node = nodes[served];
    waiters.push_back({value, node.lastWaiter});
    node.lastWaiter = waiters.size();
    if (node.isLive)
      keep(value);
  }

  /// `loop` is the innermost one, or null.
  void visitRegion(const Region &region, Construct *loop) {
    bool holdsLive = false;
    for (Value *instruction = region.last; instruction; instruction = instruction->previous) {
      forwardOperands(instruction);
      if (Construct *construct = instruction->asConstruct())
        visitConstruct(*construct, loop);
      if (instruction->effect() != Effect::Pure)
        noteEffects(instruction, loop);
      if (servesDebugger)
        for (const DebugRecord &record : module.debug.before(*instruction))
          keepForRecord(record.value);
      Node &node = nodes[instruction];
      node.isBehind = true;
      if (!node.isLive) {
        unused.push_back(instruction);
        continue;
      }
      holdsLive = true;
      if (node.lastWaiter != 0)
        keepWaiters(instruction);
      keepOperands(instruction);
    }
    if (holdsLive && region.owner)
      keep(region.owner);
  }

  void visitConstruct(Construct &construct, Construct *loop) {
    catchUp();
    for (const Region *inner : llvm::reverse(construct.regions))
      visitRegion(*inner, construct.op == Op::Loop ? &construct : loop);
    catchUp();
    if (construct.op == Op::Loop || !construct.results.empty())
      merging.push_back(&construct);
  }

  /// A store into a Var matters only once something reads the Var, and a passed value only if what receives
  /// it does.
  void noteEffects(Value *instruction, Construct *loop) {
    forEachPassedValue(instruction, [&](Value *passed, Value *receiver) { keepWith(receiver, passed); });
    Value *memory =
        ownsSharedMemory && instruction->op == Op::Store ? rootOf(instruction->operand(0)) : nullptr;
    if (Value *written = memory && isOwnMemory(memory) ? memory : writtenBy(instruction))
      keepWith(written, instruction);
    else if (instruction->isTerminator() ||
             (instruction->effect() == Effect::Write && (servesDebugger || instruction->op != Op::DebugStep)))
      keep(instruction);
    // A loop with no effect is taken to end, unless it may be waiting for another thread.
    if (loop && !isLive(loop) && readsSharedMemory(module, *instruction))
      keep(loop);
  }

  /// A record can name the parts of a composite just as well, and a handle's resource.
  void keepForRecord(Value *value) {
    if (!value || !(value = resolved(value))->isLocal())
      return;
    if (value->op == Op::Construct)
      for (Value *part : value->operands)
        keepForRecord(part);
    else if (isPartRef(value))
      keepForRecord(value->operand(0));
    else if (value->op == Op::Var
                 ? !value->type->element->hasHandles && !module.debug.staleMemory.contains(value)
                 : value->type->isNumeric())
      keep(value);
  }

  bool isLive(const Value *value) { return nodes.lookup(value).isLive; }

  void sweep() {
    for (Value *value : llvm::reverse(unused))
      if (const Value *owner = value->parent->owner; !isLive(value) && (!owner || isLive(owner)))
        remove(*value);
    for (Construct *construct : merging)
      if (isLive(construct) && hasDeadMerges(*construct))
        dropDeadMerges(*construct);
    if (ownsSharedMemory)
      for (Global *global : module.globals)
        if (const Node *node = nodes.find(global); node && !node->isLive)
          module.debug.markStale(global);
  }

  static void remove(Value &dead) {
    if (Construct *construct = dead.asConstruct())
      for (Region *region : construct->regions)
        forgetRecords(*region, dead);
    dead.parent->remove(&dead);
  }

  bool hasDeadMerges(const Construct &construct) {
    auto hasDead = [&](llvm::ArrayRef<Value *> merged) {
      return !llvm::all_of(merged, [&](const Value *value) { return isLive(value); });
    };
    return hasDead(construct.results) ||
           llvm::any_of(construct.regions, [&](const Region *region) { return hasDead(region->params); });
  }

  void dropDeadMerges(Construct &construct) {
    if (construct.op == Op::Loop)
      dropDeadArguments(&construct);
    for (uint32_t at = nodes[&construct].lastWaiter; at != 0; at = waiters[at - 1].previous)
      dropDeadArguments(waiters[at - 1].value);
    for (Region *region : construct.regions)
      dropDead(region->params);
    dropDead(construct.results);
  }

  void dropDeadArguments(Value *instruction) {
    Value **kept = usedOperands(instruction).end();
    forEachPassedValue(instruction, [&](Value *passed, Value *receiver) {
      if (isLive(receiver))
        *kept++ = passed;
    });
    instruction->operands = {instruction->operands.data(), kept};
  }

  void dropDead(llvm::MutableArrayRef<Value *> &merged) {
    uint32_t kept = 0;
    for (Value *value : merged) {
      if (isLive(value)) {
        value->imm = kept;
        merged[kept++] = value;
      }
    }
    merged = merged.take_front(kept);
  }

  Module &module;
  const bool servesDebugger;
  const bool ownsSharedMemory; ///< No thread runs other code, so groupshared memory is like a Var.
  ValueMap<Node> nodes;
  std::vector<Waiter> waiters;
  llvm::SmallVector<Value *> late;   ///< Live, but what they need is not marked yet.
  llvm::SmallVector<Value *> unused; ///< The instructions that were not live when the walk passed them.
  llvm::SmallVector<Construct *> merging;
};

} // namespace

void removeDeadCode(Module &module, Function &function) {
  DeadCodeRemover(module, module.debug.keepsValues).run(function);
}

void dropUnreadShared(PassContext &context) {
  Module &module = context.module;
  auto isShared = [](const Global *global) { return global->space() == Space::Workgroup; };
  // A library shares its groupshared memory with those that it is linked to.
  if (module.options.stage != Stage::Library && module.functions.size() == 1 &&
      llvm::any_of(module.globals, isShared))
    DeadCodeRemover(module, module.debug.keepsValues, true).run(*module.functions.front());
}

void forEachNeeded(Module &module, Function &function, llvm::function_ref<void(Value *)> visit) {
  DeadCodeRemover(module, false).forEachLive(function, visit);
}

} // namespace hlslc::ir
