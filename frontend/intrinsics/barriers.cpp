#include "frontend/intrinsics/barriers.h"

#include "frontend/ast/constant.h"
#include "frontend/intrinsics/work_graphs.h"

#include <llvm/ADT/MapVector.h>

namespace hlslc::intrinsics {

namespace {

using ir::NodeKind;
using ir::Op;
using ir::Value;

enum MemoryType : uint32_t {
  UavMemory = 1,
  GroupSharedMemory = 2,
  InputMemory = 4,
  OutputMemory = 8,
  AllMemory = 15
};
enum BarrierSemantic : uint32_t {
  GroupSync = 1,
  GroupScope = 2,
  DeviceScope = 4,
  ReorderScope = 8,
  AllSemantics = 15
};

/// The memory types and semantics that the calling stage has.
struct Reach {
  uint32_t memory = UavMemory, semantics = DeviceScope;
  uint32_t narrowestScope = DeviceScope; ///< That every caller has.
};

/// An exported function may be called from any stage.
Reach reachOf(const Site &site) {
  const ir::EntryPoint *entry = site.host.entry();
  Reach reach;
  if (!entry || entry->hasVisibleGroup()) {
    reach.memory |= GroupSharedMemory;
    reach.semantics |= GroupSync | GroupScope;
  }
  if (entry && entry->hasVisibleGroup())
    reach.narrowestScope = GroupScope;
  if (!entry || entry->stage == ir::Stage::Node)
    reach.memory |= InputMemory | OutputMemory;
  if ((!entry || entry->stage == ir::Stage::RayGeneration) && hasShaderModel(site.host.language(), 9))
    reach.semantics |= ReorderScope;
  return reach;
}

/// The IR's flags for valid arguments; 0 if the barrier does nothing.
uint32_t barrierFlags(uint32_t memory, uint32_t semantics, Reach reach) {
  memory &= reach.memory;
  semantics &= reach.semantics;
  if (!(reach.semantics & GroupScope)) // A thread that is alone shares no records.
    memory &= UavMemory;
  // With no scope, accesses must still stay on their side of the barrier; the narrowest fence keeps them
  // there.
  if (!(semantics & (GroupScope | DeviceScope | ReorderScope)))
    semantics |= reach.narrowestScope;
  uint32_t flags = 0;
  bool isDeviceWide = semantics & DeviceScope;
  if (semantics & (GroupScope | DeviceScope)) {
    if (memory & UavMemory)
      flags |= isDeviceWide ? ir::BarrierDeviceMemory : ir::BarrierDeviceMemoryInGroup;
    if (memory & GroupSharedMemory)
      flags |= ir::BarrierWorkgroupMemory;
    if (memory & InputMemory)
      flags |= isDeviceWide ? ir::BarrierNodeInputOnDevice : ir::BarrierNodeInput;
    if (memory & OutputMemory)
      flags |= ir::BarrierNodeOutput;
  }
  if ((memory & UavMemory) && (semantics & ReorderScope) && !isDeviceWide)
    flags |= ir::BarrierReorder;
  // Direct3D has no wait without a fence; that of groupshared memory is the cheapest.
  if (semantics & GroupSync)
    flags |= ir::BarrierSyncGroup | (flags ? 0 : ir::BarrierWorkgroupMemory);
  return flags;
}

const char *barrierFault(uint32_t memory, uint32_t semantics, Reach reach) {
  uint32_t lackedMemory = memory == AllMemory ? 0 : memory & ~reach.memory;
  uint32_t lackedSemantics = semantics & ~reach.semantics;
  if (lackedMemory & (InputMemory | OutputMemory))
    return "only a node of a work graph has NODE_INPUT_MEMORY and NODE_OUTPUT_MEMORY";
  if (lackedSemantics & ReorderScope)
    return "REORDER_SCOPE needs a ray generation shader of shader model 6.9";
  if (lackedMemory || lackedSemantics)
    return "GROUP_SHARED_MEMORY, GROUP_SYNC and GROUP_SCOPE need a stage that has thread groups";
  if ((semantics & DeviceScope) && !(memory & (UavMemory | InputMemory)))
    return "DEVICE_SCOPE needs a memory type that the device shares";
  if ((semantics & GroupScope) && !memory)
    return "GROUP_SCOPE needs a memory type that the group shares";
  return nullptr;
}

/// Arguments may become constants only after inlining, so this is a switch over every barrier that they can
/// name.
void emitBarrierSwitch(const Site &site, Value *memory, Reach reach) {
  constexpr uint32_t SemanticBits = 4;
  const uint32_t known = reach.memory << SemanticBits | reach.semantics;
  llvm::MapVector<uint32_t, llvm::SmallVector<uint64_t>> casesOfFlags;
  for (uint32_t key = 0; key <= known; ++key)
    if (uint32_t flags = key & ~known ? 0 : barrierFlags(key >> SemanticBits, key & AllSemantics, reach))
      casesOfFlags[flags].push_back(key);

  ir::Builder &builder = site.builder;
  Value *both =
      builder.op(Op::Or, {builder.op(Op::Shl, {memory, site.module.uint32(SemanticBits)}), site[1]});
  ir::Construct *choice =
      builder.createSwitch(builder.op(Op::And, {both, site.module.uint32(known)}), casesOfFlags.size() + 1);
  ir::Builder::Position after = builder.position();
  for (unsigned arm = 0; arm < choice->regions.size(); ++arm) {
    builder.appendTo(*choice->regions[arm]);
    if (arm < casesOfFlags.size()) {
      const auto &[flags, cases] = casesOfFlags.begin()[arm];
      site.module.setCases(*choice->regions[arm], cases);
      builder.op(Op::Barrier, {}, flags);
    }
    builder.exit(choice);
  }
  builder.moveTo(after);
}

/// The scopes that are wider than the set of threads that share these records.
uint32_t scopesBeyond(NodeKind records) {
  if (records == NodeKind::ThreadRecords || (isInput(records) && launchOf(records) == ir::NodeLaunch::Thread))
    return GroupScope | DeviceScope;
  return isInput(records) && launchOf(records) == ir::NodeLaunch::Broadcasting ? 0U : uint32_t(DeviceScope);
}

std::optional<int64_t> memoryOf(const ast::Expr *argument) {
  if (std::optional<NodeKind> records = nodeKindOf(argument->type))
    return isInput(*records) ? InputMemory : OutputMemory;
  return argument->type->isObject() ? UavMemory : ast::evaluateInteger(argument);
}

} // namespace

bool checkBarrierFlags(const Candidate &candidate) {
  auto flagsAt = [&](unsigned index) {
    const ast::Expr *flags = candidate.arguments.values[index];
    return flags->type->isNumeric() ? ast::evaluateInteger(flags).value_or(0) : 0;
  };
  if (flagsAt(0) & ~int64_t(AllMemory))
    return candidate.refuse("this has bits that name no memory; build it from UAV_MEMORY and "
                            "GROUP_SHARED_MEMORY, or write ALL_MEMORY",
                            0);
  if (flagsAt(1) & ~int64_t(AllSemantics))
    return candidate.refuse("this has bits that mean nothing to a barrier; build it from GROUP_SYNC, "
                            "GROUP_SCOPE and DEVICE_SCOPE",
                            1);
  if ((flagsAt(1) & ReorderScope) && !hasShaderModel(candidate.context.options, 9))
    return candidate.refuse("REORDER_SCOPE needs shader model 6.9", 1);
  std::optional<NodeKind> records = nodeKindOf(candidate.arguments.values[0]->type);
  return !records || !(flagsAt(1) & scopesBeyond(*records)) ||
         candidate.refuse("this scope is wider than the threads that share a " + nameOf(*records).str(), 1);
}

Value *emitGeneralBarrier(const Site &site) {
  if (!site.host.language().modelAtLeast(6, 8))
    return site.fail("'Barrier' needs shader model 6.8");
  const Reach reach = reachOf(site);
  std::optional<int64_t> memory = memoryOf(site.call.args[0]),
                         semantics = ast::evaluateInteger(site.call.args[1]);
  if (!memory || !semantics)
    emitBarrierSwitch(site, memory ? site.module.uint32(*memory) : site[0], reach);
  else if (const char *fault = barrierFault(*memory, *semantics, reach))
    site.fail(fault);
  else if (site[0]->type->isResource())
    site.builder.op(Op::Barrier, {site[0]}, barrierFlags(*memory, *semantics, reach));
  else if (uint32_t flags = barrierFlags(*memory, *semantics, reach))
    site.builder.op(Op::Barrier, {}, flags);
  return nullptr;
}

} // namespace hlslc::intrinsics
