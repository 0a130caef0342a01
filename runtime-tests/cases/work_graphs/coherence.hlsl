// Groups that meet through a coherent input record.
//! only dxil spirv

RWStructuredBuffer<uint> Out : register(u0);      //! u0 uint 0

struct Post { uint ready, value; };
//! nodes meet //! enqueue meet uint 0 0
#define NODE [Shader("node")] [NodeIsProgramEntry] [NodeDispatchGrid(2, 1, 1)] [NumThreads(1, 1, 1)]

void order(globallycoherent RWDispatchNodeInputRecord<Post> post);

NODE void meet(globallycoherent RWDispatchNodeInputRecord<Post> post, uint group : SV_GroupID) {
  if (group == 0) {
    post.Get().value = 7;
    order(post);
    post.Get().ready = 1;
  } else {
    while (!post.Get().ready) {}
    order(post);
    Out[0] = post.Get().value;                    //! expect u0 uint 7
  }
}

//! case a barrier with no scope keeps the order, and the flag is read on each turn
void order(globallycoherent RWDispatchNodeInputRecord<Post> post) { Barrier(NODE_INPUT_MEMORY, 0); }
//! contains dxil @dx.op.barrierByMemoryType(i32 244, i32 4, i32 2)
//! contains spirv OpMemoryBarrier //! contains spirv Volatile

//! case the same, for a barrier on the object
void order(globallycoherent RWDispatchNodeInputRecord<Post> post) { Barrier(post, 0); }
//! contains dxil @dx.op.barrierByMemoryType(i32 244, i32 4, i32 2)

//! case under Vulkan's memory model //! except dxil //! flags -fspv-use-vulkan-memory-model
void order(globallycoherent RWDispatchNodeInputRecord<Post> post) { Barrier(post, DEVICE_SCOPE); }
//! contains spirv %uint_7 Volatile
