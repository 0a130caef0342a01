// Graphs that run. SPIR-V is compiled and validated alone.
//! only dxil spirv

RWStructuredBuffer<uint> Out : register(u0);      //! u0 uint 0*12

struct Item { uint slot, value; };

[Shader("node")] [NodeLaunch("thread")]
void add(ThreadNodeInputRecord<Item> item) { InterlockedAdd(Out[item.Get().slot], item.Get().value); }
//! nodes add

//! case a fixed grid broadcasts one record to every group
//! nodes spread //! enqueue spread uint 0 100  6 1000
[Shader("node")] [NodeIsProgramEntry] [NodeDispatchGrid(3, 1, 1)] [NumThreads(2, 1, 1)]
void spread(DispatchNodeInputRecord<Item> item, [MaxRecords(2)] NodeOutput<Item> add,
            uint thread : SV_DispatchThreadID, uint group : SV_GroupID) {
  ThreadNodeOutputRecords<Item> records = add.GetThreadNodeOutputRecords(1);
  records.Get().slot = item.Get().slot + thread;
  records.Get().value = item.Get().value + group;
  records.OutputComplete();
}
//! expect u0 uint 100 100 101 101 102 102  1000 1000 1001 1001 1002 1002

//! case a record gives the grid, from within a nested struct
//! nodes spread //! enqueue spread uint 7 9 2 3  1 9 1 0
struct Size { uint unused; uint2 groups : SV_DispatchGrid; };
struct Launch { uint value; Size size; };
[Shader("node")] [NodeIsProgramEntry] [NodeMaxDispatchGrid(4, 4, 1)] [NumThreads(1, 1, 1)]
void spread(DispatchNodeInputRecord<Launch> launch, uint2 group : SV_GroupID) {
  Out[group.y * 4 + group.x] += launch.Get().value;
}
//! expect u0 uint 7 7 0 0  7 7 0 0  7 7 0 0

//! case a grid of 16-bit sizes
//! flags -enable-16bit-types
//! nodes spread //! enqueue spread uint16 5 3 1 2
struct Launch { uint16_t value; uint16_t groups[3] : SV_DispatchGrid; };
[Shader("node")] [NodeIsProgramEntry] [NodeMaxDispatchGrid(4, 1, 2)] [NumThreads(1, 1, 1)]
void spread(DispatchNodeInputRecord<Launch> launch, uint3 group : SV_GroupID) {
  Out[group.z * 4 + group.x] = launch.Get().value;
}
//! expect u0 uint 5 5 5 0  5 5 5 0

//! case a coalescing node takes as many records as it may
//! nodes gather //! enqueue gather uint 0 1  0 2  0 3  1 10  1 20
groupshared uint sum;
[Shader("node")] [NodeLaunch("coalescing")] [NodeIsProgramEntry] [NumThreads(12, 1, 1)]
void gather([MaxRecords(3)] GroupNodeInputRecords<Item> items, [MaxRecords(2)] NodeOutput<Item> add,
            uint thread : SV_GroupIndex) {
  if (thread == 0)
    sum = 0;
  Barrier(GROUP_SHARED_MEMORY, GROUP_SCOPE | GROUP_SYNC);
  if (11 - thread < items.Count())
    InterlockedAdd(sum, items[11 - thread].value);
  Barrier(GROUP_SHARED_MEMORY, GROUP_SCOPE | GROUP_SYNC);
  GroupNodeOutputRecords<Item> records = add.GetGroupNodeOutputRecords(2);
  if (thread < 2) {
    records[thread].slot = items.Get().slot * 2 + thread;
    records.Get(thread).value = thread == 0 ? sum : items.Count();
  }
  records.OutputComplete();
}
//! expect u0 uint 6 3 30 2

//! case threads bin their records into an array of nodes with a gap
//! nodes bin even odd //! enqueue bin
[Shader("node")] [NodeIsProgramEntry] [NodeDispatchGrid(1, 1, 1)] [NumThreads(9, 1, 1)]
void bin([NodeID("bins", 1)] [NodeArraySize(3)] [AllowSparseNodes] [MaxRecords(9)] NodeOutputArray<Item> bins,
         uint thread : SV_GroupIndex) {
  bool exists = bins[thread % 3].IsValid();
  ThreadNodeOutputRecords<Item> records = bins[thread % 3].GetThreadNodeOutputRecords(exists ? 1 : 0);
  if (exists) {
    Item item = {thread, thread + 1};
    records[0] = item;
  }
  records.OutputComplete();
}
[Shader("node")] [NodeLaunch("thread")] [NodeID("bins", 1)]
void even(ThreadNodeInputRecord<Item> item) { Out[item.Get().slot] = item.Get().value; }
[Shader("node")] [NodeLaunch("thread")] [NodeID("bins", 3)]
void odd(RWThreadNodeInputRecord<Item> item) {
  item.Get().value *= 100;
  Out[item.Get().slot] = item.Get().value;
}
//! expect u0 uint 1 0 300  4 0 600  7 0 900

//! case a node recurses until no level is left
//! nodes halve //! enqueue halve uint 0 64
[Shader("node")] [NodeLaunch("thread")] [NodeIsProgramEntry] [NodeMaxRecursionDepth(3)]
void halve(ThreadNodeInputRecord<Item> item, [MaxRecords(2)] NodeOutput<Item> halve) {
  InterlockedAdd(Out[GetRemainingRecursionLevels()], item.Get().value + 1);
  uint count = halve.IsValid() ? 2 : 0;
  ThreadNodeOutputRecords<Item> halves = halve.GetThreadNodeOutputRecords(count);
  for (uint i = 0; i < count; ++i) {
    halves[i] = item.Get();
    halves[i].value = item.Get().value / 2;
  }
  halves.OutputComplete();
}
//! expect u0 uint 72 68 66 65 0

//! case empty records are counted for the group or for each thread
//! nodes start count once //! enqueue start
[Shader("node")] [NodeIsProgramEntry] [NodeDispatchGrid(1, 1, 1)] [NumThreads(10, 1, 1)]
void start([MaxRecords(60)] EmptyNodeOutput count,
           [MaxRecordsSharedWith(count)] [NodeID("once")] [NodeArraySize(1)] EmptyNodeOutputArray others,
           uint thread : SV_GroupIndex) {
  count.ThreadIncrementOutputCount(thread);
  others[0].GroupIncrementOutputCount(3);
}
[Shader("node")] [NodeLaunch("coalescing")] [NumThreads(1, 1, 1)]
void count([MaxRecords(20)] EmptyNodeInput records) {
  Out[0] += records.Count();
  Out[1] += 1;
}
[Shader("node")] [NodeLaunch("thread")] void once() { Out[2] += 1; }
//! expect u0 uint 45 3 3

//! case two nodes share an input
//! nodes start twice //! enqueue start
[Shader("node")] [NodeLaunch("thread")] [NodeIsProgramEntry]
void start([MaxRecords(1)] NodeOutput<Item> add) {
  ThreadNodeOutputRecords<Item> records = add.GetThreadNodeOutputRecords(1);
  records.Get().slot = 1;
  records.Get().value = 4;
  records.OutputComplete();
}
[Shader("node")] [NodeShareInputOf("add")] [NodeDispatchGrid(2, 1, 1)] [NumThreads(1, 1, 1)]
void twice(DispatchNodeInputRecord<Item> item) { Out[item.Get().slot + 1] += item.Get().value; }
//! expect u0 uint 0 4 8

//! case the last group to finish sees what the others wrote
//! nodes start share //! enqueue start
struct [NodeTrackRWInputSharing] Parts { uint parts[4]; };
[Shader("node")] [NodeLaunch("thread")] [NodeIsProgramEntry]
void start([MaxRecords(1)] NodeOutput<Parts> share) {
  ThreadNodeOutputRecords<Parts> records = share.GetThreadNodeOutputRecords(1);
  records.Get() = (Parts)1;
  records.OutputComplete();
}
[Shader("node")] [NodeDispatchGrid(4, 1, 1)] [NumThreads(1, 1, 1)]
void share(globallycoherent RWDispatchNodeInputRecord<Parts> input, uint group : SV_GroupID) {
  input.Get().parts[group] += 10 * group;
  Barrier(NODE_INPUT_MEMORY, DEVICE_SCOPE | GROUP_SYNC);
  if (input.FinishedCrossGroupSharing())
    Out[0] += input.Get().parts[0] + input.Get().parts[1] + input.Get().parts[2] + input.Get().parts[3];
}
//! contains dxil @dx.op.barrierByMemoryType(i32 244, i32 4, i32 5)
//! expect u0 uint 64

//! case waves meet through their records
//! nodes reverse sum //! enqueue reverse uint 0 1 2 3 4 5 6 7 8 9 10 11
struct Row { uint values[12]; };
[Shader("node")] [NodeLaunch("coalescing")] [NodeIsProgramEntry] [NumThreads(12, 1, 1)]
void reverse([MaxRecords(1)] RWGroupNodeInputRecords<Row> input, [MaxRecords(1)] NodeOutput<Row> sum,
             uint thread : SV_GroupIndex) {
  input[0].values[thread] *= 2;
  Barrier(input, GROUP_SCOPE | GROUP_SYNC);
  GroupNodeOutputRecords<Row> output = sum.GetGroupNodeOutputRecords(1);
  output.Get().values[thread] = input[0].values[11 - thread];
  Barrier(output, GROUP_SCOPE | GROUP_SYNC);
  Out[thread] = output.Get().values[(thread + 6) % 12];
  output.OutputComplete();
}
[Shader("node")] [NodeLaunch("thread")]
void sum(ThreadNodeInputRecord<Row> row) { Out[0] += 100 * row.Get().values[0]; }
//! expect u0 uint 2210 8 6 4 2 0 22 20 18 16 14 12
