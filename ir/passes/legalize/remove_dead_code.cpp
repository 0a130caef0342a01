#include "ir/core/debug_records.h"
#include "ir/core/value_map.h"
#include "ir/passes/analysis/memory.h"
#include "ir/passes/analysis/regions.h"
#include "ir/passes/passes.h"

// One walk notes what each value needs, in a graph that is a fraction of the code's size. Liveness is settled
// in the graph, and only what turns out to be dead is visited again.

namespace hlslc::ir {
namespace {

class DeadCodeRemover {
public:
  DeadCodeRemover(Module &module, bool servesDebugger, bool ownsSharedMemory = false)
      : module(module), servesDebugger(servesDebugger), ownsSharedMemory(ownsSharedMemory) {}

  void run(Function &function) {
    findLive(function);
    sweep();
  }

  void forEachLive(Function &function, llvm::function_ref<void(Value *)> visit) {
    findLive(function);
    for (uint32_t number = 1; number < nodes.size(); ++number)
      if (nodes.item(number).isLive)
        visit(nodes.key(number));
  }

private:
  void findLive(Function &function) {
    // The function's own node owns its body, and is always live.
    uint32_t whole = nodes.numberOf(&functionKey);
    keep(whole);
    addRegion(function.body, whole, whole);
    while (!pending.empty()) {
      const Node &node = nodes.item(pending.pop_back_val());
      keep(node.owner);
      for (uint32_t edge = node.lastEdge; edge != 0; edge = edges[edge - 1].previous)
        keep(edges[edge - 1].needed);
    }
  }

  struct Node {
    uint32_t lastEdge : 31 = 0; ///< From 1.
    uint32_t isLive : 1 = 0;
    uint32_t owner = 0; ///< The construct that holds it, or whose result it is.
  };
  struct Edge {
    uint32_t needed;
    uint32_t previous;
  };

  uint32_t addNode(Value *value, uint32_t owner) {
    uint32_t number = nodes.numberOf(value);
    nodes.item(number).owner = owner;
    return number;
  }

  bool isOwnMemory(Value *value) const {
    return ownsSharedMemory && value->op == Op::Global && value->type->space == Space::Workgroup &&
           !value->asGlobal()->isExternal && isSteady(value);
  }

  void addEdge(uint32_t user, Value *needed) {
    if (!needed->isLocal() && !isOwnMemory(needed))
      return;
    uint32_t number = nodes.numberOf(needed);
    edges.push_back({number, nodes.item(user).lastEdge});
    nodes.item(user).lastEdge = edges.size();
  }

  /// `loop` is the innermost one, or else the function.
  void addRegion(const Region &region, uint32_t owner, uint32_t loop) {
    for (Value *instruction : region) {
      forwardOperands(instruction);
      uint32_t number = addNode(instruction, owner);
      addDependencies(instruction, number);
      if (servesDebugger)
        for (const DebugRecord &record : module.debug.before(*instruction))
          keepForRecord(record.value);
      // A loop with no effect is taken to end, unless it may be waiting for another thread.
      if (!nodes.item(loop).isLive && readsSharedMemory(module, *instruction))
        keep(loop);
      Construct *construct = instruction->asConstruct();
      if (!construct)
        continue;
      for (Value *result : construct->results)
        addNode(result, number);
      for (const Region *inner : construct->regions) {
        for (Value *param : inner->params)
          addNode(param, number);
        addRegion(*inner, number, construct->op == Op::Loop ? number : loop);
      }
    }
  }

  /// A store into a Var matters only once something reads the Var, and a passed value only if what receives
  /// it does.
  void addDependencies(Value *instruction, uint32_t number) {
    for (Value *operand : usedOperands(instruction))
      addEdge(number, operand);
    forEachPassedValue(instruction,
                       [&](Value *passed, Value *receiver) { addEdge(nodes.numberOf(receiver), passed); });
    Value *memory =
        ownsSharedMemory && instruction->op == Op::Store ? rootOf(instruction->operand(0)) : nullptr;
    if (Value *written = memory && isOwnMemory(memory) ? memory : writtenBy(instruction))
      addEdge(nodes.numberOf(written), instruction);
    else if (instruction->isTerminator() ||
             (instruction->effect() == Effect::Write && (servesDebugger || instruction->op != Op::DebugStep)))
      keep(number);
  }

  /// A record can name the parts of a composite just as well, and a handle's resource.
  void keepForRecord(Value *value) {
    if (!value || !(value = resolved(value))->isLocal())
      return;
    if (value->op == Op::Construct)
      for (Value *part : value->operands)
        keepForRecord(part);
    else if (value->op == Op::Member || value->op == Op::Element)
      keepForRecord(value->operand(0));
    else if (value->op == Op::Var
                 ? !value->type->element->hasHandles && !module.debug.staleMemory.contains(value)
                 : value->type->isNumeric())
      keep(nodes.numberOf(value));
  }

  void keep(uint32_t number) {
    if (Node &node = nodes.item(number); !node.isLive) {
      node.isLive = true;
      pending.push_back(number);
    }
  }

  bool isLive(const Value *value) { return nodes.find(value)->isLive; }

  void sweep() {
    std::vector<uint32_t> withDeadMerges;
    for (uint32_t number = 0; number < nodes.size(); ++number) {
      const Node &node = nodes.item(number);
      if (node.isLive || !nodes.item(node.owner).isLive)
        continue;
      Value *dead = nodes.key(number);
      if (dead->op == Op::Global)
        module.debug.markStale(dead);
      else if (!dead->isInstruction())
        withDeadMerges.push_back(node.owner);
      else if (dead->parent)
        remove(*dead);
    }
    llvm::sort(withDeadMerges);
    withDeadMerges.erase(llvm::unique(withDeadMerges), withDeadMerges.end());
    for (uint32_t number : withDeadMerges)
      if (Construct *construct = nodes.key(number)->asConstruct())
        dropDeadMerges(*construct, nodes.item(number));
  }

  static void remove(Value &dead) {
    if (Construct *construct = dead.asConstruct())
      for (Region *region : construct->regions)
        forgetRecords(*region, dead);
    dead.parent->remove(&dead);
  }

  void dropDeadMerges(Construct &construct, const Node &node) {
    if (construct.op == Op::Loop)
      dropDeadArguments(&construct);
    for (uint32_t edge = node.lastEdge; edge != 0; edge = edges[edge - 1].previous)
      if (Value *needed = nodes.key(edges[edge - 1].needed); needed->isTerminator())
        dropDeadArguments(needed);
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
  Value functionKey;
  ValueMap<Node> nodes;
  std::vector<Edge> edges;
  llvm::SmallVector<uint32_t> pending;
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
