// Nodes whose calls would otherwise stay, and nodes from several libraries.
//! only dxil spirv

RWStructuredBuffer<uint> Out : register(u0);      //! u0 uint 0*2

struct Item { uint slot, value; };
//! nodes first add //! enqueue first uint 0 3  1 4
#define THREAD [Shader("node")] [NodeLaunch("thread")]

//! case functions that take node objects are inlined even so
[noinline] uint square(uint x) { return x * x; }
[noinline] void send(NodeOutput<Item> to, Item item) {
  ThreadNodeOutputRecords<Item> records = to.GetThreadNodeOutputRecords(1);
  records.Get() = item;
  records.Get().value = square(item.value);
  records.OutputComplete();
}
[NodeIsProgramEntry] THREAD void first(ThreadNodeInputRecord<Item> item, [MaxRecords(1)] NodeOutput<Item> add) { send(add, item.Get()); }
THREAD void add(ThreadNodeInputRecord<Item> item) { Out[item.Get().slot] = item.Get().value; }
//! expect u0 uint 9 16

//! case a debug build //! flags -Od -Zi -Qembed_debug
void raise(inout Item item) { item.value += 10; }
uint valueOf(Item item) { return item.value; }
[NodeIsProgramEntry] THREAD void first(ThreadNodeInputRecord<Item> item, [MaxRecords(1)] NodeOutput<Item> add) {
  NodeOutput<Item> to = add;
  ThreadNodeOutputRecords<Item> records = to.GetThreadNodeOutputRecords(1);
  Item unused = item.Get();
  records.Get() = item.Get();
  raise(records.Get());
  records.OutputComplete();
}
THREAD void add(ThreadNodeInputRecord<Item> item) { Out[item.Get().slot] = valueOf(item.Get()); }
//! expect u0 uint 13 14

//! case a debug build for RenderDoc //! except dxil //! flags -Od -fspv-debug=vulkan-with-source
struct Sender { NodeOutput<Item> to; uint value; };
[NodeIsProgramEntry] THREAD void first(ThreadNodeInputRecord<Item> item, [MaxRecords(1)] NodeOutput<Item> add) {
  Sender sender;
  sender.to = add;
  sender.value = item.Get().value;
  ThreadNodeOutputRecords<Item> records = sender.to.GetThreadNodeOutputRecords(1);
  records.Get().slot = item.Get().slot;
  records.Get().value = sender.value;
  records.OutputComplete();
}
THREAD void add(ThreadNodeInputRecord<Item> item) { Out[item.Get().slot] = item.Get().value; }
//! expect u0 uint 3 4

//! case each node in a library of its own //! libraries 2 lib_6_8 //! flags -T lib_6_8
Item doubled(Item item);
#if LIBRARY == 0
[NodeIsProgramEntry] THREAD void first(ThreadNodeInputRecord<Item> item, [MaxRecords(1)] NodeOutput<Item> add) {
  ThreadNodeOutputRecords<Item> records = add.GetThreadNodeOutputRecords(1);
  records.Get() = doubled(item.Get());
  records.OutputComplete();
}
#else
export Item doubled(Item item) { item.value *= 2; return item; }
THREAD void add(ThreadNodeInputRecord<Item> item) { Out[item.Get().slot] = item.Get().value; }
#endif
//! expect u0 uint 6 8
