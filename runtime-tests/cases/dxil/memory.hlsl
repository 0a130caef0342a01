// Arrays of vectors and matrices become arrays of scalars.
RWStructuredBuffer<int> Out : register(u0);
StructuredBuffer<uint> Index : register(t0); //! t0 uint 0 1 2

//! case a table of matrices
static const int2x3 table[2] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
static const float3x2 other[2] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
[numthreads(1, 1, 1)] void main() {
  Out[0] = table[Index[1]][0][2];               //! expect u0 int 9
  Out[1] = table[Index[0]][Index[1]][Index[0]]; //! expect u0 int 4
  Out[2] = other[Index[1]][2][0];               //! expect u0 int 11
}

//! case groupshared vectors, by element and by component
groupshared int3 byElement[2][2];
groupshared int3 byComponent[2];
groupshared bool flags[2];
[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
  byElement[i][1 - i] = int3(1, 2, 3) + 10 * i;
  byComponent[i] = int3(4, 5, 6) + 10 * i;
  flags[i] = i == 0;
  GroupMemoryBarrierWithGroupSync();
  Out[3 * i] = byElement[1 - i][i].z;
  Out[3 * i + 1] = byComponent[1 - i][Index[i + 1]];
  Out[3 * i + 2] = flags[1 - i]; //! expect u0 int 13 15 0 3 6 1
}

//! case an atomic on one component
groupshared int2 counts[2];
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
  counts[i & 1] = 0;
  GroupMemoryBarrierWithGroupSync();
  InterlockedMin(counts[i & 1].y, -(int)i);
  GroupMemoryBarrierWithGroupSync();
  Out[i] = counts[i & 1][i >> 1]; //! expect u0 int 0 0 -2 -3
}
