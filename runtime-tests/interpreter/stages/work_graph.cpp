// Work graphs. Records wait in one queue, and pass between nodes as bytes. A group's records are sent when it
// ends, in the order in which they were allocated.

#include "runtime-tests/interpreter/stages/stages.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::runtime::interpreter {

namespace {

using dxil::NodeLaunch;
using dxil::NodePort;
using dxil::Op;
namespace NodeFlags = dxil::NodeFlags;

/// Far more records than a test sends, unless its graph has a cycle.
constexpr uint32_t MaxLaunches = 100'000;

/// A record on its way to a node.
struct Work {
  Machine *node;
  Memory record;
  uint32_t recursionLeft;
};

class Graph {
public:
  explicit Graph(std::deque<Machine> &nodes) : nodes(nodes) {}

  void run();
  Machine *find(llvm::StringRef name, uint32_t index) const;
  /// Also to the nodes that share the input of `work.node`.
  void send(const Work &work);

private:
  void enqueue(const GraphInput &input);
  void launchNext();

  std::deque<Machine> &nodes;
  std::deque<Work> queue;
};

/// One thread group of a node. An output's handle is its index and its element. A handle of records is their
/// place in `allocations` plus one, where the first is the input.
class Group {
public:
  Group(Graph &graph, Machine &machine, uint32_t inputCount, uint32_t recursionLeft, bool isLast)
      : graph(graph), machine(machine), node(machine.entry.node), recursionLeft(recursionLeft),
        isLast(isLast),
        threadCount(machine.entry.threads[0] * machine.entry.threads[1] * machine.entry.threads[2]),
        groupCallsMade(threadCount), recordsSpent(node.outputs.size()) {
    allocations.push_back({.count = inputCount, .isCompletedBy = std::vector<bool>(threadCount)});
  }

  void run(Extent id) {
    runGroup(machine, id, [this](Call &call) { return operate(call); });
    for (const Allocation &records : llvm::drop_begin(allocations)) {
      if (records.pendingThreads != 0)
        machine.trap("'" + machine.entry.name + "' ends before each thread has completed its records");
      for (uint32_t index = 0; index < records.count && !machine.trapped(); ++index)
        graph.send(
            {records.target, machine.records[records.first + index],
             records.target == &machine ? recursionLeft - 1 : records.target->entry.node.maxRecursionDepth});
    }
  }

private:
  struct Allocation {
    uint64_t output = 0;
    Machine *target = nullptr;
    size_t first = 0;
    uint32_t count = 0, pendingThreads = 0;
    std::vector<bool> isCompletedBy;
  };

  uint32_t threadOf(const Call &call) const {
    const Extent &size = machine.entry.threads, &thread = call.lane.threadInGroup;
    return (thread[2] * size[1] + thread[1]) * size[0] + thread[0];
  }

  const NodePort &portOf(uint64_t output) const { return node.outputs[output >> 32]; }

  /// Null if the graph has no node there, or if it is this one and may recurse no further.
  Machine *targetOf(uint64_t output) const {
    const NodePort &port = portOf(output);
    const auto element = uint32_t(output);
    Machine *target = element < std::max(port.arraySize, 1U)
                          ? graph.find(port.target.name, port.target.index + element)
                          : nullptr;
    return target == &machine && recursionLeft == 0 ? nullptr : target;
  }

  void checkTarget(const Call &call, const NodePort &port, const Machine *target) const {
    if (!target)
      return call.trap("there is no node at '" + port.target.name + "' to take these records");
    const NodePort input = target->entry.node.inputs.empty() ? NodePort() : target->entry.node.inputs[0];
    if (input.recordSize != port.recordSize || ((input.flags ^ port.flags) & NodeFlags::TracksSharing))
      call.trap("'" + target->entry.name + "' takes another kind of record");
  }

  size_t addAllocation(const Call &call, uint32_t threads) {
    const uint64_t output = call.bits(0);
    const uint32_t count = call.u32(1);
    const NodePort &port = portOf(output);
    const uint32_t budget = port.sharesMaxRecordsWith.value_or(output >> 32);
    if ((recordsSpent[budget] += count) > node.outputs[budget].maxRecords)
      call.trap("the group outputs more than [MaxRecords] allows");
    else if (count != 0)
      checkTarget(call, port, targetOf(output));
    allocations.push_back({output, targetOf(output), machine.records.size(), machine.trapped() ? 0 : count,
                           threads, std::vector<bool>(threadCount)});
    machine.records.insert(machine.records.end(), allocations.back().count, Memory(port.recordSize));
    return allocations.size() - 1;
  }

  /// The group's records are made by the first thread to ask. Empty ones need no completing.
  size_t allocate(const Call &call, bool needsCompleting) {
    if (call.bits(2))
      return addAllocation(call, needsCompleting);
    const uint32_t turn = groupCallsMade[threadOf(call)]++;
    if (turn == groupAllocations.size())
      groupAllocations.push_back(addAllocation(call, needsCompleting ? threadCount : 0));
    const Allocation &shared = allocations[groupAllocations[turn]];
    if (shared.output != call.bits(0) || shared.count != call.u32(1))
      call.trap("the threads of a group ask for different records");
    return groupAllocations[turn];
  }

  /// Null after a trap.
  Allocation *recordsOf(const Call &call) {
    const uint64_t index = call.bits(0) - 1;
    if (index < allocations.size() && !allocations[index].isCompletedBy[threadOf(call)])
      return &allocations[index];
    call.trap("the handle names no records, or completed ones");
    return nullptr;
  }

  void pointAtRecord(Call &call) {
    const Allocation *records = recordsOf(call);
    // Compilers may take the pointer ahead of the test that guards its use.
    if (!records || !call.arguments[1].isDefined() || call.u32(1) >= records->count)
      return;
    const size_t index = records->first + call.u32(1);
    if (machine.records[index].bytes.size() != machine.sizeOf(call.inst.type->element))
      call.trap("the record's type has another size than the metadata says");
    call.results[0] = {(Machine::FirstRecordNumber + index) << 32};
  }

  void annotate(Call &call, const NodePort &port) {
    if (call.u32(2) != port.recordSize ||
        ((call.u32(1) ^ port.flags) & (NodeFlags::Input | NodeFlags::Output | NodeFlags::Empty)))
      call.trap("the annotation disagrees with the metadata");
    call.results[0] = call.arguments[0];
  }

  bool operate(Call &call) {
    switch (call.op) {
    case Op::CreateNodeInputRecordHandle: call.results[0] = {1}; break;
    case Op::CreateNodeOutputHandle: call.results[0] = {call.bits(0) << 32}; break;
    case Op::IndexNodeHandle: call.results[0] = {call.bits(0) | call.u32(1)}; break;
    case Op::AnnotateNodeHandle: annotate(call, portOf(call.bits(0))); break;
    case Op::AnnotateNodeRecordHandle:
      if (const Allocation *records = recordsOf(call))
        annotate(call, records == &allocations.front() ? node.inputs[0] : portOf(records->output));
      break;
    case Op::NodeOutputIsValid: call.results[0] = {targetOf(call.bits(0)) != nullptr}; break;
    case Op::AllocateNodeOutputRecords: call.results[0] = {allocate(call, true) + 1}; break;
    case Op::IncrementOutputCount: allocate(call, false); break;
    case Op::GetNodeRecordPtr: pointAtRecord(call); break;
    case Op::OutputComplete:
      if (Allocation *records = call.bits(0) ? recordsOf(call) : nullptr) {
        records->isCompletedBy[threadOf(call)] = true;
        --records->pendingThreads;
      }
      break;
    case Op::GetInputRecordCount: call.results[0] = {allocations.front().count}; break;
    case Op::FinishedCrossGroupSharing: call.results[0] = {isLast}; break;
    case Op::GetRemainingRecursionLevels: call.results[0] = {recursionLeft}; break;
    default: return false;
    }
    return true;
  }

  Graph &graph;
  Machine &machine;
  const dxil::NodeInfo &node;
  const uint32_t recursionLeft;
  const bool isLast;
  const uint32_t threadCount;
  std::deque<Allocation> allocations;
  std::vector<size_t> groupAllocations;
  std::vector<uint32_t> groupCallsMade; ///< By thread.
  std::vector<uint64_t> recordsSpent;   ///< By output.
};

Extent gridOf(Machine &machine) {
  const dxil::NodeInfo &node = machine.entry.node;
  if (node.launch != NodeLaunch::Broadcasting)
    return {1, 1, 1};
  if (node.dispatchGrid[0])
    return node.dispatchGrid;
  const NodePort &input = node.inputs[0];
  const dxil::Module &module = *machine.program.module;
  const dxil::Type *type = input.gridType == dxil::ComponentType::U16 ? module.i16 : module.i32;
  Extent grid{1, 1, 1};
  for (uint32_t axis = 0; axis < input.gridComponents; ++axis) {
    const Cell size = machine.records.front().load(input.gridOffset + axis * type->bits / 8, type);
    if (!size.isDefined() || size.bits > node.maxDispatchGrid[axis])
      machine.trap("a record's dispatch grid is undefined, or exceeds [NodeMaxDispatchGrid]");
    grid[axis] = machine.trapped() ? 0 : uint32_t(size.bits);
  }
  return grid;
}

Machine *Graph::find(llvm::StringRef name, uint32_t index) const {
  for (Machine &node : nodes)
    if (node.entry.node.id.name == name && node.entry.node.id.index == index)
      return &node;
  return nullptr;
}

void Graph::send(const Work &work) {
  queue.push_back(work);
  for (Machine &node : nodes)
    if (const dxil::NodeId &shared = node.entry.node.sharesInputOf;
        find(shared.name, shared.index) == work.node)
      queue.push_back({&node, work.record, node.entry.node.maxRecursionDepth});
}

void Graph::enqueue(const GraphInput &input) {
  const auto node =
      llvm::find_if(nodes, [&](const Machine &machine) { return machine.entry.name == input.entry; });
  if (node == nodes.end() || !node->entry.node.isProgramEntry)
    return nodes[0].trap("'" + input.entry + "' is no node with [NodeIsProgramEntry]");
  const dxil::NodeInfo &info = node->entry.node;
  const size_t size = info.inputs.empty() ? 0 : info.inputs[0].recordSize;
  if (size ? input.records.size() % size != 0 : !input.records.empty())
    return node->trap("the records of '" + input.entry + "' have " + llvm::Twine(size) + " bytes each");
  for (size_t index = 0; index < (size ? input.records.size() / size : 1); ++index) {
    Memory record(size);
    std::copy_n(input.records.begin() + index * size, size, record.bytes.begin());
    llvm::fill(record.undefined, 0);
    send({&*node, record, info.maxRecursionDepth});
  }
}

/// A coalescing node takes as many of the waiting records as it can.
void Graph::launchNext() {
  Machine &machine = *queue.front().node;
  const dxil::NodeInfo &node = machine.entry.node;
  const uint32_t recursionLeft = queue.front().recursionLeft;
  const uint32_t most = node.inputs.empty() ? 1 : std::max(node.inputs[0].maxRecords, 1U);
  machine.records.clear();
  for (auto work = queue.begin(); work != queue.end() && machine.records.size() < most;) {
    if (work->node == &machine && work->recursionLeft == recursionLeft) {
      machine.records.push_back(std::move(work->record));
      work = queue.erase(work);
    } else {
      ++work;
    }
  }
  const uint32_t inputCount = machine.records.size();
  const Extent grid = gridOf(machine);
  uint32_t groupsLeft = grid[0] * grid[1] * grid[2];
  forEachIndex(
      grid, [&](Extent id) { Group(*this, machine, inputCount, recursionLeft, --groupsLeft == 0).run(id); });
}

void Graph::run() {
  for (const Machine &node : nodes)
    if (node.entry.kind != dxil::ShaderKind::Node)
      return nodes[0].trap("'" + node.entry.name + "' is no node");
  for (const GraphInput &input : nodes[0].job.graphInputs)
    enqueue(input);
  for (uint32_t launches = 0; !queue.empty() && !nodes[0].trapped(); ++launches)
    launches == MaxLaunches ? nodes[0].trap("the graph does not end") : launchNext();
}

} // namespace

void dispatchGraph(std::deque<Machine> &nodes) { Graph(nodes).run(); }

} // namespace hlslc::runtime::interpreter
