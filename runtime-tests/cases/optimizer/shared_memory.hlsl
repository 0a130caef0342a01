// Memory that others can change is read as often as the source reads it.
RWStructuredBuffer<uint> Out : register(u0);

//! case a loop that waits on a coherent buffer stays
globallycoherent RWStructuredBuffer<uint> Flag : register(u1); //! u1 uint 1
[numthreads(1, 1, 1)] void main() {
  while (Flag[0] == 0) {
  }
  Out[0] = 7; //! expect u0 uint 7
}
//! contains dxil br i1 //! contains spirv OpLoopMerge

//! case a loop that waits on a texel stays
globallycoherent RWTexture2D<uint> Flag : register(u1); //! u1 r32u size 1x1 uint 1
[numthreads(1, 1, 1)] void main() {
  while (Flag[uint2(0, 0)] == 0) {
  }
  Out[0] = 7; //! expect u0 uint 7
}
//! except cpu //! contains dxil br i1 //! contains spirv OpLoopMerge

//! case a loop that waits on groupshared memory stays
groupshared uint flag;
[numthreads(2, 1, 1)] void main(uint lane : SV_GroupIndex) {
  flag = 1;
  GroupMemoryBarrierWithGroupSync();
  while (flag == 0) {
  }
  Out[lane] = 7; //! expect u0 uint 7 7
}
//! contains dxil br i1 //! contains spirv OpLoopMerge

//! case a loop that reads only what cannot change goes
StructuredBuffer<uint> Chain : register(t0); //! t0 uint 1 0
[numthreads(1, 1, 1)] void main() {
  for (uint link = Chain[0]; link != 0;)
    link = Chain[link];
  Out[0] = 7; //! expect u0 uint 7
}
//! lacks dxil br i1 //! lacks spirv OpLoopMerge
