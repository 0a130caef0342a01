#include "backends/spirv/images.h"
#include "backends/spirv/lower/lowerings.h"
#include "backends/spirv/target_ops.h"
#include "ir/core/address.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

// A driver may assume that memory stays as it is between barriers, and so load once what a loop polls:
//
//   while (flag == 0) {}        becomes        if (flag == 0) while (true) {}
//
// Volatile forbids that. Every load of globallycoherent memory in a loop gets it. Groupshared memory is read
// in loops all the time, so there it is kept for loads that the loop may be waiting on. A function that
// a loop calls may be what does the polling, so all of its loads count.

namespace hlslc::spirv {
namespace {

using namespace ir;

bool isSharedLoad(const Value *instruction) {
  return instruction->is(Op::Load) && instruction->operand(0)->type->space == Space::Workgroup;
}

/// Finds out whether a loop tests, or keeps for its next turn, what it loads from one fixed groupshared
/// address. A bound, as in `i < count`, is no such test, as it is mixed with what the loop itself changes.
class PollFinder {
public:
  explicit PollFinder(const Construct &loop) {
    for (const Region *region : loop.regions)
      scan(*region);
  }

  /// The loads that have to be repeated.
  llvm::ArrayRef<Value *> polls() const {
    return waits && !hasBarrier ? llvm::ArrayRef(fixedLoads) : llvm::ArrayRef<Value *>();
  }

private:
  /// The later kinds win where they are combined.
  enum class Source : uint8_t { Fixed, Polled, Turn };

  void scan(const Region &region) {
    for (const Value *param : region.params)
      sources[param] = Source::Turn;
    for (Value *instruction : region) {
      hasBarrier |= isTargetOp(instruction, spv::OpControlBarrier);
      Source source = Source::Fixed;
      for (const Value *operand : instruction->operands) {
        Source own = sources.lookup(operand);
        waits |= own == Source::Polled &&
                 (isControl(instruction->effect()) || operand->type->isBool() || instruction->is(Op::Call));
        source = std::max(source, own);
      }
      if (isSharedLoad(instruction) && source != Source::Turn) {
        source = Source::Polled;
        fixedLoads.push_back(instruction);
      }
      if (source != Source::Fixed)
        sources[instruction] = source;
      if (const Construct *construct = instruction->asConstruct())
        scanWithin(*construct);
    }
  }

  /// An inner loop is judged by itself.
  void scanWithin(const Construct &construct) {
    for (const Value *result : construct.results)
      sources[result] = Source::Turn;
    if (!construct.is(Op::Loop))
      for (const Region *region : construct.regions)
        scan(*region);
  }

  llvm::SmallDenseMap<const Value *, Source, 32> sources;
  Values fixedLoads;
  bool waits = false;
  bool hasBarrier = false;
};

class AccessQualifier {
public:
  explicit AccessQualifier(Compilation &compilation)
      : compilation(compilation), module(compilation.module),
        hasSharedMemory(llvm::any_of(
            module.globals, [](const Global *global) { return global->space() == Space::Workgroup; })) {}

  bool isNeeded() const {
    return compilation.features.usesVulkanMemoryModel() ||
           (module.mayHave({Op::Loop}) &&
            (hasSharedMemory || module.mayHave({Op::HeapHandle, Op::NodeRecordRef}) ||
             llvm::any_of(module.globals, [](const Global *global) {
               return global->resource.coherent || global->resource.reorderCoherent;
             })));
  }

  /// Callers go first.
  void run() {
    for (const Function *function : llvm::reverse(module.functions)) {
      isCalledInLoop = calledInLoops.contains(function);
      hasCoherentInput = llvm::any_of(module.entryPoints, [&](const EntryPoint &entry) {
        return entry.function == function && !entry.node.inputs.empty() && entry.node.inputs[0].coherent;
      });
      visit(function->body, isCalledInLoop);
    }
  }

private:
  void visit(const Region &region, bool inLoop) {
    for (Value *instruction : region) {
      if (inLoop && instruction->is(Op::Call))
        calledInLoops.insert(instruction->callee);
      if (instruction->is(Op::Load) || instruction->is(Op::Store))
        qualify(instruction, inLoop);
      const Construct *construct = instruction->asConstruct();
      if (!construct)
        continue;
      if (construct->is(Op::Loop) && hasSharedMemory) {
        const PollFinder finder(*construct);
        polls.insert(finder.polls().begin(), finder.polls().end());
      }
      for (const Region *inner : construct->regions)
        visit(*inner, inLoop || construct->is(Op::Loop));
    }
  }

  bool isPoll(const Value *load) const { return isCalledInLoop ? isSharedLoad(load) : polls.contains(load); }

  void qualify(Value *access, bool inLoop) {
    Space space = access->operand(0)->type->space;
    if (space != Space::Workgroup && space != Space::Buffer && !(space == Space::Record && hasCoherentInput))
      return;
    Value *root = rootOf(access->operand(0));
    Value *handle = isTargetOp(root, OpBufferView) ? root->operand(0) : nullptr;
    bool isLoad = access->is(Op::Load);
    uint32_t mask = 0;
    Value *scope = nullptr;
    if (space == Space::Record) {
      // Vulkan's memory model forbids Coherent, and its own operands are not allowed on a payload.
      if (isInput(root->operand(0)->type->nodeKind()) &&
          (compilation.features.usesVulkanMemoryModel() || (isLoad && inLoop)))
        mask |= spv::MemoryAccessVolatileMask;
    } else if (isLoad && inLoop && (handle ? isGloballyCoherent(handle) : isPoll(access))) {
      mask |= spv::MemoryAccessVolatileMask;
    }
    bool isShared = root->is(Op::Global) && storageOf(*root->asGlobal()) == spv::StorageClassWorkgroup;
    if (compilation.features.usesVulkanMemoryModel() && (handle || isShared)) {
      mask |= spv::MemoryAccessNonPrivatePointerMask;
      if (isShared || isCoherent(handle)) {
        mask |= isLoad ? spv::MemoryAccessMakePointerVisibleMask : spv::MemoryAccessMakePointerAvailableMask;
        scope = module.uint32(isShared ? spv::ScopeWorkgroup : compilation.deviceScope());
      }
    }
    if (!mask)
      return;
    Values operands(access->operands);
    uint64_t literals = literalAt(operands.size());
    operands.push_back(module.uint32(mask));
    if (scope)
      operands.push_back(scope);
    module.setOperands(access, operands);
    become(module, access, isLoad ? spv::OpLoad : spv::OpStore, literals);
  }

  Compilation &compilation;
  Module &module;
  bool hasSharedMemory;
  bool hasCoherentInput = false;
  llvm::SmallDenseSet<const Value *> polls;
  llvm::SmallDenseSet<const Function *> calledInLoops;
  bool isCalledInLoop = false;
};

} // namespace

void qualifyAccesses(Compilation &compilation) {
  if (AccessQualifier qualifier(compilation); qualifier.isNeeded())
    qualifier.run();
}

} // namespace hlslc::spirv
