#include "ir/core/debug_records.h"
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

  ~DeadCodeRemover() {
    const uint32_t used = lastWaiters.size() * Waited;
    module.freeScratch += used;
    module.meter.spend(used);
  }

  void run(Function &function) {
    findLive(function);
    sweep();
    function.sizeHint = liveCount;
  }

  void forEachLive(Function &function, llvm::function_ref<void(Value *)> visit) {
    findLive(function);
    auto visitIfLive = [&](Value *value) {
      if (isLive(value))
        visit(value);
    };
    llvm::for_each(function.body.params, visitIfLive);
    forEachInstruction(function.body, [&](Value *instruction) {
      visitIfLive(instruction);
      if (const Construct *construct = instruction->asConstruct()) {
        llvm::for_each(construct->results, visitIfLive);
        for (const Region *region : construct->regions)
          llvm::for_each(region->params, visitIfLive);
      }
    });
  }

private:
  /// A value's state is kept in its `scratch`, as a ValueMap would take a branch at each operand.
  enum State : uint32_t {
    Live = 1,
    Behind = 2, ///< The walk will not come to it, or not again.
    Waited = 4, ///< Times its place in `lastWaiters`.
  };
  /// A value that is live if another is.
  struct Waiter {
    Value *value;
    uint32_t previous;
  };

  uint32_t stateOf(const Value *value) const { return std::max(value->scratch, firstScratch) - firstScratch; }
  /// Gives the state that it had.
  uint32_t addState(Value *value, uint32_t bits) const {
    const uint32_t old = stateOf(value);
    value->scratch = firstScratch + (old | bits);
    return old;
  }
  bool isLive(const Value *value) const { return stateOf(value) & Live; }
  uint32_t lastWaiterOf(const Value *value) const { return lastWaiters[stateOf(value) / Waited]; }

  void findLive(Function &function) {
    lastWaiters.reserve(function.sizeHint / 4);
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
    // Only what the walk will not see to, and has something to keep, is left for `catchUp`.
    const uint32_t old = addState(value, Live);
    const bool isReceived = value->family() == OpFamily::Received, isGlobal = value->op == Op::Global;
    const bool isLate = ((old & Behind) != 0) | isReceived | (isGlobal & (old >= Waited));
    if (isLate & !(old & Live))
      late.push_back(value);
  }

  void keepOperands(const Value *instruction) {
    for (Value *operand : usedOperands(instruction))
      keep(operand);
  }

  void keepWaiters(Value *value) {
    for (uint32_t at = lastWaiterOf(value); at != 0; at = waiters[at - 1].previous)
      keep(waiters[at - 1].value);
  }

  void keepWith(Value *served, Value *value) {
    if (stateOf(served) < Waited) {
      addState(served, lastWaiters.size() * Waited);
      lastWaiters.push_back(0);
    }
    uint32_t &last = lastWaiters[stateOf(served) / Waited];
    waiters.push_back({value, last});
    last = waiters.size();
    if (isLive(served))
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
      const uint32_t state = addState(instruction, Behind);
      if (!(state & Live)) {
        unused.push_back(instruction);
        continue;
      }
      holdsLive = true;
      ++liveCount;
      if (state >= Waited)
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

  void sweep() {
    for (Value *value : llvm::reverse(unused))
      if (const Value *owner = value->parent->owner; !isLive(value) && (!owner || isLive(owner)))
        remove(*value);
    for (Construct *construct : merging)
      if (isLive(construct) && hasDeadMerges(*construct))
        dropDeadMerges(*construct);
    if (ownsSharedMemory)
      for (Global *global : module.globals)
        if (stateOf(global) >= Waited && !isLive(global))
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
    for (uint32_t at = lastWaiterOf(&construct); at != 0; at = waiters[at - 1].previous)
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
  const uint32_t firstScratch = module.freeScratch;
  uint32_t liveCount = 0;
  /// Each counts from 1. The first serves the values that nothing waits for.
  std::vector<uint32_t> lastWaiters{0};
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
