// Every handle is traced to one resource.
StructuredBuffer<uint> In : register(t1);    //! t1 uint 0 1 2
StructuredBuffer<uint> Other : register(t2); //! t2 uint 7 8 9
RWStructuredBuffer<uint> Out : register(u0);

//! case a loop over different resources is unrolled without being asked
[numthreads(1, 1, 1)] void main() {
  StructuredBuffer<uint> both[2] = {In, Other};
  for (uint i = 0; i < 2; ++i)
    Out[i] = both[i][2]; //! expect u0 uint 2 9
}

//! case a handle that is assigned on one path only
[numthreads(1, 1, 1)] void main() {
  StructuredBuffer<uint> chosen;
  if (In[1])
    chosen = Other;
  if (In[2])
    Out[0] = chosen[1]; //! expect u0 uint 8
}

//! case a choice between two resources is refused
[numthreads(1, 1, 1)] void main() {
  StructuredBuffer<uint> chosen = In;
  if (In[1])
    chosen = Other;
  Out[0] = chosen[1]; //! error must come down to one global
}

//! case a handle that is never assigned is refused
[numthreads(1, 1, 1)] void main() {
  StructuredBuffer<uint> missing;
  Out[0] = missing[1]; //! error has no value yet
}

//! case an op that the stage lacks is refused
[numthreads(1, 1, 1)] void main() {
  Out[0] = InstanceID(); //! error not available in compute shaders
}

//! case a ray query is chosen at run time
//! flags -T cs_6_5
//! except cpu
//! scene t3 triangles -1 -1 2  3 -1 2  -1 3 2
//! contains spirv OpSwitch
RaytracingAccelerationStructure Scene : register(t3);
[numthreads(1, 1, 1)] void main() {
  RayQuery<RAY_FLAG_NONE> queries[2];
  RayDesc ray = {float3(0, 0, 0), 0, float3(0, 0, 1), 9};
  queries[In[0]].TraceRayInline(Scene, 0, 0xFF, ray);
  queries[In[1]].TraceRayInline(Scene, 0, 0xFF, ray);
  while (queries[In[1]].Proceed())
    queries[In[1]].CommitNonOpaqueTriangleHit();
  Out[0] = queries[In[0]].CommittedStatus();     //! expect u0 uint 0
  Out[1] = queries[In[2] - 1].CommittedStatus(); //! expect u0 uint 1
}

//! case an index past the end, in turns that a condition skips
Buffer<uint> Layers[1] : register(t5); //! t5 r32u uint 9
[numthreads(1, 1, 1)] void main(uint lane : SV_GroupIndex) {
  uint sum = 0;
  [unroll] for (uint layer = 0; layer < 3; ++layer)
    if (layer <= lane)
      sum += Layers[layer][0];
  Out[0] = sum; //! expect u0 uint 9
}
//! except cpu
