// What an export uses is checked against the stage of its caller, and the model of the link. //! only dxil
RWStructuredBuffer<uint> Out : register(u0);
#define COMPUTE [shader("compute")] [numthreads(1, 1, 1)] void main()
void fence();

//! case a reordercoherent resource before 6.9 //! libraries 1 lib_6_x //! flags -T cs_6_8
reordercoherent RWBuffer<uint> Kept;                //! error reordercoherent, which 'Kept' has, requires shader model 6.9
COMPUTE { Kept[0] = 1; }

//! case the same from a heap //! libraries 1 lib_6_x //! flags -T cs_6_8
COMPUTE {
  reordercoherent RWBuffer<uint> kept = ResourceDescriptorHeap[0];    //! error reordercoherent requires shader model 6.9
  kept[0] = 1;
}

//! case REORDER_SCOPE before 6.9 //! libraries 1 lib_6_x //! flags -T lib_6_8
[shader("raygeneration")] void generate() { Barrier(UAV_MEMORY, REORDER_SCOPE); }   //! error REORDER_SCOPE requires shader model 6.9

//! case REORDER_SCOPE in a compute shader //! libraries 2 lib_6_x //! flags -T cs_6_9
#if LIBRARY == 0
COMPUTE { fence(); }
#else
void fence() { Barrier(Out, REORDER_SCOPE); }       //! error 'main' is not a ray generation shader
#endif

//! case a node's memory in a compute shader //! libraries 2 lib_6_x //! flags -T cs_6_8
#if LIBRARY == 0
COMPUTE { fence(); }
#else
void fence() { Barrier(NODE_INPUT_MEMORY, GROUP_SCOPE); }   //! error 'main' is not a node
#endif

//! case a group's scope in a pixel shader //! libraries 2 lib_6_x //! flags -T ps_6_8
#if LIBRARY == 0
[shader("pixel")] void main() { fence(); }
#else
void fence() { Barrier(Out, GROUP_SCOPE); }         //! error 'main' is not run in thread groups
#endif

//! case all memory is what the stage has //! libraries 2 lib_6_x //! flags -T cs_6_8 //! u0 uint 0 0
#if LIBRARY == 0
COMPUTE { Out[0] = 3; fence(); Out[1] = Out[0]; }   //! expect u0 uint 3 3
#else
void fence() { Barrier(ALL_MEMORY, GROUP_SYNC | DEVICE_SCOPE); }
#endif
//! lacks dxil barrierByMemoryType

//! case a helper that discards //! libraries 2 lib_6_x
//! stage vs_6_0 vertex //! stage ps_6_0 pixel //! draw 3 //! rt0 r32f size 2x2 //! u0 uint 0*4
void keepRight(float x, inout float marked);
#if LIBRARY == 0
[shader("vertex")] float4 vertex(uint id : SV_VertexID) : SV_Position { return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1); }
[shader("pixel")] float pixel(float4 at : SV_Position) : SV_Target {
  const uint slot = uint(at.y) * 2 + uint(at.x);
  float marked = at.x;
  Out[slot] = 1;
  keepRight(at.x, marked);
  Out[slot] = 2;
  return ddx_fine(marked);
}
#else
void keepRight(float x, inout float marked) { clip(x - 1); marked *= 5; }
#endif
//! expect rt0 float 0 5 0 5 //! expect u0 uint 1 2 1 2

//! case the same helper in a compute shader //! libraries 2 lib_6_x
#if LIBRARY == 0
COMPUTE { fence(); }
#else
void fence() { discard; }                           //! error discard or clip is not available in compute shaders
#endif

//! case and in a library that a driver loads //! libraries 1 lib_6_x //! flags -T lib_6_6
void fence() { discard; }                           //! error not available in a function that is not inlined

//! case helpers end an any-hit shader, which keeps what they wrote //! libraries 3 lib_6_x //! flags -T lib_6_5 -export-shaders-only
//! raygen generate //! rays 4 //! miss missed //! hitgroup any judge //! u0 uint 0*16
//! scene t0 triangles 0 0 1  0 9 1  9 0 1
RaytracingAccelerationStructure Scene : register(t0);
struct Count { uint n; void addAndAccept(); };
struct [raypayload] Payload {
  uint before : read(caller, anyhit, miss) : write(caller, anyhit, miss);
  uint within : read(caller, anyhit, miss) : write(caller, anyhit, miss);
  Count count : read(caller, anyhit, miss) : write(caller, anyhit, miss);
  uint missed : read(caller, anyhit, miss) : write(caller, anyhit, miss);
};
void decide(inout Payload payload, uint ray);
void setAndIgnore(out uint field);
#if LIBRARY == 0
[shader("raygeneration")] void generate() {
  Payload payload = (Payload)0;
  RayDesc ray = {float3(1, 1, 0), 0.5, float3(0, 0, 1), 9};
  TraceRay(Scene, 0, 0xff, 0, 0, 0, ray, payload);
  const uint first = 4 * DispatchRaysIndex().x;
  Out[first] = payload.before, Out[first + 1] = payload.within, Out[first + 2] = payload.count.n, Out[first + 3] = payload.missed;
}
[shader("anyhit")] void judge(inout Payload payload, BuiltInTriangleIntersectionAttributes corners) {
  payload.before = 1;
  decide(payload, DispatchRaysIndex().x);
  payload.before = 1 + payload.within;
}
[shader("miss")] void missed(inout Payload payload) { payload.missed = 1; }
#elif LIBRARY == 1
void decide(inout Payload payload, uint ray) {
  payload.within = 3;
  if (ray == 0)
    IgnoreHit();
  if (ray == 1)
    setAndIgnore(payload.within);
  if (ray == 2)
    payload.count.addAndAccept();
  payload.within = 4;
}
#else
void setAndIgnore(out uint field) { field = 7; IgnoreHit(); }
void Count::addAndAccept() { n += 9; AcceptHitAndEndSearch(); }
#endif
//! expect u0 uint 1 3 0 1  1 7 0 1  1 3 9 0  5 4 0 0

//! case helpers launch and size a mesh //! libraries 2 lib_6_x
//! stage as_6_5 amplify //! stage ms_6_5 mesh //! stage ps_6_0 pixel //! rt0 r32f size 1x1
struct Task { float shade, unused; };
struct Vertex { float4 position : SV_Position; float shade : SHADE; };
groupshared Task task;
void launch();
void size();
void place(out Vertex vertex, uint id, float shade);
#if LIBRARY == 0
[shader("amplification")] [numthreads(1, 1, 1)] void amplify() { task.shade = 6; launch(); }
[shader("mesh")] [numthreads(3, 1, 1)] [outputtopology("triangle")]
void mesh(uint id : SV_GroupIndex, in payload Task given, out vertices Vertex corners[3], out indices uint3 triangles[1]) {
  size();
  place(corners[id], id, given.shade);
  triangles[0] = uint3(0, 1, 2);
}
[shader("pixel")] float pixel(Vertex vertex) : SV_Target { return vertex.shade; }   //! expect rt0 float ~1e-5 6
#else
void launch() { DispatchMesh(1, 1, 1, task); }
void size() { SetMeshOutputCounts(3, 1); }
void place(out Vertex vertex, uint id, float shade) {
  vertex.position = float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1);
  vertex.shade = shade;
}
#endif

//! case a node's helpers //! libraries 2 lib_6_x //! flags -T lib_6_8 -export-shaders-only
//! nodes first //! enqueue first uint 5 //! u0 uint 0 9
struct Item { uint value; };
uint levelsLeft();
#if LIBRARY == 0
struct Reader { ThreadNodeInputRecord<Item> input; uint read(); };
uint Reader::read() { return input.Get().value; }
[Shader("node")] [NodeLaunch("thread")] [NodeIsProgramEntry] void first(ThreadNodeInputRecord<Item> input) {
  Reader reader;
  reader.input = input;
  Out[0] = reader.read();
  fence();
  Out[1] = levelsLeft();
}
#else
uint levelsLeft() { return GetRemainingRecursionLevels(); }
void fence() { Barrier(NODE_OUTPUT_MEMORY, 0); }
#endif
//! expect u0 uint 5 0
