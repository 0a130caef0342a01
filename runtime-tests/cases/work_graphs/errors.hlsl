//! only dxil spirv
//! flags -T lib_6_8

struct Item { uint value; };

//! case an unknown launch
[Shader("node")] [NodeLaunch("Thread")] void main() {} //! error does not know 'Thread'

//! case a broadcasting node needs a grid
[Shader("node")] [NumThreads(1, 1, 1)] void main() {} //! error give it [NodeDispatchGrid

//! case both grids
[Shader("node")] [NodeDispatchGrid(1, 1, 1)] [NumThreads(1, 1, 1)] [NodeMaxDispatchGrid(1, 1, 1)] void main() {} //! error keep one of the two

//! case a dynamic grid needs its semantic
[Shader("node")] [NodeMaxDispatchGrid(1, 1, 1)] [NumThreads(1, 1, 1)] void main(DispatchNodeInputRecord<Item> i) {} //! error needs the semantic SV_DispatchGrid

//! case a grid's side
[Shader("node")] [NodeDispatchGrid(65536, 1, 1)] [NumThreads(1, 1, 1)] void main() {} //! error from 1 to 65535

//! case a grid's volume
[Shader("node")] [NodeDispatchGrid(4096, 4096, 1)] [NumThreads(1, 1, 1)] void main() {} //! error at most 16777215 groups

//! case a grid on another launch
[Shader("node")] [NodeLaunch("thread")] [NodeDispatchGrid(1, 1, 1)] void main() {} //! error a thread node has no dispatch grid

//! case a group needs a size
[Shader("node")] [NodeLaunch("coalescing")] void main() {} //! error put [numthreads

//! case a thread launch has one thread
[Shader("node")] [NodeLaunch("thread")] [NumThreads(2, 1, 1)] void main() {} //! error one thread for each record

//! case the depth of recursion
[Shader("node")] [NodeLaunch("thread")] [NodeMaxRecursionDepth(33)] void main() {} //! error from 0 to 32

//! case an input of another launch
[Shader("node")] [NodeLaunch("thread")] void main(DispatchNodeInputRecord<Item> i) {} //! error is the input of a broadcasting node

//! case two inputs
[Shader("node")] [NodeLaunch("thread")] void main(ThreadNodeInputRecord<Item> a, ThreadNodeInputRecord<Item> b) {} //! error already has 'a'

//! case records as a parameter
[Shader("node")] [NodeLaunch("thread")] void main(ThreadNodeOutputRecords<Item> r) {} //! error allocates its output records itself

//! case a count on an input that has one record
[Shader("node")] [NodeDispatchGrid(1, 1, 1)] [NumThreads(1, 1, 1)] void main([MaxRecords(2)] DispatchNodeInputRecord<Item> i) {} //! error the input of a coalescing node

//! case a size on one output
[Shader("node")] [NodeLaunch("thread")] void main([NodeArraySize(2)] NodeOutput<Item> o) {} //! error is for arrays of outputs

//! case a size on an unbounded array
[Shader("node")] [NodeLaunch("thread")] void main([NodeArraySize(2)] [UnboundedSparseNodes] NodeOutputArray<Item> o) {} //! error has no size

//! case sharing records with nothing
[Shader("node")] [NodeLaunch("thread")] void main([MaxRecordsSharedWith(o)] NodeOutput<Item> o) {} //! error 'o' is no other output

//! case a thread identifier that the launch lacks
[Shader("node")] [NodeLaunch("coalescing")] [NumThreads(4, 1, 1)] void main(uint id : SV_DispatchThreadID) {} //! error is in no dispatch grid

//! case a record that is no struct
void take(NodeOutput<float> o) {} //! error a node's record is a struct

//! case a record with nothing in it
struct None {};
void take(NodeOutput<None> o) {} //! error holds nothing

//! case a record with a resource
struct Bound { Texture2D t; };
void take(NodeOutput<Bound> o) {} //! error is not plain data

//! case two grids in a record
struct Two { uint a : SV_DispatchGrid; uint b : SV_DispatchGrid; };
void take(NodeOutput<Two> o) {} //! error more than one SV_DispatchGrid

//! case a grid of floats
struct Grid { float3 size : SV_DispatchGrid; };
void take(NodeOutput<Grid> o) {} //! error one to three whole

//! case writing a read-only input
[Shader("node")] [NodeLaunch("thread")] void main(ThreadNodeInputRecord<Item> i) { i.Get().value = 1; } //! error is read-only

//! case writing the grid
struct Grid { uint size : SV_DispatchGrid; };
[Shader("node")] [NodeDispatchGrid(1, 1, 1)] [NumThreads(1, 1, 1)] void main(RWDispatchNodeInputRecord<Grid> i) { i.Get().size = 1; } //! error cannot be changed

//! case finishing an untracked record
[Shader("node")] [NodeDispatchGrid(1, 1, 1)] [NumThreads(1, 1, 1)] void main(RWDispatchNodeInputRecord<Item> i) { i.FinishedCrossGroupSharing(); } //! error must count the groups

//! case finishing twice
struct [NodeTrackRWInputSharing] Shared { uint n; };
[Shader("node")] [NodeDispatchGrid(1, 1, 1)] [NumThreads(1, 1, 1)] void main(RWDispatchNodeInputRecord<Shared> i) {
  i.FinishedCrossGroupSharing();
  i.FinishedCrossGroupSharing(); //! error was already called
}

//! case a tracked record that is read-only
struct [NodeTrackRWInputSharing] Shared { uint n; };
[Shader("node")] [NodeDispatchGrid(1, 1, 1)] [NumThreads(1, 1, 1)] void main(DispatchNodeInputRecord<Shared> i) {} //! error must be taken as a RWDispatchNodeInputRecord

//! case completed records
[Shader("node")] [NodeLaunch("thread")] void main([MaxRecords(1)] NodeOutput<Item> o) {
  ThreadNodeOutputRecords<Item> r = o.GetThreadNodeOutputRecords(1);
  r.OutputComplete();
  r.Get().value = 1; //! error holds no records here
}

//! case a copy of records that every path completes
[Shader("node")] [NodeLaunch("thread")] void main(ThreadNodeInputRecord<Item> i, [MaxRecords(1)] NodeOutput<Item> o) {
  ThreadNodeOutputRecords<Item> r = o.GetThreadNodeOutputRecords(1), copy = r;
  if (i.Get().value) { r.Get().value = 2; r.OutputComplete(); } else { r.OutputComplete(); }
  copy.Get().value = 1; //! error these records are gone
}

//! case a thread has no group to wait for
[Shader("node")] [NodeLaunch("thread")] void main() { GroupMemoryBarrierWithGroupSync(); } //! error has no group to wait for

//! case a thread has no groupshared memory
groupshared uint shared_;
[Shader("node")] [NodeLaunch("thread")] void main(ThreadNodeInputRecord<Item> i) { InterlockedAdd(shared_, i.Get().value); } //! error has no group to share memory with

//! case a scope that is wider than the records
[Shader("node")] [NodeLaunch("coalescing")] [NumThreads(4, 1, 1)] void main(RWGroupNodeInputRecords<Item> i) { Barrier(i, DEVICE_SCOPE); } //! error this scope is wider

//! case node memory in another stage
[Shader("compute")] [NumThreads(1, 1, 1)] void main() { Barrier(NODE_INPUT_MEMORY, GROUP_SCOPE); } //! error only a node of a work graph

//! case recursion levels in another stage
RWBuffer<uint> Out;
[Shader("compute")] [NumThreads(1, 1, 1)] void main() { Out[0] = GetRemainingRecursionLevels(); } //! error not available in compute shaders

//! case an output of another stage
[Shader("compute")] [NumThreads(1, 1, 1)] void main(NodeOutput<Item> o) {} //! error is for a node

//! case an exported function that takes an output
export void take(NodeOutput<Item> o) {} //! error cannot take or return a node's object

//! case a node outside a library
//! flags -T cs_6_8
[Shader("node")] [NodeDispatchGrid(1, 1, 1)] [NumThreads(1, 1, 1)] void main() {} //! error needs a library profile

//! case a node before shader model 6.8
//! except spirv //! flags -T lib_6_7
[Shader("node")] [NodeLaunch("thread")] void main() {} //! error needs shader model 6.8

//! case Vulkan has no atomics on records
//! except dxil
[Shader("node")] [NodeDispatchGrid(1, 1, 1)] [NumThreads(1, 1, 1)] void main(RWDispatchNodeInputRecord<Item> i) { InterlockedAdd(i.Get().value, 1); } //! error no atomic operations on a node's records

//! case Vulkan cannot choose an output
//! except dxil
[Shader("node")] [NodeLaunch("thread")] void main(ThreadNodeInputRecord<Item> i, EmptyNodeOutput a, EmptyNodeOutput b) {
  if (i.Get().value) a = b;
  a.ThreadIncrementOutputCount(1); //! error cannot choose between node objects
}

//! case records that are never sent
[Shader("node")] [NodeLaunch("thread")] void main([MaxRecords(1)] NodeOutput<Item> o) { o.GetThreadNodeOutputRecords(1).Get().value = 1; } //! warning nothing calls OutputComplete

//! case more records than Direct3D allows
[Shader("node")] [NodeLaunch("thread")] void main([MaxRecords(9)] NodeOutput<Item> o) {} //! warning may output 9 records of 36 bytes

//! case a long vector in a record
//! flags -T lib_6_9
struct Long { vector<float, 5> values; };
[Shader("node")] [NodeLaunch("thread")] void main(NodeOutput<Long> o) {} //! error vector

//! case writing through const records
void fill(const ThreadNodeOutputRecords<Item> records, Item item) { records.Get() = item; } //! error is read-only
