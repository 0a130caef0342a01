// Records that are completed in one place or another. //! only dxil spirv
RWStructuredBuffer<uint> Out : register(u0);      //! u0 uint 0*2

struct Item { uint slot, value; };
#define THREAD [Shader("node")] [NodeLaunch("thread")]
#define FIRST [NodeIsProgramEntry] THREAD void first(ThreadNodeInputRecord<Item> item, [MaxRecords(1)] NodeOutput<Item> add)
THREAD void add(ThreadNodeInputRecord<Item> item) { InterlockedAdd(Out[item.Get().slot], item.Get().value); }
//! nodes first add //! enqueue first uint 0 3  1 4

//! case in one of two ifs
FIRST {
  ThreadNodeOutputRecords<Item> records = add.GetThreadNodeOutputRecords(1);
  records.Get() = item.Get();
  if (item.Get().slot == 0)
    records.OutputComplete();
  if (item.Get().value == 4) {
    records.Get().value = 40;
    records.OutputComplete();
  }
}
//! expect u0 uint 3 40

//! case in each turn of a loop, and after it
FIRST {
  ThreadNodeOutputRecords<Item> records = add.GetThreadNodeOutputRecords(1);
  records.Get() = item.Get();
  for (uint i = 0; i < item.Get().slot * 3; ++i)
    records.OutputComplete();
  records.OutputComplete();
}
//! expect u0 uint 3 4

//! case Vulkan needs them got before the branches //! except dxil
FIRST {
  ThreadNodeOutputRecords<Item> records;
  if (item.Get().slot)
    records = add.GetThreadNodeOutputRecords(1);
  records.OutputComplete();                       //! error cannot choose between node objects
}
