// The bytes of records, and the objects that hold them.
//! only dxil spirv

RWStructuredBuffer<float> Out : register(u0);     //! u0 float 0*12
struct Item { uint slot; float value; };

//! case a record is laid out as in a structured buffer
//! nodes read
//! enqueue read uint 1 float 1 2 3  10 11 12 13 14 15  20 21 22 23 24 25 double 0.5 float 30 31 32 33 34 35 36 37
//! enqueue read uint 0 float 0*15 double 0 float 0*8
struct Base { bool isSet; };
struct Pair { float2 halves[2]; };
struct Mixed : Base { float3 position; float2x3 columns; row_major float2x3 rows; double wide; Pair pairs[2]; };
[Shader("node")] [NodeIsProgramEntry] [NodeDispatchGrid(1, 1, 1)] [NumThreads(2, 1, 1)]
void read(DispatchNodeInputRecord<Mixed> input, uint i : SV_GroupIndex) {
  if (!input.Get().isSet)
    return;
  Out[i] = input.Get().position[i + 1];
  Out[2 + i] = input.Get().columns[i].z;
  Out[4 + i] = input.Get().rows[i].y;
  Out[6 + i] = input.Get().pairs[i].halves[1 - i].y;
  Out[8 + i] = mul(input.Get().columns, input.Get().position)[i];
  Out[10] = input.Get().wide;
}
//! expect u0 float 2 3  14 15  21 24  33 35  76 82  0.5

//! case whole records pass through functions and nodes
//! nodes relay last //! enqueue relay int 1 2 3 4 uint 0 0x35
struct Wide { int2x2 square; bool flag; uint low : 4; uint high : 4; };
void change(inout Wide record) {
  record.square = transpose(record.square);
  record.flag = !record.flag;
  record.high += record.low;
}
void send(NodeOutput<Wide> output, Wide record) {
  ThreadNodeOutputRecords<Wide> records = output.GetThreadNodeOutputRecords(1);
  records.Get() = record;
  change(records.Get());
  records.OutputComplete();
}
[Shader("node")] [NodeLaunch("thread")] [NodeIsProgramEntry]
void relay(ThreadNodeInputRecord<Wide> input, [MaxRecords(1)] NodeOutput<Wide> last) { send(last, input.Get()); }
[Shader("node")] [NodeLaunch("thread")]
void last(ThreadNodeInputRecord<Wide> input) {
  Wide record = input.Get();
  Out[0] = record.square._12;
  Out[1] = record.flag;
  Out[2] = record.high;
}
//! expect u0 float 2 1 8

//! case atomics on records
//! except spirv
//! nodes count //! enqueue count uint 5 0
struct Counters { uint total; int least; };
[Shader("node")] [NodeIsProgramEntry] [NodeDispatchGrid(1, 1, 1)] [NumThreads(12, 1, 1)]
void count(RWDispatchNodeInputRecord<Counters> input, uint thread : SV_GroupIndex) {
  InterlockedAdd(input.Get().total, thread);
  InterlockedMin(input.Get().least, 3 - int(thread));
  Barrier(input, GROUP_SCOPE | GROUP_SYNC);
  if (thread == 0) {
    Out[0] = input.Get().total;
    Out[1] = input.Get().least;
  }
}
//! expect u0 float 71 -8

//! case an object that holds no records completes nothing
//! except spirv
//! nodes choose put //! enqueue choose uint 0 float 1 uint 1 float 2 uint 2 float 3
[Shader("node")] [NodeLaunch("thread")] [NodeIsProgramEntry]
void choose(ThreadNodeInputRecord<Item> item, [MaxRecords(1)] NodeOutput<Item> put) {
  ThreadNodeOutputRecords<Item> records;
  if (item.Get().slot != 1) {
    records = put.GetThreadNodeOutputRecords(1);
    records.Get() = item.Get();
  }
  if (item.Get().slot == 2)
    records.OutputComplete();
  records.OutputComplete();
  records.OutputComplete();
}
[Shader("node")] [NodeLaunch("thread")]
void put(ThreadNodeInputRecord<Item> item) { Out[item.Get().slot] += item.Get().value; }
//! expect u0 float 1 0 3

//! case an output is chosen while the shader runs
//! except spirv
//! nodes choose plus minus //! enqueue choose uint 0 float 4 uint 1 float 6
struct Outputs { NodeOutput<Item> chosen; };
[Shader("node")] [NodeLaunch("thread")] [NodeIsProgramEntry]
void choose(ThreadNodeInputRecord<Item> item, [MaxRecords(1)] NodeOutput<Item> plus,
            [MaxRecordsSharedWith(plus)] NodeOutput<Item> minus) {
  Outputs outputs;
  outputs.chosen = plus;
  if (item.Get().slot == 1)
    outputs.chosen = minus;
  ThreadNodeOutputRecords<Item> records = outputs.chosen.GetThreadNodeOutputRecords(1);
  records.Get() = item.Get();
  records.OutputComplete();
}
[Shader("node")] [NodeLaunch("thread")] void plus(ThreadNodeInputRecord<Item> item) { Out[0] = item.Get().value; }
[Shader("node")] [NodeLaunch("thread")] void minus(ThreadNodeInputRecord<Item> item) { Out[1] = -item.Get().value; }
//! expect u0 float 4 -6

//! case several ports carry one grid
//! nodes start plain nested //! enqueue start
struct Grid { uint groups : SV_DispatchGrid; };
struct Job { float amount; Grid grid; };
[Shader("node")] [NodeLaunch("thread")] [NodeIsProgramEntry]
void start([MaxRecords(1)] NodeOutput<Grid> plain, [MaxRecords(1)] NodeOutput<Job> nested) {
  ThreadNodeOutputRecords<Grid> grid = plain.GetThreadNodeOutputRecords(1);
  ThreadNodeOutputRecords<Job> job = nested.GetThreadNodeOutputRecords(1);
  grid.Get().groups = 2;
  job.Get().amount = 10;
  job.Get().grid.groups = 3;
  grid.OutputComplete();
  job.OutputComplete();
}
[Shader("node")] [NodeMaxDispatchGrid(4, 1, 1)] [NumThreads(1, 1, 1)]
void plain(DispatchNodeInputRecord<Grid> grid, uint group : SV_GroupID) { Out[group] = grid.Get().groups; }
[Shader("node")] [NodeMaxDispatchGrid(4, 1, 1)] [NumThreads(1, 1, 1)]
void nested(DispatchNodeInputRecord<Job> job, uint group : SV_GroupID) { Out[4 + group] = job.Get().amount; }
//! expect u0 float 2 2 0 0  10 10 10 0
